// Squared distances between rows and centres, in a scaled unit. They are proportional to `Quantizer.square` up to
// rounding, and much faster to compute.

import { pick } from '../../base/arrays.ts';
import type { Quantizer } from '../../exact/filter/quantizer.ts';
import type { Space } from '../../space/space.ts';

/**
 * Maps rows to plain Euclidean vectors whose squares cannot overflow. Vectors to be compared need the same `origin`.
 */
export function flatten(
  { vectors: { values, width }, geometry: { transform } }: Space,
  origin: Space,
  { squareScale }: Quantizer,
): Float64Array {
  // Subtracting the origin's first row loses precision if that row is an outlier. So it is done only for a transform,
  // or where scaling would overflow.
  const offset = (at: number): number =>
    transform || !Number.isFinite(origin.vectors.values[at] * squareScale * 2)
      ? origin.vectors.values[at]
      : 0;
  const offsets = Float64Array.from({ length: width }, (_, c) => offset(c));
  const flat = new Float64Array(values).map(
    (value, at) => (value / 2 - offsets[at % width] / 2) * squareScale,
  );
  if (transform)
    for (let at = 0; at < flat.length; at += width) transform.apply(flat.subarray(at, at + width));
  return flat;
}

function square(a: Float64Array, i: number, b: Float64Array, j: number, width: number): number {
  let sum = 0;
  for (let c = 0; c < width; c++) {
    const gap = a[i * width + c] - b[j * width + c];
    sum += gap * gap;
  }
  return sum;
}

export class Costs {
  private readonly rows: Float64Array;
  private readonly centers: Float64Array;
  private readonly width: number;

  constructor(rows: Float64Array, centers: Float64Array, width: number) {
    this.rows = rows;
    this.centers = centers;
    this.width = width;
  }

  toCenter(row: number, center: number): number {
    return square(this.rows, row, this.centers, center, this.width);
  }

  betweenCenters(a: number, b: number): number {
    return square(this.centers, a, this.centers, b, this.width);
  }

  total(labels: Int32Array, masses?: Float64Array): number {
    let sum = 0;
    for (let row = 0; row < labels.length; row++)
      sum += (masses ? masses[row] : 1) * this.toCenter(row, labels[row]);
    return sum;
  }

  pick(rows: Int32Array): Costs {
    return new Costs(pick(this.rows, rows, this.width), this.centers, this.width);
  }
}
