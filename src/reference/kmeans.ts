import { invalid } from '../errors.ts';
import { createRandom } from '../structures/random.ts';
import type { Centered, Clustering, Iterated, Origin, Points } from '../types.ts';
import { clustering, groupsOf, indexOfLeast } from './labels.ts';
import { readRows } from './rows.ts';
import { partsOf, Sample, type SampleOptions } from './sample.ts';
import { checkK, countGroups, seedCenters } from './start.ts';

export interface KmeansOptions extends SampleOptions {
  k?: number;
  init?: Points;
  initialLabels?: ArrayLike<number>;
  restarts?: number;
  update?: 'lloyd' | 'jancey';
  emptyClusters?: 'reseed' | 'drop';
  maxIterations?: number;
  seed?: number;
}

export interface Kmeans extends Clustering, Centered, Iterated, Origin {
  inertia: number;
}

interface Fit extends Iterated {
  centers: number[][];
  labels: number[];
}

/**
 * Assigns each row to its nearest centre and moves each centre to its rows' weighted mean, until no label
 * changes. Of the restarts, the first of least Σ w·d²(x, centre) is kept.
 */
export function kmeans(points: Points, options: KmeansOptions): Kmeans {
  const sample = new Sample(points, options);
  const { rows, weights, measure } = sample;
  const { initialLabels } = options;
  let given = options.init && readRows(options.init).map(measure.prepare);
  const k = checkK(options.k ?? given?.length ?? (initialLabels && countGroups(initialLabels)), rows.length);
  if (initialLabels) given = centersOfLabels(sample, Array.from(initialLabels), k, options);
  const random = createRandom(options.seed ?? 0);
  const fits = Array.from({ length: options.restarts ?? (given ? 1 : 10) }, (_, restart) =>
    given && restart === 0
      ? iterate(sample, given, options)
      : numberByFirstRow(sample, iterate(sample, seedCenters(sample, k, random), options), options),
  );
  const inertias = fits.map(({ centers, labels }) =>
    rows.reduce((sum, row, i) => sum + weights[i] * measure.square(row, centers[labels[i]]), 0),
  );
  const best = indexOfLeast(inertias);
  if (!Number.isFinite(inertias[best])) throw invalid('the inertia overflows');
  const { centers, labels, iterations, converged } = fits[best];
  return {
    ...sample.origin('kmeans'),
    ...clustering(labels, [...centers.keys()]),
    centers: Float64Array.from(centers.flat()),
    inertia: inertias[best],
    iterations,
    converged,
  };
}

function filledGroups(sample: Sample, labels: number[]): number[] {
  return groupsOf(labels, 'rising').filter((group) => sample.members(labels, group).length > 0);
}

function centroids(sample: Sample, labels: number[]): number[][] {
  return partsOf(sample, labels).map((members) => sample.centroid(members));
}

function centersOfLabels(sample: Sample, labels: number[], k: number, options: KmeansOptions): number[][] {
  const centers: number[][] = new Array(k);
  for (const group of filledGroups(sample, labels))
    centers[group] = sample.centroid(sample.members(labels, group));
  return centroids(sample, refill(sample, labels, centers, options));
}

/** Gives each empty cluster the row farthest from its centre, unless that row is on it or alone. */
function refill(sample: Sample, given: number[], centers: number[][], options: KmeansOptions): number[] {
  if (options.emptyClusters === 'drop') return given;
  const { rows, weights, measure } = sample;
  const labels = [...given];
  for (const group of centers.keys()) {
    if (sample.members(labels, group).length > 0) continue;
    const sizes = Array.from(centers.keys(), (other) => sample.members(labels, other).length);
    const squares = rows.map((row, i) =>
      weights[i] > 0 && sizes[labels[i]] > 1 ? measure.square(row, centers[labels[i]]) : 0,
    );
    const farthest = indexOfLeast(squares.map((square) => -square));
    if (squares[farthest] > 0) labels[farthest] = group;
  }
  return labels;
}

/** Jancey's step, 2·centroid - centre. */
function reflect({ measure }: Sample, center: number[], centroid: number[]): number[] {
  const from = measure.toVector(center);
  return measure.toRow(measure.toVector(centroid).map((x, c) => x + (x - from[c]))) ?? centroid;
}

/** Reflected steps end when the labels first repeat, or after half the iterations and at least 50. */
function iterate(sample: Sample, start: number[][], options: KmeansOptions, spent = 0): Fit {
  const { maxIterations = 300 } = options;
  let reflectUntil = options.update === 'jancey' && spent === 0 ? Math.max(50, maxIterations / 2) : 0;
  let centers = start;
  let labels = sample.assign(centers);
  let iterations = spent;
  let converged = false;
  for (; !converged && iterations < maxIterations; iterations++) {
    const reflects = iterations < reflectUntil && filledGroups(sample, labels).length === centers.length;
    const before = refill(sample, labels, centers, options);
    const groups = filledGroups(sample, before);
    centers = centroids(sample, before).map((mean, g) =>
      reflects ? reflect(sample, centers[g], mean) : mean,
    );
    labels = sample.assign(centers);
    // A weightless row of a dropped cluster counts as being in the first.
    if (labels.some((label, row) => label !== Math.max(0, groups.indexOf(before[row])))) continue;
    converged = !reflects;
    reflectUntil = 0;
  }
  return reorder({ centers, labels, iterations, converged }, groupsOf(labels, 'rising'));
}

function reorder(fit: Fit, groups: number[]): Fit {
  const centers = groups.map((group) => fit.centers[group]);
  return { ...fit, centers, labels: fit.labels.map((label) => groups.indexOf(label)) };
}

/** New numbers can turn a tie the other way, and then the run goes on. */
function numberByFirstRow(sample: Sample, fit: Fit, options: KmeansOptions): Fit {
  const sorted = reorder(fit, groupsOf(fit.labels, 'by first row'));
  const stays = sample.assign(sorted.centers).every((label, row) => label === sorted.labels[row]);
  if (stays || !fit.converged) return sorted;
  return numberByFirstRow(sample, iterate(sample, sorted.centers, options, fit.iterations), options);
}
