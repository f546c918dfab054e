import { writeNpy } from './binary/npy.ts';
import { csvOf, markForExcel } from './csv.ts';
import type { Table } from './table.ts';
import { type Insertion, insertText } from './text.ts';

type Labels = readonly (number | null)[];

/** `'own'` is the format that a text file or an array came in. */
export type RowFormat = 'own' | 'CSV' | 'TSV' | 'Parquet';

/** "cluster", or the first of "cluster_2", "cluster_3" and so on that the table does not have. */
export function clusterColumnName(table: Table): string {
  const names = [...(table.fields ?? table.columns).map(({ name }) => name), ...(table.source?.keys ?? [])];
  const taken = new Set(names.map((name) => name.toLowerCase()));
  let name = 'cluster';
  for (let n = 2; taken.has(name); n++) name = `cluster_${n}`;
  return name;
}

/** A label, or other number, for each row of the table, from those of the `rows` that were clustered; null for the others. */
export function labelsByRow(table: Table, rows: Int32Array, labels: ArrayLike<number>): (number | null)[] {
  const byRow = new Array<number | null>(table.rowCount).fill(null);
  for (let i = 0; i < rows.length; i++) byRow[rows[i]] = labels[i];
  return byRow;
}

/** The file as it was read, with one more value in each row. */
function inOwnFormat(table: Table, labels: Labels): Uint8Array<ArrayBuffer> {
  const { source } = table;
  if (!source) return writeNpy(table, labels);
  const { header, ends, joints } = source;
  const name = clusterColumnName(table);
  const insertions = joints.map(
    ({ text, replaces }, row): Insertion => ({ at: ends[row], text: text(name, labels[row]), replaces }),
  );
  if (header) insertions.unshift({ at: header.end, text: header.joint.text(name, name) });
  // A JSON object may list its names after its rows.
  if (header && header.end > ends[0]) insertions.sort((a, b) => a.at - b.at);
  return insertText(source, insertions);
}

export function hasOwnFormat({ source, format }: Table): boolean {
  return source !== undefined || format === 'npy';
}

/** The table with a column of labels. JSON can be written only in its own format. */
export async function writeTable(
  table: Table,
  labels: Labels,
  format: RowFormat = hasOwnFormat(table) ? 'own' : 'CSV',
): Promise<Iterable<Uint8Array | string>> {
  if (format === 'own') return [inOwnFormat(table, labels)];
  const added = { name: clusterColumnName(table), data: labels };
  if (format === 'Parquet')
    return [await (await import('./binary/write-parquet.ts')).writeParquet(table, added)];
  const fields = [...(table.fields ?? []), added];
  return csvOf(
    fields,
    format === 'TSV' ? '\t' : ',',
    table.format === 'workbook' ? markForExcel(fields) : '',
  );
}
