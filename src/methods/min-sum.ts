import { readMaxIterations, readSeed } from '../call/options.ts';
import { originOf } from '../call/origin.ts';
import type { Pace } from '../call/pace.ts';
import { Frame } from '../filter/frame.ts';
import { type CallOptions, checkCallback, checkOptions, perform } from '../run.ts';
import { Groups } from '../solvers/centers/groups.ts';
import { NearestCenter } from '../solvers/centers/nearest-center.ts';
import { dropEmpty, seedPartition } from '../solvers/centers/partition.ts';
import { readStart } from '../solvers/centers/start.ts';
import { readSpace } from '../space/space.ts';
import { readWeights } from '../space/weights.ts';
import { numberByFirstRow } from '../structures/labels.ts';
import { createRandom } from '../structures/random.ts';
import type { Clustering, Iterated, Metric, Origin, Points, StepListener } from '../types.ts';

export interface MinSumStep {
  /** The pass, from 1, and the row that it has just moved; 0 and -1 for the starting groups. */
  iteration: number;
  row: number;
  labels: Int32Array;
  objective: number;
}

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

/** A move to a later group must gain this share, or rounding could toss a tied row to and fro. */
const CLEAR_GAIN = 2 ** -42;
/** Coordinates compared between looks at the clock. */
const SLICE = 2 ** 16;

/** The group of least inertia about the row, the lowest on a tie. */
function bestGroup(groups: Groups, row: number): number {
  const own = groups.labels[row];
  let best = own;
  let least = Infinity;
  let staying = Infinity;
  for (let group = 0; group < groups.size; group++) {
    if (groups.mass(group) === 0) continue;
    const inertia = groups.inertiaAbout(row, group);
    if (group === own) staying = inertia;
    if (inertia < least) {
      best = group;
      least = inertia;
    }
  }
  return best > own && least >= staying * (1 - CLEAR_GAIN) ? own : best;
}

/** Visits every row once, and tells whether one with mass moved. */
async function pass(
  groups: Groups,
  width: number,
  pace: Pace,
  onMoved?: (row: number) => unknown,
): Promise<boolean> {
  const { labels } = groups;
  const stride = onMoved ? 1 : Math.ceil(SLICE / (groups.size * width));
  let moved = false;
  for (let row = 0; row < labels.length; row++) {
    if (row % stride === 0 && pace.due) await pace.step(row / labels.length);
    const best = bestGroup(groups, row);
    if (best === labels[row]) continue;
    groups.move(row, best);
    moved ||= groups.massOf(row) > 0;
    if (onMoved) await onMoved(row);
  }
  await pace.step(1);
  return moved;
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
  const space = readSpace(points, options.metric);
  const origin = originOf('minSum', options.metric);
  const { masses, unit = 1 } = readWeights(options.weights, space.size) ?? {};
  const { k, labels: given } = readStart(space, options);
  const random = createRandom(readSeed(options.seed));
  const maxIterations = readMaxIterations(options.maxIterations);

  // Only the seeding runs on a backend.
  return perform(options, given ? 0 : space.vectors.values.length * k, async (run) => {
    const frame = new Frame(space);
    const labels =
      given ??
      (await seedPartition(
        new NearestCenter(space, frame, k, run),
        k,
        masses,
        random,
        run.pace.part(0, 0.2),
      ));
    const groups = new Groups(space, frame, labels, k, masses);
    const objective = (): number => {
      let sum = 0;
      for (let group = 0; group < k; group++) sum += groups.pairSquares(group);
      return groups.report('objective', sum, unit * unit);
    };
    let iterations = 0;
    let converged = false;
    const tell =
      onStep &&
      ((row: number): unknown =>
        onStep({ iteration: iterations, row, labels: labels.slice(), objective: objective() }));
    await tell?.(-1);
    // How many passes there will be is unknown; most runs take a dozen.
    const done = (passes: number): number => (passes + 2) / (passes + 10);
    while (!converged && iterations < maxIterations) {
      const pace = run.pace.part(done(iterations), done(++iterations));
      converged = !(await pass(groups, space.vectors.width, pace, tell));
    }
    const clusters = given ? dropEmpty(labels, k) : numberByFirstRow(labels, k);
    return { ...origin, ...clusters, objective: objective(), iterations, converged };
  });
}
