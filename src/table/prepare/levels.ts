/** Categories: columns of text whose few values recur. */
import { fold } from '../columns.ts';
import { isMissing } from '../numbers.ts';
import type { Column } from '../table.ts';

const FEW_LEVELS = 30;

/** Among words, "None" is an answer. */
function isGap(cell: string): boolean {
  return isMissing(cell) && fold(cell) !== 'none';
}

/** The distinct values, whatever their letter case, in order; or none if there are over `most`. */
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
export function indicator({ cells }: Column, level: string): Float64Array {
  const known = new Map<string, number>();
  return new Float64Array(cells.length).map((_, row) => {
    const cell = cells[row];
    const value = known.get(cell) ?? (isGap(cell) ? NaN : Number(fold(cell) === fold(level)));
    known.set(cell, value);
    return value;
  });
}
