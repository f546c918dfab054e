// k-means. This file reads the options; restarts.ts draws the starts, and lloyd.ts iterates from each.

import { type Call, type CallOptions, checkCallback, checkOptions, perform } from '../../backend/call.ts';
import { CENTERS, costOf } from '../../backend/costs.ts';
import * as DEFAULTS from '../../base/defaults.ts';
import { invalid } from '../../base/errors.ts';
import { nonNegative, oneOf, readMaxIterations, readSeed, wholeNumber } from '../../base/options.ts';
import { originOf } from '../../base/origin.ts';
import { createRandom } from '../../base/random.ts';
import type {
  Centered,
  Clustering,
  Iterated,
  Metric,
  Origin,
  Points,
  StepListener,
} from '../../base/types.ts';
import { metricOf } from '../../space/points.ts';
import { readSpace, type Space } from '../../space/space.ts';
import { readWeights, type Weights } from '../../space/weights.ts';
import { sampleSize } from './coreset.ts';
import { bestWithinLimits } from './limited.ts';
import type { Clusters } from './partition.ts';
import { bestOfRestarts, type KmeansStep, type Restarts } from './restarts.ts';
import { readSizeLimits } from './size-limits.ts';
import { readStart, type Start } from './start.ts';

export type { KmeansStep };

export interface KmeansOptions extends CallOptions {
  /** The number of clusters. It may be left out when a start is given. */
  k?: number;
  /** Starting centres. */
  init?: Points;
  initialLabels?: ArrayLike<number>;
  /**
   * Runs to try: by default 10, or 1 from a given start. Runs after a given start are seeded. A large job (over 5,000
   * rows and no start) tries them on a sample, and by default tries fewer when each is expensive.
   */
  restarts?: number;
  /** Stops a run when moving the centres lowers the inertia by at most this share: 1e-4 in a large job, else 0. */
  tolerance?: number;
  update?: 'lloyd' | 'jancey';
  /** A cluster that empties takes the row farthest from its centre (the default), or is dropped. */
  emptyClusters?: 'reseed' | 'drop';
  /** Limits on a cluster's rows, or with `weights` on its weight. */
  minClusterSize?: number;
  maxClusterSize?: number;
  maxIterations?: number;
  metric?: Metric;
  weights?: ArrayLike<number>;
  seed?: number;
  onStep?: StepListener<KmeansStep>;
}

export interface Kmeans extends Clustering, Centered, Iterated, Origin {
  /** Σ weight·d² from each row to its centre; d is the chord under the spherical metrics. */
  inertia: number;
  /** Present under limits on weight, where the assignment is not proven optimal. */
  optimal?: false;
}

const OPTION_NAMES = [
  'k',
  'init',
  'initialLabels',
  'restarts',
  'update',
  'emptyClusters',
  'maxIterations',
  'tolerance',
  'minClusterSize',
  'maxClusterSize',
];
/** Over this many rows, a job with no given start is large. */
export const LARGE = 5000;
/**
 * Limits a large job's default restarts: the coordinate pairs in one pass of all of them. With many clusters,
 * restarts differ little, so fewer are enough.
 */
const RESTART_BUDGET = 2 ** 27;

function planOf(space: Space, start: Start, options: KmeansOptions): Omit<Restarts, 'random'> {
  const given = Boolean(start.centers ?? start.labels);
  const large = !given && space.size > LARGE;
  const { width } = space.vectors;
  const affordable = Math.ceil(RESTART_BUDGET / (sampleSize(start.k, width) * start.k * width));
  const usual = given ? 1 : large ? Math.min(DEFAULTS.restarts, affordable) : DEFAULTS.restarts;
  return {
    start,
    large,
    restarts: wholeNumber('restarts', options.restarts ?? usual, 1),
    tolerance: nonNegative('tolerance', options.tolerance ?? (large ? DEFAULTS.tolerance : 0)),
    onStep: options.onStep,
    jancey: oneOf('update', options.update, ['lloyd', 'jancey']) === 'jancey',
    reseed: oneOf('emptyClusters', options.emptyClusters, ['reseed', 'drop']) === 'reseed',
    maxIterations: readMaxIterations(options.maxIterations),
  };
}

/** The clusters of `kmeans` with its defaults, for methods that start from them. */
export function usualKmeans(
  space: Space,
  k: number,
  weights: Weights | undefined,
  seed: number,
  call: Call,
  restarts?: number,
): Promise<Clusters & { measureInertia(): number }> {
  return bestOfRestarts(
    space,
    weights,
    { ...planOf(space, { k }, { restarts }), random: createRandom(seed) },
    call,
  );
}

/**
 * k-means, the centroid method: assign each row to its nearest centre, move each centre to its rows' weighted
 * mean, and repeat until no label changes. Each step lowers Σ w·d²(x, centre). Of the restarts, the one of
 * least inertia is kept; in a large job they run on a weighted sample, and the winner goes on over all rows.
 * There are fewer than `k` clusters when there are fewer distinct rows.
 */
export async function kmeans(points: Points, options: KmeansOptions): Promise<Kmeans> {
  checkOptions('kmeans', options, [...OPTION_NAMES, 'metric', 'weights', 'seed', 'onStep']);
  checkCallback('onStep', options.onStep);
  const metric = metricOf(points, options);
  const space = readSpace(points, metric);
  const origin = originOf('kmeans', metric);
  const weights = readWeights(options.weights, space.size);
  const start = readStart(space, options);
  const seed = readSeed(options.seed);
  const plan = planOf(space, start, options);
  const limits = readSizeLimits(options, start.k, space.size, weights);
  if (limits && (plan.jancey || !plan.reseed))
    throw invalid('update "jancey" and emptyClusters "drop" do not go with limits on size');

  // The CPU's distance bounds skip most of the work of later iterations, so a run costs about ten full passes.
  return perform(options, costOf(CENTERS, 10 * space.vectors.values.length * start.k), async (call) => {
    const seeded = { ...plan, random: createRandom(seed) };
    if (limits)
      return {
        ...origin,
        ...(await bestWithinLimits(space, weights, limits, seeded, call)),
        ...(weights && { optimal: false as const }),
      };
    const { measureInertia, ...best } = await bestOfRestarts(space, weights, seeded, call);
    return { ...origin, ...best, inertia: measureInertia() };
  });
}
