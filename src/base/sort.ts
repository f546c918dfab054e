import { identity } from './arrays.ts';

const BITS = 11;
const MASK = 2 ** BITS - 1;

function roughBits(keys: Float64Array): Int32Array {
  let largest = Number.MIN_VALUE;
  for (let i = 0; i < keys.length; i++) if (keys[i] > largest && keys[i] < Infinity) largest = keys[i];
  const rough = new Float32Array(keys.length);
  for (let i = 0; i < keys.length; i++) rough[i] = keys[i] / largest + 0;
  return new Int32Array(rough.buffer);
}

function sortByDigit(bits: Int32Array, shift: number, from: Int32Array, to: Int32Array): void {
  const starts = new Int32Array(MASK + 2);
  for (let i = 0; i < bits.length; i++) starts[((bits[i] >>> shift) & MASK) + 1]++;
  for (let digit = 0; digit <= MASK; digit++) starts[digit + 1] += starts[digit];
  for (let i = 0; i < bits.length; i++) to[starts[(bits[from[i]] >>> shift) & MASK]++] = from[i];
}

/** The indices of non-negative `keys` in rising order. `breakTie` orders equal keys; by default the index does. */
export function orderBy(keys: Float64Array, breakTie?: (a: number, b: number) => number): Int32Array {
  // A radix sort on float32 copies does nearly all the work; only runs of equal copies need comparing.
  const bits = roughBits(keys);
  let order = identity(keys.length);
  let spare: Int32Array = new Int32Array(keys.length);
  for (let shift = 0; shift < 32; shift += BITS) {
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
