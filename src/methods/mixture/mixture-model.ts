// A fitted mixture in the caller's units, and the labels that it gives to any rows.

import type { Call } from '../../backend/call.ts';
import { MixturePasses } from '../../backend/cpu/mixture-passes.ts';
import type { Space } from '../../space/space.ts';
import type { CenteredRows } from '../map/centered.ts';
import type { Fit } from './fitter.ts';
import type { Covariance } from './gaussians.ts';
import { likeliest, offsetsOf } from './gaussians.ts';

export interface MixtureModel {
  covariance: Covariance;
  centers: Float64Array;
  proportions: Float64Array;
  /** For each component, one variance per column; or under `'tied'` and `'full'` a matrix. */
  covariances: Float64Array;
  /** The inverse of each covariance's Cholesky factor, in the same layout. */
  factors: Float64Array;
}

export function modelOfFit(
  rows: CenteredRows,
  { covariance, means, proportions, covariances, factors }: Fit,
): MixtureModel {
  const { mean, width } = rows;
  return {
    covariance,
    centers: means.map((offset, at) => mean[at % width] + rows.unscale(offset)),
    proportions,
    covariances: covariances.map((entry) => rows.unscale(rows.unscale(entry))),
    factors: factors.map((entry) => entry / rows.unscale(1)),
  };
}

/**
 * Each row's likeliest component, and its probability of each, row-major. A row too far from all components gets NaN.
 */
export async function likeliestOf(
  { centers, proportions, factors }: Pick<MixtureModel, 'centers' | 'proportions' | 'factors'>,
  { rows: { size, width, values } }: Space,
  call: Call,
): Promise<{ labels: Int32Array; memberships: Float64Array }> {
  const rows = { size, width, at: (row: number) => values.subarray(row * width, (row + 1) * width) };
  const passes = await MixturePasses.of(call.backend, rows, undefined, size * factors.length, call);
  const memberships = new Float64Array(size * proportions.length);
  const offsets = offsetsOf(proportions, factors, width);
  await passes.pass({ full: factors.length > centers.length, means: centers, factors, offsets }, call, {
    memberships,
  });
  passes.release();
  return { labels: likeliest(memberships, proportions.length), memberships };
}
