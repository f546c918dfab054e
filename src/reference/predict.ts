import { invalid } from '../base/errors.ts';
import type { Metric, Points } from '../base/types.ts';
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
  reaches?: ArrayLike<number>;
}

/**
 * Labels new points. With centres: the nearest. `forel`, and `forelTree` without `points`: the first sphere, in
 * order of removal, that holds the point, else -1. `dbscan`: the nearest core row within the radius, else -1.
 * Otherwise: the label of the nearest of `points`, or -1 beyond that cluster's reach.
 */
export function predict(
  result: Predictor,
  newPoints: Points,
  options: { points?: Points } = {},
): { labels: Int32Array; lengths: Float64Array; backend: 'cpu' } {
  const found = label(result, new Sample(newPoints, { metric: result.metric }), options.points);
  return {
    labels: Int32Array.from(found, ([label]) => label),
    lengths: Float64Array.from(found, ([, length]) => length),
    backend: 'cpu',
  };
}

type Found = [label: number, length: number];

function label(result: Predictor, queries: Sample, points?: Points): Found[] {
  const { rows, measure } = queries;
  const { labels, centers, spheres } = result;
  if (result.method === 'forel') return firstSpheres(result as Spheres, rows, measure);
  if (centers) {
    const targets = readRows({ data: centers, dimensions: rows[0].length });
    return queries.assign(targets).map((center, i) => [center, measure.length(rows[i], targets[center])]);
  }
  if (points) {
    const targets = readRows(points).map(measure.prepare);
    const eligible = result.method === 'dbscan' ? Array.from(result.core ?? []) : [...targets.keys()];
    return rows.map((row) => {
      const lengths = eligible.map((target) => measure.length(row, targets[target]));
      const nearest = indexOfLeast(lengths);
      const [label = -1, length = Infinity] = [labels[eligible[nearest]], lengths[nearest]];
      const reach = result.method === 'dbscan' ? result.radius : result.reaches?.[label];
      return [length <= (reach ?? Infinity) ? label : -1, length];
    });
  }
  if (!spheres) throw invalid('a result without centres needs { points }, the rows it ran on');
  const sphereOfRow = Array.from(spheres.labels);
  return firstSpheres(spheres, rows, measure).map(([s, length]) => [
    s < 0 ? -1 : labels[sphereOfRow.indexOf(s)],
    length,
  ]);
}

function firstSpheres(
  { centers: data, order, radius }: Spheres,
  rows: number[][],
  measure: Measure,
): Found[] {
  const centers = readRows({ data, dimensions: rows[0].length });
  return rows.map((row) => {
    const lengths = centers.map((center) => measure.length(row, center));
    const sphere = Array.from(order).find((s) => lengths[s] <= radius) ?? -1;
    return [sphere, lengths[sphere < 0 ? indexOfLeast(lengths) : sphere]];
  });
}
