import { writeNpy } from './npy.ts';
import type { Table } from './table.ts';
import { type Insertion, insertText } from './text.ts';

/** "cluster", or the first of "cluster_2", "cluster_3" and so on that the table does not have. */
export function clusterColumnName(table: Table): string {
  const names = [...table.columns.map(({ name }) => name), ...(table.source?.keys ?? [])];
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

/** The file as it was read, in its own format, with one more value in each row. */
export function writeTable(table: Table, labels: readonly (number | null)[]): Uint8Array<ArrayBuffer> {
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
