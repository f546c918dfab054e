/** What is done with each of a table's columns, for the list of ticks. */
import { keyOf } from '../../../src/table/columns.ts';
import { counted } from '../../../src/table/describe/figures.ts';
import { chooseColumns } from '../../../src/table/prepare/choose.ts';
import type { Features } from '../../../src/table/prepare/features.ts';
import { isLatitude, isLongitude } from '../../../src/table/prepare/kinds.ts';
import { type Reason, reasonToLeaveOut } from '../../../src/table/prepare/reasons.ts';
import type { Column, Table } from '../../../src/table/read.ts';
import type { ColumnEntry, Columns, Job } from '../job/protocol.ts';

function reasonsOf(table: Table, { metric, reading: { missing } }: Job): Map<Column, Reason | undefined> {
  try {
    return chooseColumns(table, { metric, missing }).leftOut;
  } catch {
    // Nothing is left by default.
    return new Map(table.columns.map((column) => [column, reasonToLeaveOut(table, column, true)]));
  }
}

function treatmentOf(column: Column, { variables, recipe, metric, rows }: Features): string {
  const at = variables.findIndex((variable) => variable.column === column);
  if (metric === 'haversine') return at === 0 ? 'latitude' : 'longitude';
  const { values, level } = variables[at];
  const gaps = rows.reduce((count, row) => count + Number(Number.isNaN(values[row])), 0);
  const scale = recipe.scaling?.[at];
  const how =
    level !== undefined ? 'as a category' : scale?.log ? 'by its logarithm' : scale ? 'scaled' : 'as it is';
  return gaps > 0 ? `${how}, ${counted(gaps, 'gap')} filled` : how;
}

/** A vector counts as one. Without `features`, as after a failure, those that would be used are ticked. */
function entriesOf(table: Table, job: Job, features?: Features): ColumnEntry[] {
  const reasons = reasonsOf(table, job);
  const used = new Set(features?.variables.map(({ column }) => column));
  const worded = new Set(
    features?.variables.flatMap(({ column, level, boolean }) =>
      level !== undefined || boolean ? column : [],
    ),
  );
  const entries = new Map<string, ColumnEntry>();
  for (const column of table.columns) {
    const name = column.vector === undefined ? keyOf(table, column) : `${column.vector}[]`;
    if (entries.get(name)?.used || (entries.has(name) && !used.has(column))) continue;
    const reason = reasons.get(column);
    const own = worded.has(column)
      ? 'category'
      : reason && !used.has(column)
        ? reasonToLeaveOut(table, column, true)
        : reason;
    const idle =
      name === job.reading.weights
        ? 'the weights'
        : reason
          ? `left out: ${reason}`
          : features
            ? 'left out'
            : '';
    entries.set(name, {
      name,
      used: features ? used.has(column) : !reason,
      treatment: features && used.has(column) ? treatmentOf(column, features) : idle,
      kind: column.vector !== undefined ? 'vector' : own === 'text' || own === 'category' ? own : 'number',
    });
  }
  return [...entries.values()];
}

export function columnsOf(table: Table, job: Job, features?: Features): Columns {
  if (!features?.distances)
    return { entries: entriesOf(table, job, features), maySwap: features && maySwap(features) };
  const entries = features.columns.map(
    (name): ColumnEntry => ({ name, kind: 'distances', used: true, treatment: 'distances' }),
  );
  return { entries };
}

/** Whether only their order tells which of a place's columns is the latitude. */
export function maySwap({ metric, variables }: Features): boolean {
  return (
    metric === 'haversine' && !variables.some(({ column: { name } }) => isLatitude(name) || isLongitude(name))
  );
}
