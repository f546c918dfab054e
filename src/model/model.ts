/** A model: the part of a clustering that is needed to label new points, and the checks of its fields. */

import { equal } from '../base/arrays.ts';
import { invalid, show } from '../base/errors.ts';
import { countSizes } from '../base/labels.ts';
import { nonNegative, oneOf, wholeNumber } from '../base/options.ts';
import { originOf } from '../base/origin.ts';
import type { Metric, Origin } from '../base/types.ts';
import { offsetsOf } from '../methods/mixture/gaussians.ts';
import { readAnySpace } from '../space/any-space.ts';
import { isPlain } from '../space/geometry.ts';
import { readLabels } from '../space/labels.ts';
import { isList, readMatrix } from '../space/points.ts';
import { readGeometry } from '../space/space.ts';
import {
  type ColumnReading,
  type ColumnScale,
  type Recipe,
  readColumns,
  readList,
  readReadings,
  readScaling,
} from './recipe.ts';

/** How a new point gets its label. Coordinates are row-major, and scaled if the model has a scaling. */
export type Rule =
  | { rule: 'nearest-center'; centers: Float64Array }
  /** `factors` has, for each component, a number for each column, or a lower triangular matrix. */
  | { rule: 'mixture'; centers: Float64Array; proportions: Float64Array; factors: Float64Array }
  | {
      rule: 'first-sphere';
      /** The spheres' centres in order of removal. `labels` has the cluster of each. */
      spheres: Float64Array;
      labels: Int32Array;
      radius: number;
      /** The same centres in cluster order. Present only if each cluster is one sphere. */
      centers?: Float64Array;
    }
  /** Rows labelled -1 are not core rows. Without `points`, there is a label for each row of the run. */
  | { rule: 'nearest-core'; points?: Float64Array; labels: Int32Array; radius: number; centers?: undefined }
  /** A point takes its nearest row's label, or is noise if that row is farther than its cluster's reach. */
  | {
      rule: 'nearest-row';
      points?: Float64Array;
      labels: Int32Array;
      centers?: Float64Array;
      reaches?: Float64Array;
    };

interface Header extends Origin {
  /** The number of coordinates. Absent only when the model has no centres, rows, columns or scaling to give it. */
  dimensions?: number;
  columns?: string[];
  scaling?: ColumnScale[];
  readings?: ColumnReading[];
  /**
   * The metric, columns, scaling and readings, in the form that `prepare` takes. Present only if the model names its
   * columns.
   */
  recipe?: Recipe;
  /** Rows in each cluster of the run. */
  sizes: Int32Array;
}

export type Model = Header & Rule;

export type Fields = Record<string, unknown>;

export const RULES = ['nearest-center', 'mixture', 'first-sphere', 'nearest-core', 'nearest-row'] as const;

function readMetric(given: unknown, dimensions?: number): Metric {
  if (given === undefined) throw invalid('metric is missing');
  if (isPlain(given)) return given;
  const form = (given as Fields | null)?.quadratic;
  const width = dimensions ?? (isList(form) ? form.length : 2);
  readGeometry(given, width).normalize?.({ size: 0, width, values: new Float64Array() }, 'the model');
  return given as Metric;
}

function readHeader({
  method,
  metric,
  dimensions: given,
  columns,
  scaling,
  readings,
  sizes,
}: Fields): Header {
  if (typeof method !== 'string') throw invalid(`method must be a name, not ${show(method)}`);
  const width = (): number => wholeNumber('dimensions', given, 1);
  const dimensions = given === undefined ? undefined : width();
  const origin = originOf(method, readMetric(metric, dimensions));
  const lists = {
    columns: columns === undefined ? undefined : readColumns(readList('columns', columns), width()),
    scaling: scaling === undefined ? undefined : readScaling(readList('scaling', scaling), width()),
    readings: readings === undefined ? undefined : readReadings(readList('readings', readings), width()),
  };
  return {
    ...origin,
    dimensions,
    ...lists,
    recipe: lists.columns && { ...lists, columns: lists.columns, metric: origin.metric },
    sizes: readLabels('sizes', sizes, readList('sizes', sizes).length, 0, 2 ** 31),
  };
}

function readRule(fields: Fields, { metric, dimensions, sizes }: Header): Rule {
  const coordinates = (name: string, rows: number): Float64Array => {
    const given = readList(name, fields[name]);
    const data = readList(name, given, rows * wholeNumber('dimensions', dimensions, 1));
    return rows === 0 ? new Float64Array() : readMatrix(name, { data, dimensions }).values;
  };
  const rule = oneOf('rule', fields.rule ?? null, RULES);
  if (rule !== 'nearest-core' && rule !== 'nearest-row') {
    if (sizes.length === 0) throw invalid('sizes lists no cluster');
    if (isPlain(metric)) throw invalid(`the metric "${metric}" has no centres`);
  }
  if (rule === 'nearest-center') return { rule, centers: coordinates('centers', sizes.length) };
  if (rule === 'mixture') {
    const k = sizes.length;
    const centers = coordinates('centers', k);
    const width = centers.length / k;
    const full = readList('factors', fields.factors).length > centers.length;
    const factors = coordinates('factors', full ? k * width : k);
    const proportions = Float64Array.from(readList('proportions', fields.proportions, k), (share) =>
      nonNegative('proportions', share),
    );
    if (metric !== 'euclidean') throw invalid('the metric of a mixture must be "euclidean"');
    if (!offsetsOf(proportions, factors, width).every(Number.isFinite))
      throw invalid('proportions, and the diagonals of factors, must be above 0');
    return { rule, centers, proportions, factors };
  }

  const count = readList('labels', fields.labels).length;
  const labels = readLabels('labels', fields.labels, count, rule === 'first-sphere' ? 0 : -1, sizes.length);
  const counted = countSizes(labels, sizes.length);
  if (rule === 'nearest-row' ? count === 0 || !equal(counted, sizes) : counted.includes(0)) {
    throw invalid('labels do not agree with sizes');
  }
  if (rule === 'first-sphere') {
    const spheres = coordinates('spheres', count);
    const centers = count === sizes.length ? inClusterOrder(spheres, labels) : undefined;
    return { rule, spheres, labels, radius: nonNegative('radius', fields.radius), centers };
  }

  const points = fields.points === undefined ? undefined : coordinates('points', count);
  // Refuses a row that the metric cannot measure.
  if (points?.length) readAnySpace({ data: points, dimensions }, metric);
  if (rule === 'nearest-core') return { rule, points, labels, radius: nonNegative('radius', fields.radius) };
  const centers = fields.centers === undefined ? undefined : coordinates('centers', sizes.length);
  const given = fields.reaches === undefined ? undefined : readList('reaches', fields.reaches, sizes.length);
  const reaches = given && Float64Array.from(given, (reach) => nonNegative('reaches', reach));
  return { rule, points, labels, centers, reaches };
}

function inClusterOrder(spheres: Float64Array, labels: Int32Array): Float64Array {
  const width = spheres.length / labels.length;
  const centers = new Float64Array(spheres.length);
  for (const [at, label] of labels.entries())
    centers.set(spheres.subarray(at * width, (at + 1) * width), label * width);
  return centers;
}

/** Checks and copies a model's fields. An absent one is `undefined`, and arrays may be plain or typed. */
export function readModel(fields: Fields): Model {
  const header = readHeader(fields);
  return { ...header, ...readRule(fields, header) };
}
