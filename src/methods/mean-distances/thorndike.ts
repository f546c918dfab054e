// Thorndike's method: move the row that is, on average, most clearly nearer to another cluster's rows than to its
// own.

import { type CallOptions, checkCallback, checkOptions, perform } from '../../backend/call.ts';
import { costOf, ROUNDS } from '../../backend/costs.ts';
import { Workspace } from '../../backend/cpu/workspace.ts';
import { dropEmpty, numberByFirstRow } from '../../base/labels.ts';
import { readMaxIterations, readSeed } from '../../base/options.ts';
import { originOf } from '../../base/origin.ts';
import { createRandom } from '../../base/random.ts';
import type { Clustering, Iterated, Metric, Origin, Points, StepListener } from '../../base/types.ts';
import { kernelSums } from '../../exact/pairs/length-sums.ts';
import { reportObjective, summableSpace } from '../../exact/pairs/summable.ts';
import { metricOf } from '../../space/points.ts';
import { readSpace } from '../../space/space.ts';
import { readStart } from '../kmeans/start.ts';
import { Misplaced } from './misplaced.ts';
import { bestSeeding } from './seeding.ts';

export interface ThorndikeStep {
  /** The iteration, from 1, and the row that it has just moved; 0 and -1 for the starting clusters. */
  iteration: number;
  row: number;
  labels: Int32Array;
  objective: number;
}

export interface ThorndikeOptions extends CallOptions {
  /** The number of clusters. It may be left out when a start is given. */
  k?: number;
  initialLabels?: ArrayLike<number>;
  /** An iteration makes at most as many moves as there are rows. */
  maxIterations?: number;
  metric?: Metric;
  seed?: number;
  onStep?: StepListener<ThorndikeStep>;
}

export interface Thorndike extends Clustering, Iterated, Origin {
  /** The mean length over all pairs within clusters; 0 if there are none. */
  objective: number;
}

/**
 * Thorndike's method. A row's gap to a cluster is its mean length to the others of its own cluster, less its mean
 * length to that one. Of the moves with a positive gap that lower the mean length over all pairs within clusters,
 * make the one of greatest gap, until there is none. A row that is alone stays, so no cluster empties.
 */
export async function thorndike(points: Points, options: ThorndikeOptions): Promise<Thorndike> {
  checkOptions('thorndike', options, ['k', 'initialLabels', 'maxIterations', 'metric', 'seed', 'onStep']);
  const { onStep } = options;
  checkCallback('onStep', onStep);
  const metric = metricOf(points, options);
  const space = readSpace(points, metric);
  const origin = originOf('thorndike', metric);
  const { k, labels: given } = readStart(space, options);
  const seed = readSeed(options.seed);
  const maxIterations = readMaxIterations(options.maxIterations);

  return perform(options, costOf(ROUNDS, space.size * space.vectors.values.length), async (call) => {
    const { seeding, summing, moving } = call.stages({ seeding: 1, summing: 5, moving: 4 });
    const { source, unit } = summableSpace(space);
    const start = dropEmpty(given ?? (await bestSeeding(source, k, createRandom(seed), seeding)).labels, k);
    const count = start.sizes.length;
    const sums = kernelSums(source, call);
    const workspace = await Workspace.of(Misplaced.bytes(source, count));
    const misplaced = await Misplaced.start(source, start.labels, count, sums, workspace, summing);
    const { labels, sizes, mean } = misplaced;
    const objective = (): number => reportObjective(mean.value, unit);
    const onMove =
      onStep &&
      ((iteration: number, row: number): unknown =>
        onStep({ iteration, row, labels: labels.slice(), objective: objective() }));
    const iterated = await misplaced.run(maxIterations, moving, onMove);
    const clusters = given ? { labels: labels.slice(), sizes } : numberByFirstRow(labels, count);
    workspace.close();
    return { ...origin, ...clusters, objective: objective(), ...iterated };
  });
}
