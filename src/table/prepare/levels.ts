/** Categories: columns of text whose few values recur. */
import { invalid, show } from '../../base/errors.ts';
import { fold } from '../columns.ts';
import { isMissing, isSheetError } from '../numbers.ts';
import { type Column, placeOf, type Table } from '../table.ts';

const FEW_LEVELS = 30;
const YES = /^(true|t|yes|y|1(\.0)?)$/i;
const NO = /^(false|f|no|n|0(\.0)?)$/i;

/** Whether a category's cell is missing. "None" is a valid level here. */
function isGap(cell: string): boolean {
  return isMissing(cell) && fold(cell) !== 'none';
}

/** The sorted distinct values, ignoring letter case. Undefined if there are more than `most`. */
export function levelsOf({ cells }: Column, most = FEW_LEVELS): string[] | undefined {
  const seen = new Set<string>();
  const levels = new Map<string, string>();
  for (const cell of cells) {
    if (seen.has(cell)) continue;
    seen.add(cell);
    if (!isGap(cell) && !levels.has(fold(cell))) levels.set(fold(cell), cell);
    if (levels.size > most) return undefined;
  }
  return [...levels.values()].sort(new Intl.Collator('en', { numeric: true }).compare);
}

export function hasFewLevels(column: Column): boolean {
  const count = levelsOf(column)?.length ?? 0;
  if (count < 2) return false;
  const present = column.cells.filter((cell) => !isGap(cell)).length;
  return 2 * count <= present && 2 * present >= column.cells.length;
}

/** For each row: 1 if it has the level, 0 if it has another, and NaN if it has none. */
export function indicator({ cells }: Column, level: string, errorsAreGaps = true): Float64Array {
  const hasNone = (cell: string): boolean => isGap(cell) && (errorsAreGaps || !isSheetError(cell));
  const known = new Map<string, number>();
  return new Float64Array(cells.length).map((_, row) => {
    const cell = cells[row];
    const value = known.get(cell) ?? (hasNone(cell) ? NaN : Number(fold(cell) === fold(level)));
    known.set(cell, value);
    return value;
  });
}

/** Whether the column holds true and false, or yes and no, in words. */
export function isBoolean(column: Column): boolean {
  if (column.values) return false;
  const { cells } = column;
  return (
    cells.every((cell) => YES.test(cell) || NO.test(cell) || isMissing(cell)) &&
    cells.some((cell) => /^[tfyn]/i.test(cell) && !isMissing(cell))
  );
}

/** For each row: 1 for true or yes, 0 for false or no, and NaN for a gap. */
export function truthValues(table: Table, { name, cells }: Column): Float64Array {
  return Float64Array.from(cells, (cell, row) => {
    if (YES.test(cell) || NO.test(cell)) return Number(YES.test(cell));
    if (isMissing(cell)) return NaN;
    throw invalid(`${placeOf(table, row)}, column ${show(name)}: ${show(cell)} is neither true nor false`);
  });
}
