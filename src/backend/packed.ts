import { pick } from '../base/arrays.ts';
import { LANES, offsetOf, type Packed, padded } from './contract.ts';

/** A view of up to `count` points from `start`, which must be a multiple of `LANES`. */
export function slicePacked(
  { size, dimensions, values, fold }: Packed,
  start: number,
  count: number,
): Packed {
  const taken = Math.min(count, size - start);
  return {
    size: taken,
    fold,
    dimensions,
    values: values.subarray(start * dimensions, (start + padded(taken)) * dimensions),
  };
}

/** The given points: a copy, unless they are all of them in order. */
export function pickPacked(packed: Packed, points: Int32Array): Packed {
  if (points.length === packed.size && points.every((point, p) => point === p)) return packed;
  const { dimensions, values: all, fold } = packed;
  const values = new Float32Array(padded(points.length) * dimensions);
  for (let p = 0; p < points.length; p++) {
    const from = offsetOf(points[p], dimensions);
    const to = offsetOf(p, dimensions);
    for (let c = 0; c < dimensions * LANES; c += LANES) values[to + c] = all[from + c];
  }
  return { size: points.length, dimensions, values, fold };
}

/** The entries of the given points, in whole stripes like `pickPacked`'s. The padding repeats entry 0. */
export function pickPadded<T extends Int32Array | Float32Array>(values: T, points: Int32Array): T {
  const slots = new Int32Array(padded(points.length));
  slots.set(points);
  return pick(values, slots);
}

/** `limit` points rounded down to whole stripes, but at least one stripe. */
export function wholeStripes(limit: number): number {
  return Math.max(1, Math.floor(limit / LANES)) * LANES;
}
