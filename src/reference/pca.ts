import { invalid, show } from '../base/errors.ts';
import type { Points } from '../base/types.ts';
import { indexOfLeast } from './labels.ts';
import { metricOf, readRows } from './rows.ts';

export interface Pca {
  data: Float64Array;
  dimensions: number;
  components: Float64Array;
  variances: Float64Array;
  mean: Float64Array;
  backend: 'cpu';
}

const dot = (a: number[], b: number[]): number => a.reduce((sum, x, c) => sum + x * b[c], 0);

/** Jacobi's method: plane rotations make the symmetric matrix diagonal, in place. Gives its eigenvectors, as rows. */
function diagonalize(matrix: number[][]): number[][] {
  const vectors = matrix.map((row, r) => row.map((_, c) => Number(r === c)));
  for (let sweep = 0, rotated = true; rotated && sweep < 100; sweep++) {
    rotated = false;
    for (let p = 0; p < matrix.length; p++) {
      for (let q = 0; q < p; q++) {
        const scale = Math.sqrt(Math.abs(matrix[p][p])) * Math.sqrt(Math.abs(matrix[q][q]));
        if (Math.abs(matrix[p][q]) <= Number.EPSILON * scale) continue;
        rotated = true;
        const angle = Math.atan((2 * matrix[p][q]) / (matrix[p][p] - matrix[q][q])) / 2;
        const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
        const turn = (x: number, y: number): number[] => [cos * x + sin * y, cos * y - sin * x];
        for (const row of matrix) [row[p], row[q]] = turn(row[p], row[q]);
        for (const rows of [matrix, vectors])
          for (const c of rows.keys()) [rows[p][c], rows[q][c]] = turn(rows[p][c], rows[q][c]);
        matrix[p][q] = matrix[q][p] = 0;
      }
    }
  }
  return vectors;
}

/**
 * The eigenvectors v of Σ (x - mean)(x - mean)' / (n - 1) with the greatest eigenvalues, each with its greatest entry
 * positive, and each row's (x - mean)·v. The metric is Euclidean.
 */
export function pca(points: Points, options: { dimensions?: number; metric?: 'euclidean' } = {}): Pca {
  const rows = readRows(points);
  const width = rows[0].length;
  const { dimensions = Math.min(2, width) } = options;
  const metric = metricOf(points, options.metric) ?? 'euclidean';
  if (metric !== 'euclidean') throw invalid(`the reference's pca is Euclidean only, not ${show(metric)}`);
  if (!Number.isInteger(dimensions) || dimensions < 1 || dimensions > width)
    throw invalid(`dimensions must be from 1 to ${width}, not ${show(dimensions)}`);
  const mean = rows[0].map(
    (first, c) => first + rows.reduce((sum, row) => sum + (row[c] - first), 0) / rows.length,
  );
  const centered = rows.map((row) => row.map((x, c) => x - mean[c]));
  const columns = mean.map((_, c) => centered.map((row) => row[c]));
  const matrix = columns.map((a) => columns.map((b) => dot(a, b) / Math.max(1, rows.length - 1)));
  const vectors = diagonalize(matrix);
  const leading = [...mean.keys()].sort((a, b) => matrix[b][b] - matrix[a][a]).slice(0, dimensions);
  const axes = leading.map((i) => {
    const greatest = vectors[i][indexOfLeast(vectors[i].map((x) => -Math.abs(x)))];
    return vectors[i].map((x) => x * Math.sign(greatest));
  });
  return {
    data: Float64Array.from(centered.flatMap((row) => axes.map((axis) => dot(row, axis)))),
    dimensions,
    components: Float64Array.from(axes.flat()),
    variances: Float64Array.from(leading, (i) => Math.max(0, matrix[i][i])),
    mean: Float64Array.from(mean),
    backend: 'cpu',
  };
}
