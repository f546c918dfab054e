import { nonNegative, readMaxIterations, readSeed, rowCount, wholeNumber } from '../call/options.ts';
import { originOf } from '../call/origin.ts';
import type { Pace } from '../call/pace.ts';
import { type CallOptions, checkOptions, perform } from '../run.ts';
import { Fitting } from '../solvers/adaptive/fitting.ts';
import { Shapes } from '../solvers/adaptive/shapes.ts';
import { merge, split } from '../solvers/adaptive/split-merge.ts';
import type { Labelling } from '../solvers/centers/nearest-center.ts';
import { renumber } from '../solvers/centers/partition.ts';
import { readFlatSpace } from '../space/flat.ts';
import type { Space } from '../space/space.ts';
import { readWeights } from '../space/weights.ts';
import { equal, identity, where } from '../structures/arrays.ts';
import { groupsByFirstRow } from '../structures/labels.ts';
import { createRandom } from '../structures/random.ts';
import type { Centered, Clustering, Iterated, Metric, Origin, Points } from '../types.ts';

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

/** Masses are in the units of `Means`. */
interface Rules {
  k: number;
  leastMass: number;
  splittingMass: number;
  splitDeviation: number;
  mergeDistance: number;
  maxMerges: number;
}

const THRESHOLDS = ['splitDeviation', 'mergeDistance'] as const;
const OWN = ['k', 'init', 'minClusterSize', ...THRESHOLDS, 'maxMerges', 'maxIterations'];

/** Assigns, and deletes light clusters, until there are none. The others move to their means if they `follow`. */
async function assignAndDelete(
  fitting: Fitting,
  start: Space,
  leastMass: number,
  follow: boolean,
  pace: Pace,
): Promise<{ centers: Space; state: Labelling }> {
  const { means } = fitting;
  for (let centers = start; ; ) {
    const state = await fitting.assign(centers, pace);
    const masses = Array.from(state.counts, (_, group) => means.mass(state, group));
    const heavy = where(centers.size, (group) => masses[group] > 0 && masses[group] >= leastMass);
    const kept = heavy.length > 0 ? heavy : [masses.indexOf(masses.reduce((a, b) => Math.max(a, b)))];
    centers = follow ? means.centers(state, state.labels, kept) : centers.pick(kept);
    if (kept.length === masses.length) return { centers, state };
  }
}

/** The centres after an iteration's splits, or if there are none, its merges. */
async function reshape(
  centers: Space,
  shapes: Shapes,
  odd: boolean,
  rules: Rules,
  pace: Pace,
): Promise<Space> {
  const few = centers.size <= rules.k / 2;
  if (few || (odd && centers.size < 2 * rules.k)) {
    const widest = shapes.widest();
    const loose = shapes.loose();
    const chosen = where(
      centers.size,
      (group) =>
        widest[group].length > rules.splitDeviation &&
        (few || (loose[group] && shapes.masses[group] > rules.splittingMass)),
    );
    if (chosen.length > 0) return split(centers, widest, chosen);
  }
  return merge(centers, shapes.masses, rules.mergeDistance, rules.maxMerges, pace);
}

/**
 * ISODATA, aiming at k clusters. An iteration assigns the rows, deletes clusters under `minClusterSize` and moves
 * the centres to their means. Then, with at most k/2 clusters, or under 2k in an odd iteration, a cluster whose
 * greatest deviation s along an axis is above `splitDeviation` splits into c ± s/2. With more than k/2 it must also
 * be looser than average and weigh over 2·(`minClusterSize` + 1). If none splits, the closest centres under
 * `mergeDistance` merge. The run ends when an odd and an even iteration have both changed nothing.
 */
export async function isodata(points: Points, options: IsodataOptions): Promise<Isodata> {
  checkOptions('isodata', options, [...OWN, 'metric', 'weights', 'seed']);
  const space = readFlatSpace('isodata', points, options.metric);
  const origin = originOf('isodata', options.metric);
  const { masses, unit = 1 } = readWeights(options.weights, space.size) ?? {};
  const init = options.init === undefined ? undefined : space.read('init', options.init);
  if (init) rowCount('the number of centres in init', init.size, space.size);
  const k = rowCount('k', options.k ?? init?.size, space.size);
  const least =
    options.minClusterSize === undefined ? 0 : wholeNumber('minClusterSize', options.minClusterSize, 1);
  const [deviation, distance] = THRESHOLDS.map((name) =>
    options[name] === undefined ? undefined : nonNegative(name, options[name]),
  );
  const maxMerges = wholeNumber('maxMerges', options.maxMerges ?? 2, 0);
  const random = createRandom(readSeed(options.seed));
  const maxIterations = readMaxIterations(options.maxIterations);

  // Every iteration waits on a read-back, so it is one iteration's work that must repay a GPU.
  return perform(options, 10 * space.vectors.values.length * k, async (run) => {
    const fitting = new Fitting(space, init, masses, init?.size ?? k, run);
    let centers = init ?? space.pick(await fitting.seed(k, random, run.pace.part(0, 0.2)));
    const near = await fitting.shapesNear(centers, run.pace.part(0.2, 0.3));
    const thresholds = {
      splitDeviation: deviation ?? near.splitDeviation,
      mergeDistance: distance ?? near.mergeDistance,
    };
    const splittingMass = (2 * (Math.max(1, least) + 1)) / unit;
    const rules: Rules = { ...thresholds, k, leastMass: least / unit, splittingMass, maxMerges };

    let iterations = 0;
    let quiet = 0;
    let before: Int32Array = new Int32Array(0);
    while (quiet < 2 && iterations++ < maxIterations) {
      // How many iterations there will be is unknown; most runs take a few dozen.
      const done = (iterations + 9) / (iterations + 30);
      const pace = run.pace.part(done, done);
      const { centers: moved, state } = await assignAndDelete(fitting, centers, rules.leastMass, true, pace);
      const settled = moved.size === centers.size && equal(state.labels, before);
      // Numbering as the result does, all along, makes ties fall as they will there.
      const order = init ? identity(moved.size) : groupsByFirstRow(state.labels, moved.size);
      before = renumber(state.labels, order, moved.size);
      centers = moved.pick(order);
      if (iterations === maxIterations) break;
      centers = await reshape(
        centers,
        new Shapes(fitting, centers, before),
        iterations % 2 === 1,
        rules,
        pace,
      );
      quiet = settled && centers.size === moved.size ? quiet + 1 : 0;
      await pace.step();
    }
    const last = await assignAndDelete(fitting, centers, rules.leastMass, false, run.pace.part(1, 1));
    const clusters = fitting.clusters(last.centers, last.state.labels, Boolean(init));
    return { ...origin, ...clusters, ...thresholds, iterations, converged: quiet === 2 };
  });
}
