import { invalid, show } from '../base/errors.ts';
import type { Metric, Points } from '../base/types.ts';

/** Points in either form as plain rows of finite numbers. */
export function readRows(points: Points): number[][] {
  const rows = 'dimensions' in points ? splitRows(points.data, points.dimensions) : Array.from(points, copy);
  if (rows.length === 0) throw invalid('points has 0 rows');
  rows.forEach((row, i) => {
    for (let c = 0; c < Math.max(row.length, rows[0].length, 1); c++) {
      if (c >= rows[0].length || !Number.isFinite(row[c])) {
        throw invalid(`row ${i}, column ${c} is ${show(row[c])}; rows need equally many finite numbers`);
      }
    }
  });
  return rows;
}

function copy(row: ArrayLike<number>): number[] {
  return Array.from(row);
}

function splitRows(data: ArrayLike<number>, dimensions: number): number[][] {
  if (!Number.isInteger(dimensions) || dimensions < 1) {
    throw invalid(`dimensions must be a whole number of at least 1, not ${show(dimensions)}`);
  }
  return Array.from({ length: Math.ceil(data.length / dimensions) }, (_, i) =>
    Array.from({ length: dimensions }, (_, c) => data[i * dimensions + c]),
  );
}

/** The metric that was asked for, or else the one that the points carry. */
export function metricOf(points: object | undefined, metric?: Metric): Metric | undefined {
  return metric ?? (points as { metric?: Metric } | undefined)?.metric;
}
