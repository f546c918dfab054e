// Sums with no rounding, so that they depend on which rows were added and on nothing else. Every value is cut
// into digits on one grid of binary places, and digits add as integers. Both backends' move-sums cut alike.

import { DIGIT_BITS, MASK } from './kernel-constants.ts';

/** The most copies of all rows together. Their digits then stay exact in a float64. */
export const MOST_COPIES = 2 ** 24;

/** Rows of values to be summed by column. */
export interface Summands {
  width: number;
  values: Float32Array | Float64Array;
  /** How many times each row counts, if not once. */
  copies?: Int32Array;
  /** The values' least biased exponent in float64, where the grid starts, and their greatest. */
  lowest: number;
  highest: number;
  /** Digits in one column's sum. */
  places: number;
}

const scratch = new Float64Array(1);
/** Its bits, low word first. */
const words = new Int32Array(scratch.buffer);

function exponentOf(value: number): number {
  scratch[0] = value;
  return Math.max(1, (words[1] >> 20) & 2047);
}

/** The least magnitude but 0, and the greatest. */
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
    // Division by 28, and negation by a mask: both keep the engine in integers.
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

/** Exact sums by group, and the copies of rows in each. */
export interface Totals {
  sums: Float64Array;
  counts: Int32Array;
}

/** `addTerms`, with the count. */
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
