/** From a source to its table. A shape is read as the file that it would be saved as. */
import { measuredColumns } from '../../src/table/columns.ts';
import { looksNumeric } from '../../src/table/numbers.ts';
import { readTable, type Table } from '../../src/table/read.ts';
import { SHAPES, shapeText } from '../data/shapes.ts';
import type { Columns, Job, Source } from './protocol.ts';

export async function bytesOf(source: Source): Promise<Uint8Array<ArrayBuffer>> {
  if ('shape' in source) return new TextEncoder().encode(shapeText(SHAPES[source.shape], source.rows));
  return new Uint8Array(await source.file.arrayBuffer());
}

let latest: { key: string; table: Promise<Table> } | undefined;

/** The same object for as long as the source and its format stay the same. */
export function tableFor({ source, reading: { header } }: Job): Promise<Table> {
  const key = JSON.stringify([source.id, header]);
  if (latest?.key !== key) {
    latest = { key, table: bytesOf(source).then((bytes) => readTable(bytes, { header })) };
  }
  return latest.table;
}

export function numericColumns(table: Table): string[] {
  return table.columns.filter(({ cells }) => cells.some(looksNumeric)).map(({ name }) => name);
}

/** What to offer after a failure, which leaving a column out may mend. */
export async function columnsToMend(job: Job): Promise<Columns | undefined> {
  const table = await tableFor(job).catch(() => undefined);
  const offered = table ? numericColumns(table) : [];
  if (!table || offered.length === 0) return undefined;
  return { offered, used: measuredColumns(table.columns, false).used.map(({ name }) => name) };
}
