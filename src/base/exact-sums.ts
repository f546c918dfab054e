// Exact sums, which depend only on which rows were added and not on their order. Each value is cut into digits at fixed
// binary places, and the digits are added as integers. Both backends' move-sums kernels cut the same way.

import { DIGIT_BITS, MASK } from './kernel-constants.ts';

/** The limit on the total of `Summands.copies`. Up to it, a sum of digits is exact in a float64. */
export const MOST_COPIES = 2 ** 24;

/** Rows of values to be summed by column. */
export interface Summands {
  width: number;
  values: Float32Array | Float64Array;
  /** How many times each row counts, if not once. */
  copies?: Int32Array;
  /** The least and greatest biased float64 exponent of the values. The lowest sets where the first digit starts. */
  lowest: number;
  highest: number;
  /** Digits in one column's sum. */
  places: number;
}

const scratch = new Float64Array(1);
/** The bits of `scratch`, low word first. */
const words = new Int32Array(scratch.buffer);

function exponentOf(value: number): number {
  scratch[0] = value;
  return Math.max(1, (words[1] >> 20) & 2047);
}

/** The least non-zero magnitude of the values, and the greatest. */
export function rangeOf(values: Summands['values']): [number, number] {
  let least = Infinity;
  let greatest = 0;
  for (let at = 0; at < values.length; at++) {
    const magnitude = Math.abs(values[at]);
    if (magnitude > greatest) greatest = magnitude;
    if (magnitude < least && magnitude > 0) least = magnitude;
  }
  return [least, greatest];
}

export function summandsOf(
  values: Summands['values'],
  width: number,
  copies?: Int32Array,
  [least, greatest] = rangeOf(values),
): Summands {
  const [lowest, highest] = [exponentOf(Math.min(least, greatest)), exponentOf(greatest)];
  return { width, values, copies, lowest, highest, places: Math.floor((highest - lowest) / DIGIT_BITS) + 3 };
}

/** What a digit in each place is worth. */
export function placeValues({ lowest, places }: Summands): Float64Array {
  return Float64Array.from({ length: places }, (_, place) => 2 ** (lowest - 1075 + DIGIT_BITS * place));
}

/** Adds a row (`sign` 1) to a group's sums, or takes it out (-1). Sums are by group, then column, then place. */
export function addTerms(
  summands: Summands,
  row: number,
  sums: Float64Array,
  group: number,
  sign: number,
): void {
  const { width, values, copies, lowest, places } = summands;
  const times = copies ? copies[row] : 1;
  for (let at = row * width, end = at + width, column = group * width * places; at < end; at++) {
    scratch[0] = values[at];
    const low = words[0];
    const top = words[1];
    const exponent = (top >> 20) & 2047;
    const high = (top & 0xfffff) | (((exponent + 2047) >> 11) << 20);
    const shift = exponent > lowest ? exponent - lowest : 0;
    // Divide by 28 with a multiply and shift, and negate with a mask, so that the engine keeps to integer arithmetic.
    const place = (shift * 2341) >> 16;
    const flip = (top ^ sign) >> 31;
    const up = shift - place * DIGIT_BITS;
    const down = DIGIT_BITS - up;
    const rest = (low >>> down) | (high << (32 - down));
    const to = column + place;
    sums[to] += ((((low << up) & MASK) ^ flip) - flip) * times;
    sums[to + 1] += (((rest & MASK) ^ flip) - flip) * times;
    sums[to + 2] += ((((rest >>> DIGIT_BITS) | ((high >> down) << (32 - DIGIT_BITS))) ^ flip) - flip) * times;
    column += places;
  }
}

/** Each group's exact sums, and its number of rows, counting copies. */
export interface Totals {
  sums: Float64Array;
  counts: Int32Array;
}

/** Like `addTerms`, and also updates the group's count. */
export function addRow(
  summands: Summands,
  row: number,
  { sums, counts }: Totals,
  group: number,
  sign: number,
): void {
  addTerms(summands, row, sums, group, sign);
  counts[group] += sign * (summands.copies?.[row] ?? 1);
}
