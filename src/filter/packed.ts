import { LANES, offsetOf, type Packed, padded } from '../backend.ts';

/** Up to `count` points from `start`, a multiple of `LANES`, sharing their memory. */
export function slicePacked({ size, dimensions, values }: Packed, start: number, count: number): Packed {
  const taken = Math.min(count, size - start);
  return {
    size: taken,
    dimensions,
    values: values.subarray(start * dimensions, (start + padded(taken)) * dimensions),
  };
}

/** A copy of the given points. */
export function pickPacked({ dimensions, values: all }: Packed, points: Int32Array): Packed {
  const values = new Float32Array(padded(points.length) * dimensions);
  for (let p = 0; p < points.length; p++) {
    const from = offsetOf(points[p], dimensions);
    const to = offsetOf(p, dimensions);
    for (let c = 0; c < dimensions * LANES; c += LANES) values[to + c] = all[from + c];
  }
  return { size: points.length, dimensions, values };
}

/** The most whole runs of points within `limit`, and at least one. */
export function wholeRuns(limit: number): number {
  return Math.max(1, Math.floor(limit / LANES)) * LANES;
}
