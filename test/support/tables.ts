import { expect } from 'vitest';
import { type PrepareOptions, prepare } from '../../src/table/index.ts';
import { readTable } from '../../src/table/read.ts';
import { addedColumns, writeTable } from '../../src/table/write.ts';

export type Options = PrepareOptions;

/** `content` is text, bytes or records. */
export function features(content, options?: Options) {
  return prepare(typeof content === 'string' ? Buffer.from(content) : content, options);
}

export async function values(content, options?: Options): Promise<number[]> {
  return [...(await features(content, options)).points.data];
}

/** The file as written, with each clustered row's label being its place among them. */
export async function rewrite(content, options?: Options, format = undefined): Promise<Buffer> {
  const table = await readTable(Buffer.from(content), options);
  const { rows } = await features(content, options);
  const labels = rows.map((_, i) => i);
  const chunks = await writeTable(table, addedColumns(table, rows, Int32Array.from(labels)), format);
  return Buffer.concat(Array.from(chunks, (chunk) => Buffer.from(chunk)));
}

/** CSV of `count` rows, each made by `row`. */
export function csv(header: string, count: number, row: (i: number) => unknown[]): string {
  return `${[header, ...Array.from({ length: count }, (_, i) => row(i).join())].join('\n')}\n`.trimStart();
}

export function refusal(message: string, code = 'invalid-input'): unknown {
  return expect.objectContaining({ code, message: expect.stringContaining(message) });
}
