/** From a source to its table. A shape is read as the file that it would be saved as. */
import { wholeNumber } from '../../../src/base/options.ts';
import { looksNumeric } from '../../../src/table/numbers.ts';
import { reasonToLeaveOut } from '../../../src/table/prepare/reasons.ts';
import { type Column, readTable, type Table } from '../../../src/table/read.ts';
import { SHAPES, shapeText } from '../../shapes.ts';
import type { Columns, Job, Source } from '../job/protocol.ts';

export async function bytesOf(source: Source): Promise<Uint8Array<ArrayBuffer>> {
  if ('shape' in source) return new TextEncoder().encode(shapeText(SHAPES[source.shape], source.rows));
  return new Uint8Array(await source.file.arrayBuffer());
}

let latest: { key: string; table: Promise<Table> } | undefined;

/** The same object for as long as the source and its format stay the same. */
export async function tableFor({ source, reading: { format } }: Job): Promise<Table> {
  if (format?.skip !== undefined) wholeNumber('the lines to skip', format.skip, 0);
  const key = JSON.stringify([source.id, format]);
  if (latest?.key !== key) {
    latest = {
      key,
      table: bytesOf(source).then((bytes) =>
        readTable(bytes, 'shape' in source ? { encoding: 'utf-8', ...format } : format),
      ),
    };
  }
  return latest.table;
}

/** What the user may tick. `used` names the features one by one. */
export function columnsOf(table: Table, used: readonly string[]): Columns {
  const { columns } = table;
  const names = (some: Column[]): string[] => [
    ...new Set(some.map(({ name, vector }) => (vector === undefined ? name : `${vector}[]`))),
  ];
  const chosen = new Set(used);
  const numeric = columns.filter(
    (column) => column.values || column.cells.some(looksNumeric) || !reasonToLeaveOut(table, column, true),
  );
  return {
    offered: names(numeric),
    single: names(numeric.filter(({ vector }) => vector === undefined)),
    used: names(columns.filter(({ name }) => chosen.has(name))),
  };
}

/** What to offer after a failure, which leaving a column out may mend. */
export async function columnsToMend(job: Job): Promise<Columns | undefined> {
  const table = await tableFor(job).catch(() => undefined);
  if (!table) return undefined;
  const columns = columnsOf(
    table,
    table.columns.filter((column) => !reasonToLeaveOut(table, column, true)).map(({ name }) => name),
  );
  return columns.offered.length > 0 ? columns : undefined;
}
