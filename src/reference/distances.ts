import { invalid } from '../base/errors.ts';
import type { Condensed, Metric, Points } from '../base/types.ts';
import { measureOf } from './metrics.ts';
import { metricOf, readRows } from './rows.ts';

export interface DistanceMatrix {
  /** Row-major. */
  data: Float64Array;
  rows: number;
  columns: number;
}

/** The length from every row of `points` to every row of `to`, which defaults to `points`. */
export function distances(points: Points, options: { to?: Points; metric?: Metric } = {}): DistanceMatrix {
  const { prepare, length } = measureOf(metricOf(points, options.metric) ?? metricOf(options.to));
  const sources = readRows(points).map(prepare);
  const targets = options.to ? readRows(options.to).map(prepare) : sources;
  if (targets[0].length !== sources[0].length) {
    throw invalid(`to has ${targets[0].length} columns, but points has ${sources[0].length}`);
  }
  const rows = sources.length;
  const columns = targets.length;
  const data = new Float64Array(rows * columns);
  for (let i = 0; i < rows; i++) {
    for (let j = 0; j < columns; j++) data[i * columns + j] = length(sources[i], targets[j]);
  }
  return { data, rows, columns };
}

/** All lengths among points, or those of a condensed matrix, as rows. */
export function matrixOf(input: Points | Condensed, metric?: Metric): number[][] {
  if (!('condensed' in input)) {
    const { prepare, length } = measureOf(metricOf(input, metric));
    const rows = readRows(input).map(prepare);
    return rows.map((a) => rows.map((b) => length(a, b)));
  }
  const matrix = Array.from({ length: input.size }, () => new Array<number>(input.size).fill(0));
  for (let i = 0, at = 0; i < input.size; i++) {
    for (let j = i + 1; j < input.size; j++) matrix[i][j] = matrix[j][i] = input.condensed[at++];
  }
  return matrix;
}
