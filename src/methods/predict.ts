import { nonNegative } from '../call/options.ts';
import { type CallOptions, checkOptions, perform, type Run } from '../call/run.ts';
import { NearestCenter } from '../centers/nearest-center.ts';
import { readLabels } from '../centers/start.ts';
import { invalid, show } from '../errors.ts';
import { Frame } from '../filter/frame.ts';
import { firstRowsWithin, nearestRows } from '../settle/nearest-rows.ts';
import { isList, readMatrix } from '../space/points.ts';
import { readSpace, type Space } from '../space/space.ts';
import { pick } from '../structures/arrays.ts';
import type { BackendName, Metric, Points } from '../types.ts';

interface SphereModel {
  centers: ArrayLike<number>;
  order: ArrayLike<number>;
  radius: number;
}

/** What `predict` reads of a result. Plain arrays, as from JSON, serve as well as typed ones. */
export interface Predictor extends Partial<SphereModel> {
  method?: string;
  metric?: Metric;
  labels?: ArrayLike<number>;
  sizes: ArrayLike<number>;
  core?: ArrayLike<number>;
  spheres?: SphereModel & { labels: ArrayLike<number> };
}

export interface PredictOptions extends CallOptions {
  /** The rows that a method without centres ran on. */
  points?: Points;
}

export interface Prediction {
  labels: Int32Array;
  backend: BackendName;
}

/** The rows that new points are compared with, and how that gives their labels. */
interface Rule {
  targets: Space;
  label(run: Run): Promise<Int32Array>;
}

/** Each found row's label, and -1 where none was found. */
function labelsOf(found: Int32Array, labels: Int32Array): Int32Array {
  return found.map((row) => (row < 0 ? -1 : labels[row]));
}

/** Centres are not normalised again: that could move them by a rounding, and a row on a border with them. */
function readCenters(data: unknown, count: number, queries: Space): Space {
  if (!isList(data) || data.length % count !== 0) throw invalid(`the result does not have ${count} centres`);
  const { width, values } = readMatrix('centers', { data, dimensions: data.length / count });
  if (width !== queries.rows.width) {
    throw invalid(`the new points have ${queries.rows.width} columns, but the centres have ${width}`);
  }
  return queries.with(values);
}

function nearestCenter({ centers, sizes }: Predictor, queries: Space): Rule {
  const targets = readCenters(centers, sizes.length, queries);
  return {
    targets,
    async label(run) {
      const nearest = new NearestCenter(queries, new Frame(queries, targets), targets.size, run);
      return (await nearest.assign(targets, run.pace)).labels;
    },
  };
}

function firstSphere(
  { centers, order: given, radius }: Partial<SphereModel>,
  queries: Space,
  clusters?: Int32Array,
): Rule {
  const count = given?.length ?? 0;
  const order = readLabels('order', given, count, 0, count);
  const targets = readCenters(centers, count, queries).pick(order);
  const reach = nonNegative('radius', radius);
  const labels = clusters ? pick(clusters, order) : order;
  return {
    targets,
    label: async (run) => labelsOf(await firstRowsWithin(targets, queries, reach, run), labels),
  };
}

function throughSpheres({ labels, sizes, spheres }: Predictor, queries: Space): Rule {
  const rows = labels?.length ?? 0;
  const clusters = new Int32Array(spheres?.order?.length ?? 0);
  const ofRow = readLabels('labels', labels, rows, 0, sizes.length);
  for (const [row, sphere] of readLabels(
    'spheres.labels',
    spheres?.labels,
    rows,
    0,
    clusters.length,
  ).entries()) {
    clusters[sphere] = ofRow[row];
  }
  return firstSphere(spheres ?? {}, queries, clusters);
}

/** The rows that a method without centres ran on, and their labels. */
function readRun(result: Predictor, queries: Space, points: unknown): { rows: Space; labels: Int32Array } {
  if (points === undefined) {
    throw invalid(
      `${result.method ?? 'this result'} has no centres, so predict needs { points }, the rows it ran on`,
    );
  }
  const rows = queries.read('points', points);
  return { rows, labels: readLabels('labels', result.labels, rows.size, -1, result.sizes.length) };
}

function nearestCore(result: Predictor, queries: Space, points: unknown): Rule {
  const { rows, labels } = readRun(result, queries, points);
  const core = readLabels('core', result.core, result.core?.length ?? 0, 0, rows.size);
  const radius = nonNegative('radius', result.radius);
  const targets = rows.pick(core);
  return {
    targets,
    label: async (run) => labelsOf(await nearestRows(targets, queries, radius, run), pick(labels, core)),
  };
}

function nearestRow(result: Predictor, queries: Space, points: unknown): Rule {
  const { rows: targets, labels } = readRun(result, queries, points);
  return {
    targets,
    label: async (run) => labelsOf(await nearestRows(targets, queries, Infinity, run), labels),
  };
}

function ruleOf(result: Predictor, queries: Space, points: unknown): Rule {
  if (result.method === 'forel') return firstSphere(result, queries);
  if (result.method === 'dbscan') return nearestCore(result, queries, points);
  if (result.centers) return nearestCenter(result, queries);
  if (result.spheres && points === undefined) return throughSpheres(result, queries);
  return nearestRow(result, queries, points);
}

/**
 * Labels new points from a result, under its metric.
 * - With centres: the nearest centre.
 * - `forel`, and `forelTree` without `points`: the first sphere, in order of removal, that holds the point, else -1.
 * - `dbscan`: the cluster of the nearest core row of `points` within the radius, else -1.
 * - Otherwise: the label of the nearest of `points`.
 */
export async function predict(
  result: Predictor,
  newPoints: Points,
  options: PredictOptions = {},
): Promise<Prediction> {
  checkOptions('predict', options, ['points']);
  if (!isList(result?.sizes)) throw invalid(`predict takes the result of a clustering, not ${show(result)}`);
  const queries = readSpace(newPoints, result.metric, 'newPoints');
  const { targets, label } = ruleOf(result, queries, options.points);
  return perform(options, targets.size * queries.vectors.values.length, async (run) => ({
    labels: await label(run),
  }));
}
