// Tests whether rows have clusters at all, by Tibshirani, Walther and Hastie's gap statistic. k-means must leave less
// of their variance unexplained than it does for Gaussian and uniform noise with the same principal variances.

import type { Call } from '../../backend/call.ts';
import { dot } from '../../base/arrays.ts';
import type { Progress } from '../../base/progress.ts';
import { createRandom } from '../../base/random.ts';
import { log } from '../../space/logarithms.ts';
import type { Space } from '../../space/space.ts';
import { usualKmeans } from '../kmeans/kmeans.ts';
import { CenteredRows } from '../map/centered.ts';
import { leadingAxes } from '../map/components.ts';
import { flatSpace } from '../map/coordinates.ts';
import { sampleRows } from './scores.ts';

const SAMPLE = 2000;
/** Leading principal variances that the noise matches. Up to three times as many more columns share the rest. */
const AXES = 16;
/** The test's margin in standard errors. That of the logarithm of the unexplained share is about 1/sqrt(n). */
const STANDARD_ERRORS = 3;
/** An added margin for the variation between runs of k-means. */
const KMEANS_MARGIN = 0.02;

/** The variance along each leading axis, and then equal shares of the rest. */
async function variancesOf(space: Space, progress: Progress): Promise<number[]> {
  const { size, width, values } = space.rows;
  const rows = await CenteredRows.of(space, progress);
  const leading = (await leadingAxes(rows, Math.min(width, AXES), progress, 3)).values.map((value) =>
    rows.unscale(rows.unscale(value)),
  );
  const total = dot(values as Float64Array, values as Float64Array) / (size - 1);
  const rest = Math.max(
    0,
    leading.reduce((left, value) => left - value, total),
  );
  const others = Math.min(width - leading.length, 3 * AXES);
  return [...leading, ...new Array(others).fill(rest / others)];
}

/** The logarithm of the share of the variance that k-means leaves unexplained. The rows must be centred. */
async function logUnexplained(space: Space, k: number, seed: number, call: Call): Promise<number> {
  const values = space.rows.values as Float64Array;
  return log((await usualKmeans(space, k, undefined, seed, call, 3)).measureInertia() / dot(values, values));
}

/** The centred rows, and the standard deviation along each principal axis. */
export async function centeredOf(
  given: Space,
  progress: Progress,
): Promise<{ space: Space; deviations: number[] }> {
  const centered = await CenteredRows.of(given, progress);
  const { size, width } = centered;
  const values = new Float64Array(size * width);
  await progress.each(size, 4 * width, (first, end) => {
    for (let row = first; row < end; row++) values.set(centered.at(row), row * width);
  });
  const space = flatSpace(width, values);
  return { space, deviations: (await variancesOf(space, progress)).map(Math.sqrt) };
}

/**
 * Uniform noise and Gaussian noise with these deviations. A sum of twelve uniform draws approximates a Gaussian one.
 */
export function noisesLike(deviations: number[], rows: number, random: () => number): Space[] {
  return [1, 12].map((terms) => {
    const draws = new Float64Array(rows * deviations.length).map((_, at) => {
      let sum = 0;
      for (let term = 0; term < terms; term++) sum += random() - 0.5;
      return sum * deviations[at % deviations.length] * Math.sqrt(12 / terms);
    });
    return flatSpace(deviations.length, draws);
  });
}

export async function hasStructure(given: Space, k: number, seed: number, call: Call): Promise<boolean> {
  const sample = await given.gather(sampleRows(given.size, Math.max(SAMPLE, 20 * k), seed), call);
  const { space, deviations } = await centeredOf(sample, call);
  if (deviations[0] === 0) return false;
  const { size } = space;
  const left = await logUnexplained(space, k, seed, call);
  const margin =
    (STANDARD_ERRORS * Math.sqrt(Math.max(1, k / 4))) / Math.sqrt(size * effectiveDimensions(deviations)) +
    KMEANS_MARGIN;
  // The noise gets a minimum number of rows, or its own score would vary too much.
  const rows = Math.max(size, SAMPLE / 4);
  for (const noise of noisesLike(deviations, rows, createRandom(~seed))) {
    const usual = (await logUnexplained(noise, k, seed, call)) + log((1 - k / size) / (1 - k / rows));
    if (!(left < usual - margin)) return false;
  }
  return true;
}

/** The effective number of dimensions, (Σ variance)² / Σ variance². Sampling error shrinks as it grows. */
function effectiveDimensions(deviations: number[]): number {
  const variances = Float64Array.from(deviations, (deviation) => deviation * deviation);
  const total = variances.reduce((sum, variance) => sum + variance);
  return (total * total) / dot(variances, variances);
}
