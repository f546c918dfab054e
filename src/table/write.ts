import { matchColumns } from './columns.ts';
import type { Table } from './read.ts';

/** "cluster", or the first of "cluster_2", "cluster_3" and so on that the table does not have. */
export function clusterColumnName(table: Table): string {
  let name = 'cluster';
  for (let n = 2; matchColumns(table, name).length > 0; n++) name = `cluster_${n}`;
  return name;
}

/** A label, or other number, for each row of the table, from those of the `rows` that were clustered; null for the others. */
export function labelsByRow(table: Table, rows: Int32Array, labels: ArrayLike<number>): (number | null)[] {
  const byRow = new Array<number | null>(table.rowCount).fill(null);
  for (let i = 0; i < rows.length; i++) byRow[rows[i]] = labels[i];
  return byRow;
}

/** The file as it was read, with one more cell at the end of each row. */
export function writeTable(table: Table, labels: readonly (number | null)[]): Uint8Array<ArrayBuffer> {
  const parts: string[] = [];
  let copied = 0;
  function append(end: number, cell: string | number): void {
    parts.push(table.text.slice(copied, end) + table.delimiter + cell);
    copied = end;
  }
  if (table.headerEnd !== undefined) append(table.headerEnd, clusterColumnName(table));
  for (let row = 0; row < table.rowCount; row++) append(table.rowEnds[row], labels[row] ?? '');
  return new TextEncoder().encode(parts.join('') + table.text.slice(copied));
}
