import { invalid } from '../errors.ts';
import type { Metric, Points } from '../types.ts';
import { nearestWithin } from './dbscan.ts';
import { indexOfLeast } from './labels.ts';
import type { Measure } from './metrics.ts';
import { readRows } from './rows.ts';
import { Sample } from './sample.ts';

interface Spheres {
  labels: ArrayLike<number>;
  centers: ArrayLike<number>;
  order: ArrayLike<number>;
  radius: number;
}

export interface Predictor extends Partial<Spheres> {
  method?: string;
  metric?: Metric;
  labels: ArrayLike<number>;
  spheres?: Spheres;
  core?: ArrayLike<number>;
}

/**
 * Labels new points. With centres: the nearest. `forel`, and `forelTree` without `points`: the first sphere, in
 * order of removal, that holds the point, else -1. `dbscan`: the nearest core row within the radius, else -1.
 * Otherwise: the label of the nearest of `points`.
 */
export function predict(
  result: Predictor,
  newPoints: Points,
  options: { points?: Points } = {},
): { labels: Int32Array; backend: 'cpu' } {
  const labels = label(result, new Sample(newPoints, { metric: result.metric }), options.points);
  return { labels: Int32Array.from(labels), backend: 'cpu' };
}

function label(result: Predictor, queries: Sample, points?: Points): number[] {
  const { rows, measure } = queries;
  const { labels, centers, spheres } = result;
  if (result.method === 'forel') return firstSpheres(result as Spheres, rows, measure);
  if (centers) return queries.assign(readRows({ data: centers, dimensions: rows[0].length }));
  if (points) {
    const targets = readRows(points).map(measure.prepare);
    if (result.method === 'dbscan') {
      const core = Array.from(result.core ?? []);
      const lengthsFrom = (row: number[]): number[] => core.map((c) => measure.length(row, targets[c]));
      return rows.map((row) => labels[core[nearestWithin(lengthsFrom(row), result.radius ?? 0)]] ?? -1);
    }
    return rows.map((row) => labels[indexOfLeast(targets.map((target) => measure.length(row, target)))]);
  }
  if (!spheres) throw invalid('a result without centres needs { points }, the rows it ran on');
  const sphereOfRow = Array.from(spheres.labels);
  return firstSpheres(spheres, rows, measure).map((s) => (s < 0 ? -1 : labels[sphereOfRow.indexOf(s)]));
}

function firstSpheres(
  { centers: data, order, radius }: Spheres,
  rows: number[][],
  measure: Measure,
): number[] {
  const centers = readRows({ data, dimensions: rows[0].length });
  return rows.map((row) => Array.from(order).find((s) => measure.length(row, centers[s]) <= radius) ?? -1);
}
