import type { Geometry } from './geometry.ts';
import type { Matrix } from './points.ts';

/** A power of two that brings `magnitude` near 1. Multiplying by it rounds nothing. */
export function unitScale(magnitude: number): number {
  return 2 ** -Math.max(-1000, Math.min(1022, Math.floor(Math.log2(magnitude))));
}

/** Whether a sum of squares is clear of overflow and underflow. */
export function inRange(squares: number): boolean {
  return squares > 1e-280 && squares < 1e280;
}

export function largestGap(a: Matrix, i: number, b: Matrix, j: number): number {
  let largest = 0;
  for (let c = 0, d = a.width; c < d; c++) {
    largest = Math.max(largest, Math.abs(a.values[i * d + c] - b.values[j * d + c]));
  }
  return largest;
}

export function squaredDistance(a: Matrix, i: number, b: Matrix, j: number): number {
  const x = a.values;
  const y = b.values;
  const d = a.width;
  let sum = 0;
  let p = i * d;
  let q = j * d;
  const end = p + d;
  // Unrolled, in the same order of summation, since the engine's checks per iteration cost more than the arithmetic.
  for (; p < end - 3; p += 4, q += 4) {
    const g0 = x[p] - y[q];
    const g1 = x[p + 1] - y[q + 1];
    const g2 = x[p + 2] - y[q + 2];
    const g3 = x[p + 3] - y[q + 3];
    sum = sum + g0 * g0 + g1 * g1 + g2 * g2 + g3 * g3;
  }
  for (; p < end; p++, q++) {
    const gap = x[p] - y[q];
    sum += gap * gap;
  }
  return sum;
}

function scaledSquare(a: Matrix, i: number, b: Matrix, j: number, scale: number): number {
  const x = a.values;
  const y = b.values;
  const d = a.width;
  // Scale down before subtracting, or up after it, so that neither step overflows.
  const before = Math.min(1, scale);
  const after = Math.max(1, scale);
  let sum = 0;
  for (let p = i * d, q = j * d, end = p + d; p < end; p++, q++) {
    const gap = (x[p] * before - y[q] * before) * after;
    sum += gap * gap;
  }
  return sum;
}

function square(a: Matrix, i: number, b: Matrix, j: number, scale: number): number {
  const squares = squaredDistance(a, i, b, j);
  return inRange(squares) ? squares * scale * scale : scaledSquare(a, i, b, j, scale);
}

export function distance(a: Matrix, i: number, b: Matrix, j: number): number {
  const squares = squaredDistance(a, i, b, j);
  if (inRange(squares)) return Math.sqrt(squares);
  const scale = unitScale(largestGap(a, i, b, j));
  return Math.sqrt(scaledSquare(a, i, b, j, scale)) / scale;
}

/** sqrt(Σ (x - y)²). */
export function euclidean(width: number): Geometry {
  return {
    spherical: false,
    vectors: (rows) => rows,
    length: distance,
    square,
    centerRow: (mean) => mean,
    toLength: (chord) => chord,
    toChord: (length) => length,
    curve: 'line',
    steepChord: Infinity,
    error: (width + 16) * Number.EPSILON,
    floor: (width + 16) * Number.MIN_VALUE,
  };
}
