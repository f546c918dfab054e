/** What ISODATA and MacQueen's method share: their start, their default thresholds and the merging of centres. */
import { createRandom } from '../base/random.ts';
import type { Centered, Clustering, Points } from '../base/types.ts';
import { kmeans } from './kmeans.ts';
import { clustering, groupsOf, indexOfLeast } from './labels.ts';
import { readRows } from './rows.ts';
import { Sample, type SampleOptions, scatterOf, weighted } from './sample.ts';
import { seedCenters } from './start.ts';

export interface AdaptiveOptions extends SampleOptions {
  k?: number;
  init?: Points;
  mergeDistance?: number;
  maxIterations?: number;
  seed?: number;
}

/**
 * The starting centres: `init`, or else the one of five greedy k-means++ draws whose clusters have the least scatter.
 */
export function startOf(sample: Sample, k: number, { init, seed = 0 }: AdaptiveOptions): number[][] {
  if (init) return readRows(init);
  const random = createRandom(seed);
  const draws = Array.from({ length: 5 }, () => seedCenters(sample, k, random));
  return draws[indexOfLeast(draws.map((centers) => scatterOf(sample, sample.assign(centers))))];
}

/**
 * The axis along which a cluster is widest, with its standard deviation in coordinates and as a length under the
 * metric.
 */
export function widestAxis(
  sample: Sample,
  members: number[],
  center: number[],
): { axis: number; deviation: number; length: number } {
  const axes = center.map((middle, axis) => {
    const deviation = Math.sqrt(
      weighted(sample, members, (row) => (row[axis] - middle) ** 2) / weighted(sample, members),
    );
    const step = center.map((_, c) => (c === axis ? deviation : 0));
    return {
      axis,
      deviation,
      length: sample.measure.length(
        step,
        step.map(() => 0),
      ),
    };
  });
  return axes[indexOfLeast(axes.map(({ length }) => -length))];
}

/** The default thresholds, from the clusters after two k-means iterations from `start`. */
export function defaultThresholds(
  sample: Sample,
  start: number[][],
): {
  mergeDistance: number;
  runningMergeDistance: number;
  newClusterDistance: number;
  splitDeviation: number;
} {
  const { rows, weights, metric, measure } = sample;
  const width = rows[0].length;
  const fit = kmeans(rows, { init: start, weights, metric, maxIterations: 2 });
  const clusters = readRows({ data: fit.centers, dimensions: width }).map((center, group) => {
    const members = sample.members([...fit.labels], group);
    const reach = members.reduce((most, row) => Math.max(most, measure.length(rows[row], center)), 0);
    return { reach, mass: weighted(sample, members), widest: widestAxis(sample, members, center).length };
  });
  const total = weights.reduce((sum, weight) => sum + weight);
  const massUpTo = (limit: number): number =>
    clusters.reduce((sum, { mass, widest }) => (widest <= limit ? sum + mass : sum), 0);
  const upperHalf = clusters.map(({ widest }) => widest).filter((widest) => massUpTo(widest) >= total / 2);
  const mergeDistance = 2 * Math.sqrt(fit.inertia / total / width);
  const crowded =
    closePairs(sample, readRows({ data: fit.centers, dimensions: width }), mergeDistance).length > 0;
  return {
    mergeDistance,
    runningMergeDistance: crowded ? mergeDistance : mergeDistance / 4,
    newClusterDistance: 3 * Math.max(...clusters.map(({ reach }) => reach)),
    splitDeviation: 3 * Math.min(...upperHalf),
  };
}

/** The pairs of centres under `limit` apart, closest first, and the lowest first on a tie. */
export function closePairs(
  { measure }: Sample,
  centers: number[][],
  limit: number,
): { a: number; b: number }[] {
  return centers
    .flatMap((one, a) => centers.map((other, b) => ({ a, b, length: measure.length(one, other) })))
    .filter(({ a, b, length }) => a < b && length < limit)
    .sort((one, other) => one.length - other.length);
}

/** The weighted mean of a few points, from offsets to the first. */
export function meanOf(points: number[][], weights: number[]): number[] {
  return new Sample(points, { weights }).centroid([...points.keys()]);
}

/** Assigns every row to its nearest centre, and drops centres that get no rows. */
export function assignAll(sample: Sample, centers: number[][], keepOrder: boolean): Clustering & Centered {
  const labels = sample.assign(centers);
  const groups = groupsOf(labels, keepOrder ? 'rising' : 'by first row');
  return {
    ...clustering(labels, groups),
    centers: Float64Array.from(groups.flatMap((group) => centers[group])),
  };
}
