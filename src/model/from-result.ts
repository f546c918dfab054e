/** Turns a method's result into a model, by choosing the rule that labels new points. */

import { pick, where } from '../base/arrays.ts';
import { invalid, show } from '../base/errors.ts';
import type { Metric, Points } from '../base/types.ts';
import { readLabels } from '../space/labels.ts';
import { isList, type Matrix, readMatrix } from '../space/points.ts';
import { type Fields, type Model, readModel } from './model.ts';
import { type ColumnScale, type Recipe, readRecipe } from './recipe.ts';

interface Spheres {
  centers: ArrayLike<number>;
  order: ArrayLike<number>;
  radius: number;
}

/** The fields of a result that are used. Arrays may be typed, or plain as from JSON. */
export interface Predictor extends Partial<Spheres> {
  method?: string;
  metric?: Metric;
  labels?: ArrayLike<number>;
  sizes: ArrayLike<number>;
  byRows?: boolean;
  core?: ArrayLike<number>;
  reaches?: ArrayLike<number>;
  proportions?: ArrayLike<number>;
  factors?: ArrayLike<number>;
  spheres?: Spheres & { labels: ArrayLike<number> };
}

export interface ModelExtras {
  /** The rows that the method ran on. They are kept only where its rule needs them. */
  points?: Points;
  /** Label by the nearest of `points`, even if the result has centres. */
  byRows?: boolean;
  /** The name of each coordinate. */
  columns?: readonly string[];
  /** How the rows were scaled before the run. `predict` does the same to new points. */
  scaling?: readonly ColumnScale[];
  /** What `prepare` gave, in place of `columns` and `scaling`. */
  recipe?: Recipe;
}

function readCenters(data: unknown, count: number): Matrix<Float64Array> {
  if (!isList(data) || data.length % count !== 0) throw invalid(`the result does not have ${count} centres`);
  return readMatrix('centers', { data, dimensions: data.length / count });
}

function byCenters({ centers, sizes }: Predictor): Fields {
  const { width, values } = readCenters(centers, sizes.length);
  return { rule: 'nearest-center', dimensions: width, centers: values };
}

function bySpheres({ centers, order: given, radius }: Partial<Spheres>, clusters?: Int32Array): Fields {
  const count = given?.length ?? 0;
  const order = readLabels('order', given, count, 0, count);
  const { width, values } = readCenters(centers, count);
  const labels = clusters ? pick(clusters, order) : order;
  return { rule: 'first-sphere', dimensions: width, spheres: pick(values, order, width), labels, radius };
}

function throughSpheres({ labels, sizes, spheres }: Predictor): Fields {
  const rows = labels?.length ?? 0;
  const clusters = new Int32Array(spheres?.order?.length ?? 0);
  const ofRow = readLabels('labels', labels, rows, 0, sizes.length);
  const sphereOfRow = readLabels('spheres.labels', spheres?.labels, rows, 0, clusters.length);
  for (const [row, sphere] of sphereOfRow.entries()) clusters[sphere] = ofRow[row];
  return bySpheres(spheres ?? {}, clusters);
}

function byCoreRows({ labels: given, sizes, core: listed, radius }: Predictor): Fields {
  const all = readLabels('labels', given, given?.length ?? 0, -1, sizes.length);
  const labels = new Int32Array(all.length).fill(-1);
  for (const row of readLabels('core', listed, listed?.length ?? 0, 0, all.length)) labels[row] = all[row];
  return { rule: 'nearest-core', labels, radius };
}

function ruleOf(result: Predictor, { points, byRows }: ModelExtras): Fields {
  if (!byRows && !result.byRows) {
    if (result.method === 'forel') return bySpheres(result);
    if (result.method === 'dbscan') return byCoreRows(result);
    const { proportions, factors } = result;
    if (factors) return { ...byCenters(result), rule: 'mixture', proportions, factors };
    if (result.centers) return byCenters(result);
    if (result.spheres && points === undefined) return throughSpheres(result);
  }
  return {
    ...(result.centers && byCenters(result)),
    rule: 'nearest-row',
    labels: result.labels,
    reaches: result.reaches,
  };
}

/** Adds the clustered rows to a model whose rule needs them and lacks them. For DBSCAN only the core rows are kept. */
function withRows(fields: Fields, points: unknown): Fields {
  const core = fields.rule === 'nearest-core';
  if (points === undefined || fields.points || !(core || fields.rule === 'nearest-row')) return fields;
  const { size, width, values } = readMatrix('points', points);
  const labels = readLabels('labels', fields.labels, size, -1, (fields.sizes as Int32Array).length);
  if ((fields.dimensions ?? width) !== width) {
    throw invalid(`points has ${width} columns, where ${fields.dimensions} are needed`);
  }
  if (!core) return { ...fields, dimensions: width, points: values };
  const kept = where(size, (row) => labels[row] >= 0);
  return { ...fields, dimensions: width, points: pick(values, kept, width), labels: pick(labels, kept) };
}

/** The model of a result, or a checked copy of a model. `caller` is the function to name in a message. */
export function modelOf(caller: string, source: Predictor | Model, extras: ModelExtras): Model {
  if (!isList(source?.sizes))
    throw invalid(`${caller} takes the result of a clustering, not ${show(source)}`);
  const { method = 'unknown', metric = 'euclidean', sizes } = source;
  if ('rule' in source && extras.byRows) throw invalid('byRows needs a result, not a model');
  const rule = 'rule' in source ? { ...source } : { method, metric, sizes, ...ruleOf(source, extras) };
  const fields = withRows(rule, extras.points);
  if (extras.recipe !== undefined && (extras.columns ?? extras.scaling)) {
    throw invalid('a recipe has its own columns and scaling');
  }
  const given: object = extras.recipe === undefined ? extras : readRecipe(extras.recipe);
  const { columns = fields.columns, scaling = fields.scaling, readings = fields.readings } = given as Fields;
  const dimensions = fields.dimensions ?? [columns, scaling].find(isList)?.length;
  return readModel({ ...fields, dimensions, columns, scaling, readings });
}
