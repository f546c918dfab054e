// FOREL, as Blekher and Kelbert give it: mean shift with a flat kernel. When a sphere stops moving, its rows are
// removed as a cluster.

import { type CallOptions, checkCallback, checkOptions, perform } from '../../backend/call.ts';
import { costOf, SPHERES } from '../../backend/costs.ts';
import { identity } from '../../base/arrays.ts';
import { groupsByFirstRow, numberByFirstRow } from '../../base/labels.ts';
import { nonNegative, oneOf, readMaxIterations, readSeed } from '../../base/options.ts';
import { originOf } from '../../base/origin.ts';
import { createRandom, shuffle } from '../../base/random.ts';
import type {
  Centered,
  Clustering,
  Iterated,
  Metric,
  Origin,
  Points,
  StepListener,
} from '../../base/types.ts';
import { boxesHelp } from '../../exact/filter/arrange.ts';
import { metricOf } from '../../space/points.ts';
import { readSpace, type Space } from '../../space/space.ts';
import { readWeights, type Weights } from '../../space/weights.ts';
import { moveSpheres, type SphereSettings, type Spheres } from './move-spheres.ts';

export interface ForelStep {
  /** Spheres removed before this one. */
  sphere: number;
  center: Float64Array;
  radius: number;
  /** The remaining rows inside it, and their Σ weight·(R² - d²); in chords under the spherical metrics. */
  rows: Int32Array;
  objective: number;
}

/** The options that `forel` and `forelTree` share. */
export interface SphereOptions extends CallOptions {
  /** Each sphere starts on the first remaining row (the default), or on a random one. */
  start?: 'first' | 'random';
  /** The most moves of one sphere. */
  maxIterations?: number;
  metric?: Metric;
  weights?: ArrayLike<number>;
  seed?: number;
  onStep?: StepListener<ForelStep>;
}

export const SPHERE_OPTIONS = ['radius', 'start', 'maxIterations', 'metric', 'weights', 'seed', 'onStep'];

export interface ForelOptions extends SphereOptions {
  radius: number;
}

/** `iterations` counts the moves of all spheres. */
export interface SphereClusters extends Omit<Clustering, 'backend'>, Centered, Iterated {
  radius: number;
  /** The clusters in the order of their removal. */
  order: Int32Array;
}

export interface Forel extends SphereClusters, Clustering, Origin {}

/** Checks the shared options, and gives the settings for any radius. */
export function readSphereOptions(
  space: Space,
  weights: Weights | undefined,
  options: SphereOptions,
): (radius: number) => SphereSettings {
  const { onStep } = options;
  checkCallback('onStep', onStep);
  const maxIterations = readMaxIterations(options.maxIterations);
  const random = createRandom(readSeed(options.seed));
  const seeds = identity(space.size);
  if (oneOf('start', options.start, ['first', 'random']) === 'random') shuffle(seeds, random);
  const masses = weights?.masses;
  if (masses) {
    // A row of weight 0 must not change the others' clusters, so it starts a sphere only after them.
    const weightless = seeds.filter((row) => masses[row] === 0);
    seeds.set(seeds.filter((row) => masses[row] > 0));
    seeds.set(weightless, seeds.length - weightless.length);
  }
  return (radius) => {
    const onMarked = (sphere: number, center: Space, rows: Int32Array): unknown => {
      const { toChord } = space.geometry;
      let objective = 0;
      for (const row of rows) {
        const weight = weights ? weights.masses[row] * weights.unit : 1;
        if (weight > 0)
          objective += weight * (toChord(radius) ** 2 - toChord(space.length(row, 0, center)) ** 2);
      }
      return onStep?.({ sphere, center: center.toArray(), radius, rows, objective });
    };
    return { radius, masses, seeds, maxIterations, onMarked: onStep && onMarked };
  };
}

/**
 * The work that a GPU could take over. The host replays every move, so a GPU helps only where each move scans many
 * wide rows.
 */
export function sphereCost({ vectors: { size, width } }: Space): number {
  return boxesHelp(size, width) ? 0 : 200 * size * width;
}

export function sphereClusters(
  { spheres, centers, iterations, converged }: Spheres,
  radius: number,
): SphereClusters {
  const byFirstRow = groupsByFirstRow(spheres, centers.size);
  const order = new Int32Array(centers.size);
  for (let cluster = 0; cluster < order.length; cluster++) order[byFirstRow[cluster]] = cluster;
  return {
    ...numberByFirstRow(spheres, centers.size),
    centers: centers.pick(byFirstRow).toArray(),
    radius,
    order,
    iterations,
    converged,
  };
}

/**
 * FOREL: put a sphere on a remaining row, and move it to the centroid of the remaining rows inside it until
 * they stop changing. They form a cluster and leave. Each move raises Σ w·(R² - d²) over the rows inside.
 */
export async function forel(points: Points, options: ForelOptions): Promise<Forel> {
  checkOptions('forel', options, SPHERE_OPTIONS);
  const metric = metricOf(points, options);
  const space = readSpace(points, metric);
  const origin = originOf('forel', metric);
  const radius = nonNegative('radius', options.radius);
  const settings = readSphereOptions(space, readWeights(options.weights, space.size), options)(radius);
  return perform(options, costOf(SPHERES, sphereCost(space)), async (call) => ({
    ...origin,
    ...sphereClusters(await moveSpheres(space, settings, call), radius),
  }));
}
