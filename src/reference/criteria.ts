/** The criteria that `transfer` minimises, each computed from its definition. */
import { invalid } from '../base/errors.ts';
import { partsOf, type Sample, scatterOf, weighted } from './sample.ts';

export interface CriterionOptions {
  criterion?: 'scatter' | 'determinant' | 'trace' | 'concentration';
  alpha?: number;
  beta?: number;
  r?: number;
  s?: number;
}

/** Σ w·(x - c)(x - c)' over the clusters. */
export function scatterMatrix(sample: Sample, parts: number[][]): number[][] {
  const sum = sample.rows[0].map(() => sample.rows[0].map(() => 0));
  for (const members of parts) {
    const center = sample.centroid(members);
    for (const row of members) {
      const gap = sample.rows[row].map((x, c) => x - center[c]);
      for (let i = 0; i < gap.length; i++) {
        for (let j = 0; j < gap.length; j++) sum[i][j] += sample.weights[row] * gap[i] * gap[j];
      }
    }
  }
  return sum;
}

/** Lower triangular L with LL' = matrix, unless the matrix is singular. */
export function cholesky(matrix: readonly ArrayLike<number>[]): number[][] | undefined {
  const lower: number[][] = matrix.map(() => []);
  for (const [i, line] of lower.entries()) {
    for (let j = 0; j <= i; j++) {
      const rest = line.reduce((left, x, c) => left - x * lower[j][c], matrix[i][j]);
      if (j === i && !(rest > 1e-14 * matrix[i][i])) return undefined;
      line.push(j === i ? Math.sqrt(rest) : rest / lower[j][j]);
    }
  }
  return lower;
}

/** L⁻¹(a - b). */
export function whiten(lower: number[][], a: number[], b: number[]): number[] {
  const solved: number[] = [];
  for (const [i, line] of lower.entries()) {
    solved.push(solved.reduce((left, x, c) => left - x * line[c], a[i] - b[i]) / line[i]);
  }
  return solved;
}

function regular(matrix: readonly ArrayLike<number>[]): number[][] {
  const lower = cholesky(matrix);
  if (!lower) throw invalid('the scatter matrix within clusters is singular');
  return lower;
}

/** ln det W, in the coordinates where the metric is Euclidean. */
function logDeterminant(sample: Sample, labels: number[]): number {
  const { metric } = sample;
  const matrices = [
    scatterMatrix(sample, partsOf(sample, labels)),
    ...(typeof metric === 'string' ? [] : [metric.quadratic]),
  ];
  return matrices
    .flatMap((matrix) => regular(matrix).map((line, i) => 2 * Math.log(line[i])))
    .reduce((a, b) => a + b);
}

/** tr(W⁻¹B) = Σ over clusters of weight·(c - mean)'W⁻¹(c - mean). */
function trace(sample: Sample, labels: number[]): number {
  const parts = partsOf(sample, labels);
  const lower = regular(scatterMatrix(sample, parts));
  const mean = sample.centroid(parts.flat());
  return parts.reduce(
    (sum, members) =>
      sum + weighted(sample, members) * Math.hypot(...whiten(lower, sample.centroid(members), mean)) ** 2,
    0,
  );
}

/**
 * α·I/I₀ + β/Z, from each cluster's weight and its Σ w·w'·d^r over ordered pairs. I/I₀ is the spread within clusters
 * relative to that of all rows, and Z is the power mean, of order s, of the share of weight in a row's cluster.
 */
export function concentration(
  clusters: { mass: number; pairs: number }[],
  wholePairs: number,
  { alpha = 1, beta = 0.03, r = 2, s = -1 }: CriterionOptions,
): number {
  const n = clusters.reduce((sum, { mass }) => sum + mass, 0);
  const within = clusters.reduce((sum, { mass, pairs }) => sum + pairs / mass, 0);
  const shares = clusters.map(({ mass }) => mass / n);
  const z =
    s === 0
      ? shares.reduce((product, p) => product * p ** p, 1)
      : shares.reduce((sum, p) => sum + p ** (1 + s), 0) ** (1 / s);
  return alpha * (wholePairs > 0 ? (within / (wholePairs / n)) ** (1 / r) : 0) + beta / z;
}

/**
 * Returns a function that scores any labels. Lower is better, so the determinant is given as ln det W and the trace is
 * negated.
 */
export function criterionOf(sample: Sample, options: CriterionOptions): (labels: number[]) => number {
  const { criterion = 'scatter', r = 2 } = options;
  if (criterion === 'scatter') return (labels) => scatterOf(sample, labels);
  if (criterion === 'determinant') return (labels) => logDeterminant(sample, labels);
  if (criterion === 'trace') return (labels) => -trace(sample, labels);
  const { rows, weights, measure } = sample;
  const terms = rows.map((a, i) => rows.map((b, j) => weights[i] * weights[j] * measure.length(a, b) ** r));
  const pairsOf = (members: number[]): number =>
    members.reduce((sum, i) => members.reduce((inner, j) => inner + terms[i][j], sum), 0);
  const whole = pairsOf([...rows.keys()]);
  return (labels) => {
    const clusters = partsOf(sample, labels).map((members) => ({
      mass: weighted(sample, members),
      pairs: pairsOf(members),
    }));
    return concentration(clusters, whole, options);
  };
}
