/** Codes for "no answer", such as -999: numbers that are spelt as codes are, and lie far beyond a column's others. */
import { groupsOf } from './kinds.ts';
import { smallAmount } from './spread.ts';
import type { Variable } from './variables.ts';

const WIDTHS = [2, 3, 4, 5, 6, 7, 8, 9, 10];
const signed = (spellings: string[]): number[] => spellings.flatMap((digits) => [+digits, -digits]);
/** 99, -999, 999.9 and so on. */
const NINES = new Set(
  signed(WIDTHS.flatMap((width) => ['', '.9', '.99', '.999'].map((end) => '9'.repeat(width) + end))),
);
/** Surveys also have 97, 98, 77, 88 and -9, for "refused" and "does not know". */
const SPELLINGS = new Set([
  ...NINES,
  ...signed(
    WIDTHS.flatMap((width) => ['7', '8'].flatMap((end) => [end.padStart(width, '9'), end.repeat(width)])),
  ),
  ...[-7, -8, -9],
]);
/** A code is this many times the farthest real value on its side of 0; and this many, if it stands only once. */
const [FAR, FAR_ALONE] = [2.5, 4];
const LEAST_ROWS = 10;

/** One column's values on one side of 0, as sizes. */
interface Side {
  variable: Variable;
  /** The farthest that is not a code. */
  reach: number;
  /** Those beyond it, with their counts. */
  far: Map<number, number>;
}

const mayBeCode = (value: number): boolean => (value >= 77 || value <= -7) && SPELLINGS.has(value);

function sideOf(variable: Variable, sign: number): Side {
  const far = new Map<number, number>();
  let reach = 0;
  for (const value of variable.values) {
    if (sign * value > 0 && mayBeCode(value)) far.set(sign * value, (far.get(sign * value) ?? 0) + 1);
    // A sign alone can mark a negative code, but not a positive one.
    else if (sign > 0 ? Math.abs(value) > reach : -value > reach) reach = Math.abs(value);
  }
  // A column of 0 and 99 has no other answers.
  return { variable, far, reach: sign > 0 ? reach || Infinity : reach };
}

/** Takes as real each value that is not far beyond the other real ones, or beyond `least`. */
function settle(side: Side, least: number): void {
  side.reach = Math.max(side.reach, least);
  for (const size of [...side.far.keys()].sort((a, b) => a - b)) {
    if (size >= FAR * side.reach) return;
    side.reach = Math.max(side.reach, size);
    side.far.delete(size);
  }
}

/** Whether most of the real values end in 9, as the prices 9, 29 and 4.99 do. */
function arePrices({ variable, reach }: Side): boolean {
  const real = [...new Set(variable.values)].filter((value) => value > 0 && value <= reach);
  return 2 * real.filter((value) => String(value).endsWith('9')).length > real.length;
}

/** A far value is a code if it recurs. Alone, it must be all nines, farther still, and not the end of a heavy tail. */
function provenCodes({ variable, reach, far }: Side, sign: number, widest: number): number[] {
  if (far.size === 0 || variable.values.length < LEAST_ROWS) return [];
  if ([...far.values()].some((count) => count > 1)) return [...far.keys()];
  const real = variable.values.map((value) => sign * value).filter((size) => size <= reach);
  const sure = [...far.keys()].some((size) => NINES.has(size) && size >= FAR_ALONE * widest);
  return sure && smallAmount(real) === undefined ? [...far.keys()] : [];
}

/**
 * Gives each measurement its codes. A code that one column proves holds in every column that it lies far beyond, so a model
 * knows it in a column that had none. Columns of one kind share their usual reach, as a pixel that is seldom lit
 * may well be 99.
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
        settle(side, reaches[(reaches.length - 1) >> 1] ?? 0);
        if (sign > 0 && side.far.size > 0 && arePrices(side)) settle(side, Infinity);
        for (const size of provenCodes(side, sign, Math.max(side.reach, reaches.at(-1) ?? 0)))
          proven.add(size);
      }
      return own;
    });
    for (const { variable, reach } of sides) {
      const own = [...proven].filter((size) => size >= FAR * reach).map((size) => sign * size);
      if (own.length > 0) codes.set(variable, [...(codes.get(variable) ?? []), ...own]);
    }
  }
  return variables.map((variable) => ({ ...variable, codes: codes.get(variable) }));
}
