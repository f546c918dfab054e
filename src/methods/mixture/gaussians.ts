// The maximisation step: from each component's moments to its mean, and the factor that whitens its covariance.

import type { Gaussians, Moments } from '../../backend/cpu/mixture-passes.ts';
import { log } from '../../space/logarithms.ts';

/** The covariance types, from the fewest parameters to the most. */
export const COVARIANCES = ['spherical', 'diagonal', 'tied', 'full'] as const;
export type Covariance = (typeof COVARIANCES)[number];

export interface Components extends Gaussians {
  proportions: Float64Array;
  /** Laid out like the factors, with both triangles filled. */
  covariances: Float64Array;
}

export function isFull(covariance: Covariance): boolean {
  return covariance === 'tied' || covariance === 'full';
}

export function parameterCount(covariance: Covariance, k: number, width: number): number {
  const triangle = (width * (width + 1)) / 2;
  return (
    k - 1 + k * width + { spherical: k, diagonal: k * width, tied: triangle, full: k * triangle }[covariance]
  );
}

/**
 * Writes the inverse of a matrix's Cholesky factor. Pivots are clamped to `floors`, as rounding can push them lower.
 */
function whiten(matrix: Float64Array, floors: Float64Array, out: Float64Array): void {
  const width = floors.length;
  const row = new Float64Array(width);
  for (let r = 0; r < width; r++) {
    // Row r of the Cholesky factor is the inverse found so far times the matrix's column r.
    let pivot = matrix[r * width + r];
    for (let i = 0; i < r; i++) {
      let sum = 0;
      for (let c = 0; c <= i; c++) sum += out[i * width + c] * matrix[r * width + c];
      row[i] = sum;
      pivot -= sum * sum;
    }
    const scale = 1 / Math.sqrt(Math.max(floors[r], pivot));
    for (let i = 0; i < r; i++)
      for (let c = 0; c <= i; c++) out[r * width + c] -= row[i] * out[i * width + c] * scale;
    out[r * width + r] = scale;
  }
}

/** ln proportion + ln det factor - (d/2)·ln 2π, for each component. */
export function offsetsOf(proportions: Float64Array, factors: Float64Array, width: number): Float64Array {
  const each = factors.length / proportions.length;
  return proportions.map((proportion, component) => {
    let sum = log(proportion) - (width / 2) * log(2 * Math.PI);
    for (let c = 0; c < width; c++)
      sum += log(factors[component * each + c * (each === width ? 1 : width + 1)]);
    return sum;
  });
}

/**
 * The M-step. `moments` are taken about the means `before`. Drops components with no mass, and adds `floors` to
 * variances.
 */
export function* maximize(
  covariance: Covariance,
  moments: Moments[],
  before: Float64Array,
  floors: Float64Array,
): Generator<void, Components> {
  const width = floors.length;
  const full = isFull(covariance);
  const each = full ? width * width : width;
  const total = moments.reduce((sum, { mass }) => sum + mass, 0);
  const live = [...moments.entries()].filter(([, { mass }]) => mass > 0);
  const means = new Float64Array(live.length * width);
  const covariances = new Float64Array(live.length * each);
  const factors = new Float64Array(covariances.length);
  const own = (array: Float64Array, at: number): Float64Array => array.subarray(at * each, (at + 1) * each);
  for (const [at, [component, { mass, gap, square }]] of live.entries()) {
    const matrix = own(covariances, covariance === 'tied' ? 0 : at);
    const share = covariance === 'tied' ? mass / total : 1;
    for (let r = 0; r < width; r++) {
      const shift = gap(r) / mass;
      means[at * width + r] = before[component * width + r] + shift;
      const variance = Math.max(0, square(r) / mass - shift * shift);
      matrix[full ? r * width + r : r] += share * (variance + floors[r]);
      for (let c = 0; full && c < r; c++)
        matrix[c * width + r] = matrix[r * width + c] +=
          share * (square(r, c) / mass - (shift * gap(c)) / mass);
    }
    if (covariance === 'spherical') matrix.fill(matrix.reduce((sum, variance) => sum + variance) / width);
  }
  for (let at = 0; at < live.length; at++) {
    if (covariance === 'tied' && at > 0)
      for (const array of [covariances, factors]) own(array, at).set(own(array, 0));
    else if (full) whiten(own(covariances, at), floors, own(factors, at));
    else own(factors, at).set(own(covariances, at).map((variance) => 1 / Math.sqrt(variance)));
    yield;
  }
  const proportions = Float64Array.from(live, ([, { mass }]) => mass / total);
  return { full, means, factors, offsets: offsetsOf(proportions, factors, width), proportions, covariances };
}

/** Each row's likeliest component, the first on a tie. */
export function likeliest(memberships: Float64Array, k: number): Int32Array {
  return new Int32Array(memberships.length / k).map((_, row) => {
    let best = 0;
    for (let component = 1; component < k; component++)
      if (memberships[row * k + component] > memberships[row * k + best]) best = component;
    return best;
  });
}
