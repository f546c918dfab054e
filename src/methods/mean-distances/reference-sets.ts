// The method of reference sets, like Diday's dynamic clusters: k-medoids in which several rows stand for each
// cluster.

import { type CallOptions, checkCallback, checkOptions, perform } from '../../backend/call.ts';
import { costOf, ROUNDS } from '../../backend/costs.ts';
import * as DEFAULTS from '../../base/defaults.ts';
import { invalid } from '../../base/errors.ts';
import { readMaxIterations, readSeed, rowCount, wholeNumber } from '../../base/options.ts';
import { originOf } from '../../base/origin.ts';
import { createRandom } from '../../base/random.ts';
import type {
  Clustering,
  Condensed,
  Iterated,
  Metric,
  Origin,
  Points,
  StepListener,
} from '../../base/types.ts';
import { kernelWidth, readAnySpace } from '../../space/any-space.ts';
import { metricOf } from '../../space/points.ts';
import { alternateSets, type ReferenceSetsStep } from './alternate-sets.ts';

export type { ReferenceSetsStep };

export interface ReferenceSetsOptions extends CallOptions {
  k: number;
  /** Rows in each set: by default 3, or fewer if there are under 3k rows. 1 gives k-medoids. */
  setSize?: number;
  maxIterations?: number;
  metric?: Metric;
  seed?: number;
  onStep?: StepListener<ReferenceSetsStep>;
}

export interface ReferenceSets extends Clustering, Iterated, Origin {
  /** Each cluster's reference rows, the most central first. */
  sets: number[][];
  /** Σ over rows of the mean length to their cluster's set. */
  objective: number;
}

function readSetSize(given: unknown, k: number, rows: number): number {
  const size = wholeNumber('setSize', given ?? Math.min(DEFAULTS.setSize, Math.floor(rows / k)), 1);
  if (k * size > rows) throw invalid(`${k} sets of setSize ${size} need ${k * size} rows, not ${rows}`);
  return size;
}

/**
 * The method of reference sets: make each class's set its `setSize` rows of least summed length to the class, give
 * every other row to the set of least mean length, and repeat until no label changes. Both steps lower
 * Σ over rows x of the mean of d(x, s) over its set. There are fewer than `k` clusters when there are fewer
 * distinct rows.
 */
export async function referenceSets(
  input: Points | Condensed,
  options: ReferenceSetsOptions,
): Promise<ReferenceSets> {
  checkOptions('referenceSets', options, ['k', 'setSize', 'maxIterations', 'metric', 'seed', 'onStep']);
  const { onStep } = options;
  checkCallback('onStep', onStep);
  const metric = metricOf(input, options);
  const given = readAnySpace(input, metric);
  const origin = originOf('referenceSets', metric);
  const k = rowCount('k', options.k, given.size);
  const setSize = readSetSize(options.setSize, k, given.size);
  const seed = readSeed(options.seed);
  const maxIterations = readMaxIterations(options.maxIterations);

  const cost = (given.size ** 2 * kernelWidth(given)) / k;
  return perform(options, costOf(ROUNDS, cost), async (call) => ({
    ...origin,
    ...(await alternateSets(given, { k, setSize, maxIterations, random: createRandom(seed), onStep }, call)),
  }));
}
