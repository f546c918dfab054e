// MacQueen's k-means: centres move after each row, close centres merge, and a far row starts a cluster.

import { type CallOptions, checkOptions, perform } from '../../backend/call.ts';
import { CENTERS, costOf } from '../../backend/costs.ts';
import { nonNegative, readMaxIterations, readSeed } from '../../base/options.ts';
import { originOf } from '../../base/origin.ts';
import { createRandom } from '../../base/random.ts';
import type { Centered, Clustering, Iterated, Metric, Origin, Points } from '../../base/types.ts';
import { readFlatSpace } from '../../space/flat.ts';
import { metricOf } from '../../space/points.ts';
import { readWeights } from '../../space/weights.ts';
import { readStart } from '../kmeans/start.ts';
import { Fitting } from './fitting.ts';
import { RunningCenters } from './running-centers.ts';

export interface MacqueenOptions extends CallOptions {
  /** The number of clusters at the start. It may be left out when `init` is given. */
  k?: number;
  /** Starting centres. Each counts as a row of weight 1 during the first pass. */
  init?: Points;
  /** Centres closer than this merge. By default it comes from the spread of the starting clusters. */
  mergeDistance?: number;
  /** A row farther than this from every centre starts a cluster. The default comes from the same spread. */
  newClusterDistance?: number;
  /** Passes over the rows. */
  maxIterations?: number;
  /** `'euclidean'` or a quadratic form. */
  metric?: Metric;
  weights?: ArrayLike<number>;
  seed?: number;
}

export interface Macqueen extends Clustering, Centered, Iterated, Origin {
  /** The thresholds that were used. */
  mergeDistance: number;
  newClusterDistance: number;
}

const THRESHOLDS = ['mergeDistance', 'newClusterDistance'] as const;

/**
 * MacQueen's method. Rows come one at a time: one farther than `newClusterDistance` from every centre starts a
 * cluster, and any other moves its nearest centre to (W·c + w·x)/(W + w), leaving the cluster that it was in.
 * After each, the closest centres merge while they are under `mergeDistance` apart. Passes repeat until one
 * changes no cluster, and then every row is assigned once more.
 */
export async function macqueen(points: Points, options: MacqueenOptions): Promise<Macqueen> {
  checkOptions('macqueen', options, [
    'k',
    'init',
    ...THRESHOLDS,
    'maxIterations',
    'metric',
    'weights',
    'seed',
  ]);
  const metric = metricOf(points, options);
  const space = readFlatSpace('macqueen', points, metric);
  const origin = originOf('macqueen', metric);
  const { masses, unit = 1 } = readWeights(options.weights, space.size) ?? {};
  const { k, centers: init } = readStart(space, options);
  const [merge, far] = THRESHOLDS.map((name) =>
    options[name] === undefined ? undefined : nonNegative(name, options[name]),
  );
  const seed = readSeed(options.seed);
  const maxIterations = readMaxIterations(options.maxIterations);

  // The passes are sequential, so only the start and the last assignment run on a backend.
  return perform(options, costOf(CENTERS, space.vectors.values.length * k), async (call) => {
    const { seeding, measuring, iterating } = call.stages({ seeding: 2, measuring: 1, iterating: 7 });
    const fitting = new Fitting(space, init, masses, k, call);
    const seeds = init ? new Int32Array(0) : await fitting.seed(k, createRandom(seed), seeding);
    const shapes = await fitting.shapesNear(init ?? space.pick(seeds), measuring);
    // A running mean starts on one row, and another row of its cluster can be twice the reach away. So the default
    // `newClusterDistance` is three times the reach.
    const thresholds = {
      mergeDistance: merge ?? shapes.runningMergeDistance,
      newClusterDistance: far ?? 3 * shapes.reach,
    };
    const running = new RunningCenters(fitting, thresholds);
    if (init) running.startFromCenters(init, 1 / unit);
    else running.startFromRows(seeds);
    const { iterations, converged, ...clusters } = await running.run(maxIterations, iterating);
    return { ...origin, ...clusters, ...thresholds, iterations, converged };
  });
}
