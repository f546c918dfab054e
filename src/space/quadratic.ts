import { invalid } from '../base/errors.ts';
import { euclidean, inRange, largestGap, unitScale } from './euclidean.ts';
import type { Geometry } from './geometry.ts';
import { type Matrix, readMatrix } from './points.ts';

/** Lower triangular L with LL' = q. */
function cholesky(q: Float64Array, d: number): Float64Array {
  const lower = new Float64Array(d * d);
  for (let i = 0; i < d; i++) {
    for (let j = 0; j <= i; j++) {
      let rest = q[i * d + j];
      for (let c = 0; c < j; c++) rest -= lower[i * d + c] * lower[j * d + c];
      if (i === j && !(rest > 0)) throw invalid(`quadratic must be positive definite, and fails at row ${i}`);
      lower[i * d + j] = i === j ? Math.sqrt(rest) : rest / lower[j * d + j];
    }
  }
  return lower;
}

/** (Σ sqrt(Qᵢᵢ·Q⁻¹ᵢᵢ))², which bounds |x|'|Q||x| / x'Qx: the most that cancellation can magnify rounding. */
function cancellation(q: Float64Array, lower: Float64Array, d: number): number {
  const column = new Float64Array(d);
  let total = 0;
  for (let j = 0; j < d; j++) {
    let squares = 0;
    for (let i = j; i < d; i++) {
      let rest = i === j ? Math.sqrt(q[j * d + j]) : 0;
      for (let c = j; c < i; c++) rest -= lower[i * d + c] * column[c];
      column[i] = rest / lower[i * d + i];
      squares += column[i] * column[i];
    }
    total += Math.sqrt(squares);
  }
  return total * total;
}

/** Checks Q, and averages away the slight asymmetry left by inverting a covariance matrix. */
function readForm(form: unknown, d: number): Float64Array {
  const { size, width, values: q } = readMatrix('quadratic', form);
  if (size !== d || width !== d) {
    throw invalid(`quadratic must be ${d} x ${d} to match the points, not ${size} x ${width}`);
  }
  for (let i = 0; i < d; i++) {
    for (let j = 0; j < i; j++) {
      const gap = q[j * d + i] - q[i * d + j];
      if (Math.abs(gap) > 1e-6 * Math.sqrt(q[i * d + i]) * Math.sqrt(q[j * d + j])) {
        throw invalid(`quadratic must be symmetric, but row ${i}, column ${j} differs from its mirror`);
      }
      q[j * d + i] = q[i * d + j] += gap / 2;
    }
  }
  return q;
}

/** sqrt((x - y)'Q(x - y)). Kernels see L'x for Q = LL'; lengths use Q itself, so that exact ties stay exact. */
export function quadratic(form: unknown, d: number): Geometry {
  const given = readForm(form, d);
  const root = unitScale(Math.sqrt(given.reduce((largest, value) => Math.max(largest, value), 0)));
  const q = given.map((value) => value * root * root);
  const lower = cholesky(q, d);
  const error = 4 * (d + 4) * Number.EPSILON * cancellation(q, lower, d);
  if (!(error < 1e-3)) throw invalid('quadratic must be positive definite, and is too close to singular');

  const gaps = new Float64Array(d);
  const squares = (a: Matrix, i: number, b: Matrix, j: number, scale: number): number => {
    const [before, after] = [Math.min(1, scale), Math.max(1, scale)];
    for (let c = 0; c < d; c++)
      gaps[c] = (a.values[i * d + c] * before - b.values[j * d + c] * before) * after;
    let sum = 0;
    for (let r = 0; r < d; r++) for (let c = 0; c < d; c++) sum += gaps[r] * q[r * d + c] * gaps[c];
    return sum;
  };

  const plain = euclidean(d);
  return {
    ...plain,
    error,
    square: squares,
    floor: plain.floor / Math.min(1, root),
    transform: {
      scale: 1 / root,
      apply(vector) {
        for (let j = 0; j < d; j++) {
          let sum = 0;
          for (let i = j; i < d; i++) sum += lower[i * d + j] * vector[i];
          vector[j] = sum;
        }
      },
    },
    length(a, i, b, j) {
      const sum = squares(a, i, b, j, 1);
      if (inRange(sum)) return Math.sqrt(sum) / root;
      const scale = unitScale(largestGap(a, i, b, j));
      return Math.sqrt(squares(a, i, b, j, scale)) / root / scale;
    },
  };
}
