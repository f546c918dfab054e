/**
 * Detects missing-value codes such as -999: numbers that look like codes, and lie far beyond a column's other values.
 */
import { groupsOf } from './kinds.ts';
import { smallAmount } from './spread.ts';
import type { Variable } from './variables.ts';

const WIDTHS = [2, 3, 4, 5, 6, 7, 8, 9, 10];
const signed = (spellings: string[]): number[] => spellings.flatMap((digits) => [+digits, -digits]);
/** 99, -999, 999.9 and so on. */
const NINES = new Set(
  signed(WIDTHS.flatMap((width) => ['', '.9', '.99', '.999'].map((end) => '9'.repeat(width) + end))),
);
/**
 * All numbers that look like codes. Besides nines, surveys use 97, 98, 77, 88 and -9 for "refused" and "does not know".
 */
const CODE_LIKE = new Set([
  ...NINES,
  ...signed(
    WIDTHS.flatMap((width) => ['7', '8'].flatMap((end) => [end.padStart(width, '9'), end.repeat(width)])),
  ),
  ...[-7, -8, -9],
]);
/** A code must be at least this many times the largest real value of its sign. */
const MIN_RATIO = 2.5;
/** The same ratio for a code that occurs only once. */
const MIN_RATIO_IF_SINGLE = 4;
const LEAST_ROWS = 10;

/** The magnitudes of one column's positive values, or of its negative values. */
interface Side {
  variable: Variable;
  /** The largest magnitude that is not a code. */
  reach: number;
  /** The magnitudes that may be codes, with their counts. */
  far: Map<number, number>;
}

const mayBeCode = (value: number): boolean => (value >= 77 || value <= -7) && CODE_LIKE.has(value);

function sideOf(variable: Variable, sign: number): Side {
  const far = new Map<number, number>();
  let reach = 0;
  for (const value of variable.values) {
    if (sign * value > 0 && mayBeCode(value)) far.set(sign * value, (far.get(sign * value) ?? 0) + 1);
    // A negative code need only be beyond the negative values. A positive one must be beyond values of both signs.
    else if (sign > 0 ? Math.abs(value) > reach : -value > reach) reach = Math.abs(value);
  }
  // If all other values are 0, as in a column of 0 and 99, the positive value is real.
  return { variable, far, reach: sign > 0 ? reach || Infinity : reach };
}

/**
 * Drops each candidate code that is not far beyond both `least` and the real values. A dropped candidate counts as
 * real.
 */
function dropNearCandidates(side: Side, least: number): void {
  side.reach = Math.max(side.reach, least);
  for (const size of [...side.far.keys()].sort((a, b) => a - b)) {
    if (size >= MIN_RATIO * side.reach) return;
    side.reach = Math.max(side.reach, size);
    side.far.delete(size);
  }
}

/** Whether most of the real values end in 9, as the prices 9, 29 and 4.99 do. */
function arePrices({ variable, reach }: Side): boolean {
  const real = [...new Set(variable.values)].filter((value) => value > 0 && value <= reach);
  return 2 * real.filter((value) => String(value).endsWith('9')).length > real.length;
}

/**
 * The candidates, if they prove to be codes: one recurs, or one is all nines, is farther still, and the column has no
 * heavy tail.
 */
function provenCodes({ variable, reach, far }: Side, sign: number, widest: number): number[] {
  if (far.size === 0 || variable.values.length < LEAST_ROWS) return [];
  if ([...far.values()].some((count) => count > 1)) return [...far.keys()];
  const real = variable.values.map((value) => sign * value).filter((size) => size <= reach);
  const sure = [...far.keys()].some((size) => NINES.has(size) && size >= MIN_RATIO_IF_SINGLE * widest);
  return sure && smallAmount(real) === undefined ? [...far.keys()] : [];
}

/**
 * Sets each measurement's `codes`. A code proven in one column applies to every column whose values it lies far beyond,
 * so that a model recognises it where the training data had none. Columns of one kind share their median range, since a
 * pixel that is rarely lit may really be 99.
 */
export function withCodes(variables: Variable[]): Variable[] {
  const measured = variables.filter(
    ({ column, level, boolean }) => level === undefined && !boolean && column.vector === undefined,
  );
  const codes = new Map<Variable, number[]>();
  if (!measured.some(({ values }) => values.some(mayBeCode))) return variables;
  const byColumn = new Map(measured.map((variable) => [variable.column, variable]));
  const groups = groupsOf([...byColumn.keys()]);
  for (const sign of [-1, 1]) {
    const proven = new Set<number>();
    const sides = groups.flatMap(({ columns }) => {
      const own = columns.map((column) => sideOf(byColumn.get(column) as Variable, sign));
      const reaches = own.map(({ reach }) => reach).filter(Number.isFinite);
      reaches.sort((a, b) => a - b);
      for (const side of own) {
        dropNearCandidates(side, reaches[(reaches.length - 1) >> 1] ?? 0);
        if (sign > 0 && side.far.size > 0 && arePrices(side)) dropNearCandidates(side, Infinity);
        for (const size of provenCodes(side, sign, Math.max(side.reach, reaches.at(-1) ?? 0)))
          proven.add(size);
      }
      return own;
    });
    for (const { variable, reach } of sides) {
      const own = [...proven].filter((size) => size >= MIN_RATIO * reach).map((size) => sign * size);
      if (own.length > 0) codes.set(variable, [...(codes.get(variable) ?? []), ...own]);
    }
  }
  return variables.map((variable) => ({ ...variable, codes: codes.get(variable) }));
}
