// The last stage of `cluster`: tests whether the rows differ from one Gaussian and from uniform noise with the same
// principal variances. Each statistic is computed for the rows and for both kinds of noise. Simple shapes such as a
// ball fall between the two.

import type { Call } from '../../backend/call.ts';
import { pick } from '../../base/arrays.ts';
import * as DEFAULTS from '../../base/defaults.ts';
import { labelCount, numberByFirstRow } from '../../base/labels.ts';
import { createRandom } from '../../base/random.ts';
import { RowIndex } from '../../exact/row-index.ts';
import { log } from '../../space/logarithms.ts';
import type { Space } from '../../space/space.ts';
import { centeredOf, noisesLike } from '../choose-k/structure.ts';
import { usualKmeans } from '../kmeans/kmeans.ts';
import { coordinatesOf } from '../map/coordinates.ts';
import { Fitter } from '../mixture/fitter.ts';
import { treeLabels } from './candidates.ts';
import type { Judged } from './judge.ts';
import { modularityIn, SMOOTHING_NEIGHBORS, separationIn } from './scores.ts';
import type { Survey } from './survey.ts';

/** Spacing is measured by the distance to this nearest neighbour. */
const NEIGHBOR_RANK = 3;
/** Margins that generated noise stays within, in units of 1/sqrt(rows), for spacing, gaps and mixture gain. */
const [SPACING_MARGIN, GAP_MARGIN, GAIN_MARGIN] = [6.4, 2.4, 1.4];
/** The gap score that noise can reach at any number of rows. */
const NOISE_GAPS = 0.19;
/**
 * A silhouette that Kaufman and Rousseeuw call strong. The gap score asked for is at most this share of the greatest
 * possible, as the margin for a few dozen rows or fewer could never be met.
 */
const STRONG_SEPARATION = 0.7;
/** The tests use at most one coordinate for this many rows. */
const ROWS_PER_COORDINATE = 8;
/** The fewest rows of noise that a mixture is fitted to. */
const MIN_NOISE_ROWS = 600;
const TIED_MIXTURE = { covariance: 'tied', tolerance: 1e-4, maxIterations: 40 } as const;

/** The mean and the deviation of the logarithm of each row's distance to a near neighbour. */
async function spacingOf(index: RowIndex, call: Call): Promise<number[]> {
  const { lengths } = await index.nearest(NEIGHBOR_RANK, call);
  const logs = new Float64Array(index.size).map((_, row) =>
    log(Math.max(1e-12, lengths[NEIGHBOR_RANK * row + NEIGHBOR_RANK - 1])),
  );
  const mean = logs.reduce((sum, value) => sum + value) / logs.length;
  return [
    mean,
    Math.sqrt(logs.reduce((sum, value) => sum + (value - mean) * (value - mean), 0) / logs.length),
  ];
}

/** The log-likelihood per row that a tied-covariance mixture gains over one Gaussian, after BIC's penalty. */
async function gainOf(space: Space, start: Int32Array, call: Call): Promise<number> {
  const fitter = await Fitter.of(space, undefined, labelCount(start), call);
  const one = await fitter.fit(new Int32Array(space.size), 1, TIED_MIXTURE, call);
  const several = await fitter.fit(start, labelCount(start), TIED_MIXTURE, call);
  fitter.release();
  return (one.bic - several.bic) / 2 / space.size;
}

/** The judge's gap score, separation times modularity, for the rows' spanning tree cut into `k`. */
async function gapsOf(index: RowIndex, k: number, call: Call): Promise<number> {
  const lists = await index.nearest(Math.min(SMOOTHING_NEIGHBORS, index.size - 1), call);
  const tree = await index.spanningTree(call);
  const labels = await treeLabels(tree, k, call);
  return separationIn({ tree, lists, sample: index.space })(labels) * modularityIn(lists, labels);
}

/**
 * Whether the rows look like noise in all three tests: neighbour spacing, the gaps of the `best` candidate, and the
 * gain of mixtures fitted from `starts`.
 */
export async function isNoise(
  { sample, sampled }: Survey,
  best: Judged,
  starts: Int32Array[],
  call: Call,
): Promise<boolean> {
  const { size } = sample;
  if (size <= NEIGHBOR_RANK) return true;
  const few = await coordinatesOf(sample, Math.ceil(size / ROWS_PER_COORDINATE), call);
  const { space, deviations } = await centeredOf(few, call);
  const random = createRandom(0);
  const noises = noisesLike(deviations, size, random).map((noise) => new RowIndex(noise));
  const error = 1 / Math.sqrt(size);

  const own = await spacingOf(new RowIndex(space), call);
  const [uniform, gaussian] = [await spacingOf(noises[0], call), await spacingOf(noises[1], call)];
  const margin = SPACING_MARGIN * error * Math.max(uniform[1], gaussian[1]);
  const isOdd = (value: number, at: number): boolean =>
    Math.abs(value - (uniform[at] + gaussian[at]) / 2) > Math.abs(uniform[at] - gaussian[at]) / 2 + margin;
  if (own.some(isOdd)) return false;

  const usualGaps = Math.max(await gapsOf(noises[0], best.k, call), await gapsOf(noises[1], best.k, call));
  const needed = Math.max(2 * usualGaps, NOISE_GAPS, GAP_MARGIN * error);
  if (best.gaps > Math.min(needed, STRONG_SEPARATION * (1 - 1 / best.k))) return false;

  for (const labels of starts) {
    const start = numberByFirstRow(pick(labels, sampled), labels.length).labels;
    const k = labelCount(start);
    if (k === 1 || k > DEFAULTS.maxK) continue;
    let usual = 0;
    for (const noise of noisesLike(deviations, Math.max(size, MIN_NOISE_ROWS), random))
      usual = Math.max(
        usual,
        await gainOf(noise, (await usualKmeans(noise, k, undefined, 0, call, 1)).labels, call),
      );
    if ((await gainOf(space, start, call)) > usual + GAIN_MARGIN * Math.sqrt(k) * error) return false;
  }
  return true;
}
