import type { Metric, Points } from '../base/types.ts';
import { distances } from './distances.ts';

/** Sorts each row's lengths to the other rows, or to those of `to`, and keeps the first `count`. */
export function nearestNeighbors(
  points: Points,
  { count: given, ...options }: { count?: number; to?: Points; metric?: Metric } = {},
): { indices: Int32Array; lengths: Float64Array; count: number } {
  const { data, rows, columns } = distances(points, options);
  const count = given ?? Math.min(15, options.to ? columns : columns - 1);
  const lists = Array.from({ length: rows }, (_, row) =>
    Array.from(data.subarray(row * columns, (row + 1) * columns), (length, index) => ({ length, index }))
      .filter(({ index }) => options.to || index !== row)
      .sort((a, b) => a.length - b.length || a.index - b.index)
      .slice(0, count),
  ).flat();
  return {
    indices: Int32Array.from(lists, ({ index }) => index),
    lengths: Float64Array.from(lists, ({ length }) => length),
    count,
  };
}
