/** The columns that were not clustered by, but that a reader will ask about. */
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

/** A column may have been left out for its bad cells, and then there is nothing to say of it. */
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

/** Measurements and categories. Identifiers, free text and vectors have no profile. */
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
