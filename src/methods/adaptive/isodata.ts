// Ball and Hall's ISODATA: k-means that also splits wide clusters, merges close ones and drops small ones.

import { type CallOptions, checkOptions, perform } from '../../backend/call.ts';
import { costOf, ROUNDS } from '../../backend/costs.ts';
import * as DEFAULTS from '../../base/defaults.ts';
import { nonNegative, readMaxIterations, readSeed, rowCount, wholeNumber } from '../../base/options.ts';
import { originOf } from '../../base/origin.ts';
import { createRandom } from '../../base/random.ts';
import type { Centered, Clustering, Iterated, Metric, Origin, Points } from '../../base/types.ts';
import { readFlatSpace } from '../../space/flat.ts';
import { metricOf } from '../../space/points.ts';
import { readWeights } from '../../space/weights.ts';
import { Fitting } from './fitting.ts';
import { type Rules, runIsodata } from './isodata-steps.ts';

export interface IsodataOptions extends CallOptions {
  /** The number of clusters to aim at. With `init` it defaults to the number of centres, and may differ from it. */
  k?: number;
  /** Starting centres. */
  init?: Points;
  /** A cluster of less weight is deleted. By default only an empty one is. */
  minClusterSize?: number;
  /** A cluster may split when its standard deviation along an axis is above this. */
  splitDeviation?: number;
  /** Centres closer than this merge. Both lengths default to multiples of the starting clusters' spread. */
  mergeDistance?: number;
  /** The most merges in one iteration, 2 by default. */
  maxMerges?: number;
  maxIterations?: number;
  /** `'euclidean'` or a quadratic form. */
  metric?: Metric;
  weights?: ArrayLike<number>;
  seed?: number;
}

export interface Isodata extends Clustering, Centered, Iterated, Origin {
  /** The thresholds that were used. */
  splitDeviation: number;
  mergeDistance: number;
}

const THRESHOLDS = ['splitDeviation', 'mergeDistance'] as const;
const OWN = ['k', 'init', 'minClusterSize', ...THRESHOLDS, 'maxMerges', 'maxIterations'];

/**
 * ISODATA, aiming at k clusters. An iteration assigns the rows, deletes clusters under `minClusterSize` and moves
 * the centres to their means. Then, with at most k/2 clusters, or under 2k in an odd iteration, a cluster whose
 * greatest deviation s along an axis is above `splitDeviation` splits into c ± s/2. With more than k/2 it must also
 * be looser than average and weigh over 2·(`minClusterSize` + 1). If none splits, the closest centres under
 * `mergeDistance` merge. The run ends when an odd and an even iteration have both changed nothing.
 */
export async function isodata(points: Points, options: IsodataOptions): Promise<Isodata> {
  checkOptions('isodata', options, [...OWN, 'metric', 'weights', 'seed']);
  const metric = metricOf(points, options);
  const space = readFlatSpace('isodata', points, metric);
  const origin = originOf('isodata', metric);
  const { masses, unit = 1 } = readWeights(options.weights, space.size) ?? {};
  const init = options.init === undefined ? undefined : space.read('init', options.init);
  if (init) rowCount('the number of centres in init', init.size, space.size);
  const k = rowCount('k', options.k ?? init?.size, space.size);
  const least =
    options.minClusterSize === undefined ? 0 : wholeNumber('minClusterSize', options.minClusterSize, 1);
  const [deviation, distance] = THRESHOLDS.map((name) =>
    options[name] === undefined ? undefined : nonNegative(name, options[name]),
  );
  const maxMerges = wholeNumber('maxMerges', options.maxMerges ?? DEFAULTS.maxMerges, 0);
  const seed = readSeed(options.seed);
  const maxIterations = readMaxIterations(options.maxIterations);

  // The cost is that of ten iterations: on the CPU, distance bounds skip most of the work of later ones.
  return perform(options, costOf(ROUNDS, 10 * space.vectors.values.length * k), async (call) => {
    const { seeding, measuring, iterating } = call.stages({ seeding: 2, measuring: 1, iterating: 7 });
    const fitting = new Fitting(space, init, masses, init?.size ?? k, call);
    const start = init ?? space.pick(await fitting.seed(k, createRandom(seed), seeding));
    const near = await fitting.shapesNear(start, measuring);
    const thresholds = {
      splitDeviation: deviation ?? near.splitDeviation,
      mergeDistance: distance ?? near.mergeDistance,
    };
    const splittingMass = (2 * (Math.max(1, least) + 1)) / unit;
    const rules: Rules = {
      ...thresholds,
      k,
      leastMass: least / unit,
      splittingMass,
      maxMerges,
      maxIterations,
    };
    const { iterations, converged, ...clusters } = await runIsodata(fitting, start, rules, iterating);
    return { ...origin, ...clusters, ...thresholds, iterations, converged };
  });
}
