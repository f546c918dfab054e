import { identity } from './arrays.ts';

const RADIX_BITS = 11;
const RADIX_MASK = 2 ** RADIX_BITS - 1;

/** The bits of each key as a float32, scaled by the largest. As integers they sort in the keys' order. */
function float32Bits(keys: Float64Array): Int32Array {
  let largest = Number.MIN_VALUE;
  for (let i = 0; i < keys.length; i++) if (keys[i] > largest && keys[i] < Infinity) largest = keys[i];
  const rough = new Float32Array(keys.length);
  for (let i = 0; i < keys.length; i++) rough[i] = keys[i] / largest + 0;
  return new Int32Array(rough.buffer);
}

/** One pass of the radix sort: a stable counting sort of `from` into `to`, by the digit at `shift`. */
function sortByDigit(bits: Int32Array, shift: number, from: Int32Array, to: Int32Array): void {
  const starts = new Int32Array(RADIX_MASK + 2);
  for (let i = 0; i < bits.length; i++) starts[((bits[i] >>> shift) & RADIX_MASK) + 1]++;
  for (let digit = 0; digit <= RADIX_MASK; digit++) starts[digit + 1] += starts[digit];
  for (let i = 0; i < bits.length; i++) to[starts[(bits[from[i]] >>> shift) & RADIX_MASK]++] = from[i];
}

/** The indices that sort non-negative `keys` in ascending order. Ties go by `breakTie`, and then by index. */
export function orderBy(keys: Float64Array, breakTie?: (a: number, b: number) => number): Int32Array {
  // Radix-sort the keys rounded to float32, then sort by comparison only the runs that rounded to the same value.
  const bits = float32Bits(keys);
  let order = identity(keys.length);
  let spare: Int32Array = new Int32Array(keys.length);
  for (let shift = 0; shift < 32; shift += RADIX_BITS) {
    sortByDigit(bits, shift, order, spare);
    [order, spare] = [spare, order];
  }
  const compare = (a: number, b: number): number => keys[a] - keys[b] || (breakTie?.(a, b) ?? 0) || a - b;
  for (let start = 0, end = 1; start < order.length; start = end++) {
    while (end < order.length && bits[order[end]] === bits[order[start]]) end++;
    if (end - start > 1) order.subarray(start, end).sort(compare);
  }
  return order;
}
