import { expect } from 'vitest';
import { type FeatureOptions, type Features, selectFeatures } from '../../src/table/features.ts';
import { type ReadOptions, readTable } from '../../src/table/read.ts';
import { labelsByRow, writeTable } from '../../src/table/write.ts';

type Content = string | Uint8Array;
export type Options = ReadOptions & FeatureOptions;

export function features(content: Content, options?: Options): Features {
  return selectFeatures(readTable(Buffer.from(content), options), options);
}

export function values(content: Content, options?: Options): number[] {
  return [...features(content, options).points.data];
}

/** The file as written, with each clustered row's label being its place among them. */
export function rewrite(content: Content, options?: Options): Buffer {
  const table = readTable(Buffer.from(content), options);
  const { rows } = selectFeatures(table, options);
  const labels = rows.map((_, i) => i);
  return Buffer.from(writeTable(table, labelsByRow(table, rows, labels)));
}

export function refusal(message: string, code = 'invalid-input'): unknown {
  return expect.objectContaining({ code, message: expect.stringContaining(message) });
}
