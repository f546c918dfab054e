// Blekher and Kelbert's Problem 5: min-sum clustering, by moving one row at a time.

import { type CallOptions, checkCallback, checkOptions, perform } from '../../backend/call.ts';
import { CENTERS, costOf } from '../../backend/costs.ts';
import { dropEmpty, numberByFirstRow } from '../../base/labels.ts';
import { readMaxIterations, readSeed } from '../../base/options.ts';
import { originOf } from '../../base/origin.ts';
import { createRandom } from '../../base/random.ts';
import type { Clustering, Iterated, Metric, Origin, Points, StepListener } from '../../base/types.ts';
import { Quantizer } from '../../exact/filter/quantizer.ts';
import { NearestCenter } from '../../exact/settle/nearest-center.ts';
import { seedPartition } from '../../exact/settle/seeding.ts';
import { metricOf } from '../../space/points.ts';
import { readSpace } from '../../space/space.ts';
import { readWeights } from '../../space/weights.ts';
import { readStart } from '../kmeans/start.ts';
import { descend, type MoveStep } from './descend.ts';
import { Groups } from './groups.ts';
import { LeastInertia } from './least-inertia.ts';

export type MinSumStep = MoveStep;

export interface MinSumOptions extends CallOptions {
  /** The number of clusters. It may be left out when a start is given. */
  k?: number;
  initialLabels?: ArrayLike<number>;
  /** Passes over the rows. */
  maxIterations?: number;
  metric?: Metric;
  weights?: ArrayLike<number>;
  seed?: number;
  onStep?: StepListener<MinSumStep>;
}

export interface MinSum extends Clustering, Iterated, Origin {
  /** Σ w·w'·d² over unordered pairs within clusters; d is the chord under the spherical metrics. */
  objective: number;
}

/**
 * Blekher and Kelbert's Problem 5: visit the rows in order, round and round, and move each row A to the group G
 * of least I(A, G) = Σ w·d²(A, x) over G = SSE(G) + W·d²(A, centroid), until a pass moves none. A group that
 * empties is dropped. The moves lower Σ w·w'·d² over pairs within groups, which is not k-means' objective.
 */
export async function minSum(points: Points, options: MinSumOptions): Promise<MinSum> {
  const own = ['k', 'initialLabels', 'maxIterations', 'metric', 'weights', 'seed', 'onStep'];
  checkOptions('minSum', options, own);
  const { onStep } = options;
  checkCallback('onStep', onStep);
  const metric = metricOf(points, options);
  const space = readSpace(points, metric);
  const origin = originOf('minSum', metric);
  const { masses, unit = 1 } = readWeights(options.weights, space.size) ?? {};
  const { k, labels: given } = readStart(space, options);
  const seed = readSeed(options.seed);
  const maxIterations = readMaxIterations(options.maxIterations);

  // Only the seeding runs on a backend.
  return perform(options, costOf(CENTERS, given ? 0 : space.vectors.values.length * k), async (call) => {
    const { seeding, moving } = call.stages({ seeding: 1, moving: 4 });
    const quantizer = new Quantizer(space);
    const labels =
      given ??
      (await seedPartition(
        new NearestCenter(space, quantizer, k, call),
        k,
        masses,
        createRandom(seed),
        seeding,
      ));
    const groups = await call.through(Groups.of(space, quantizer, labels, k, masses));
    const mover = new LeastInertia(groups, unit);
    const iterated = await descend(mover, maxIterations, moving, onStep);
    const clusters = given ? dropEmpty(labels, k) : numberByFirstRow(labels, k);
    return { ...origin, ...clusters, ...mover.report(), ...iterated };
  });
}
