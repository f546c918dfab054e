import { invalid } from '../base/errors.ts';
import { createRandom } from '../base/random.ts';
import type { Centered, Clustering, Iterated, Origin, Points } from '../base/types.ts';
import { collapse, coreset, sampleSize, seedOnGrid, withWholeWeights } from './coreset.ts';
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
  tolerance?: number;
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
  const { rows, measure } = sample;
  const { initialLabels } = options;
  let given = options.init && readRows(options.init).map(measure.prepare);
  const k = checkK(options.k ?? given?.length ?? (initialLabels && countGroups(initialLabels)), rows.length);
  if (initialLabels) given = centersOfLabels(sample, Array.from(initialLabels), k, options);
  const random = createRandom(options.seed ?? 0);
  const fromStart = (restart: number): Fit =>
    given && restart === 0
      ? iterate(sample, given, options)
      : finish(sample, seedCenters(sample, k, random), options);
  const fit =
    !given && rows.length > 5000
      ? fitLarge(sample, k, random, { ...options, tolerance: options.tolerance ?? 1e-4 })
      : bestOf(
          sample,
          Array.from({ length: options.restarts ?? (given ? 1 : 10) }, (_, restart) => fromStart(restart)),
        );
  const inertia = inertiaOf(sample, fit);
  if (!Number.isFinite(inertia)) throw invalid('the inertia overflows');
  const { centers, labels, iterations, converged } = fit;
  return {
    ...sample.origin('kmeans'),
    ...clustering(labels, [...centers.keys()]),
    centers: Float64Array.from(centers.flat()),
    inertia,
    iterations,
    converged,
  };
}

function inertiaOf(
  { rows, weights, measure }: Sample,
  { centers, labels }: Pick<Fit, 'centers' | 'labels'>,
): number {
  return rows.reduce((sum, row, i) => sum + weights[i] * measure.square(row, centers[labels[i]]), 0);
}

function bestOf(sample: Sample, fits: Fit[]): Fit {
  return fits[indexOfLeast(fits.map((fit) => inertiaOf(sample, fit)))];
}

function finish(sample: Sample, start: number[][], options: KmeansOptions): Fit {
  return numberByFirstRow(sample, iterate(sample, start, options), options);
}

/**
 * k-means for many rows. If the distinct rows are over three times a coreset's size, the restarts run on a coreset, and
 * the best is finished on all rows.
 */
function fitLarge(sample: Sample, k: number, random: () => number, options: KmeansOptions): Fit {
  const { distinct, positions } = collapse(sample);
  const dimensions = sample.measure.toVector(sample.rows[0]).length;
  const size = sampleSize(k, dimensions);
  const restarts = options.restarts ?? Math.min(10, Math.ceil(2 ** 27 / (size * k * dimensions)));
  let starts: number[][][];
  if (distinct.rows.length > 3 * size) {
    const few = coreset(distinct, k, size, random);
    const fits = seedOnGrid(few, k, restarts, random).map((seeds) => iterate(few, seeds, options));
    starts = [bestOf(few, fits).centers];
  } else starts = seedOnGrid(withWholeWeights(distinct), k, restarts, random);
  const fit = bestOf(
    distinct,
    starts.map((start) => finish(distinct, start, options)),
  );
  return { ...fit, labels: positions.map((position) => fit.labels[position]) };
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

/**
 * Moves into each empty cluster the row farthest from its own centre, unless that row is at its centre or alone in its
 * cluster.
 */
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

/**
 * Runs Lloyd's or Jancey's iteration. Jancey's reflected steps give way to plain ones when the labels first repeat, or
 * after half the iterations (at least 50). A plain step with no empty cluster ends the run if Σ w·d²(old centre, new
 * centre) is at most `tolerance` times the new inertia.
 */
function iterate(sample: Sample, start: number[][], options: KmeansOptions, spent = 0): Fit {
  const { maxIterations = 300, tolerance = 0 } = options;
  let reflectUntil = options.update === 'jancey' && spent === 0 ? Math.max(50, maxIterations / 2) : 0;
  let centers = start;
  let labels = sample.assign(centers);
  let iterations = spent;
  let converged = false;
  for (; !converged && iterations < maxIterations; iterations++) {
    const whole = filledGroups(sample, labels).length === centers.length;
    const reflects = whole && iterations < reflectUntil;
    const old = centers;
    const before = refill(sample, labels, centers, options);
    const groups = filledGroups(sample, before);
    centers = centroids(sample, before).map((mean, g) =>
      reflects ? reflect(sample, centers[g], mean) : mean,
    );
    labels = sample.assign(centers);
    if (tolerance > 0 && whole && !reflects) {
      const gain = before.reduce(
        (sum, label, row) => sum + sample.weights[row] * sample.measure.square(old[label], centers[label]),
        0,
      );
      converged = gain <= tolerance * inertiaOf(sample, { centers, labels });
    }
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

/** Renumbers the clusters by first row. That can break a tie differently, in which case the iteration continues. */
function numberByFirstRow(sample: Sample, fit: Fit, options: KmeansOptions): Fit {
  const sorted = reorder(fit, groupsOf(fit.labels, 'by first row'));
  const stays = sample.assign(sorted.centers).every((label, row) => label === sorted.labels[row]);
  if (stays || !fit.converged) return sorted;
  return numberByFirstRow(sample, iterate(sample, sorted.centers, options, fit.iterations), options);
}
