/** Profiles of the columns that were not used for clustering. */
import { ForelError } from '../../base/errors.ts';
import type { DecimalMark } from '../numbers.ts';
import { withCodes } from '../prepare/codes.ts';
import type { Features } from '../prepare/features.ts';
import { blankCodes } from '../prepare/gaps.ts';
import { hasFewLevels } from '../prepare/levels.ts';
import { reasonToLeaveOut } from '../prepare/reasons.ts';
import { levelVariables, readVariables, type Variable } from '../prepare/variables.ts';
import type { Column, Table } from '../table.ts';
import { type Profile, profileOf } from './profiles.ts';

/** Runs `read`, and returns undefined if the cells are invalid. An unused column with bad cells is not an error. */
export function unlessUnreadable<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (error instanceof ForelError) return undefined;
    throw error;
  }
}

function variablesOf(table: Table, column: Column, decimal?: DecimalMark): Variable[] {
  const reason = reasonToLeaveOut(table, column, false);
  if (/category|identifier|date|target/.test(reason ?? '') && hasFewLevels(column))
    return levelVariables(column);
  if (reason && reason !== 'target') return [];
  return (
    unlessUnreadable(() => blankCodes(withCodes(readVariables(table, [column], new Set(), decimal)), [])) ??
    []
  );
}

/** Profiles the unused measurements and categories. Identifiers, free text and vectors are skipped. */
export function profileUnused(
  table: Table,
  { variables, rows }: Features,
  members: readonly Int32Array[],
  decimal = variables.find((variable) => variable.decimal)?.decimal,
): Profile[] {
  const used = new Set(variables.map(({ column }) => column));
  return table.columns
    .filter((column) => !used.has(column) && column.vector === undefined)
    .flatMap((column) =>
      variablesOf(table, column, decimal).map((variable) => profileOf(variable, rows, members)),
    );
}
