import { invalid, show } from '../base/errors.ts';
import type { Clustering, Iterated, Points } from '../base/types.ts';
import { kmeans } from './kmeans.ts';
import { clustering, groupsOf, indexOfLeast } from './labels.ts';
import { metricOf } from './rows.ts';
import { Sample } from './sample.ts';
import { countGroups } from './start.ts';

const COVARIANCES = ['spherical', 'diagonal', 'tied', 'full'] as const;
type Covariance = (typeof COVARIANCES)[number];

export interface GaussianMixtureOptions {
  k?: number;
  covariance?: Covariance | 'auto';
  initialLabels?: ArrayLike<number>;
  tolerance?: number;
  maxIterations?: number;
  metric?: 'euclidean';
  weights?: ArrayLike<number>;
  seed?: number;
}

export interface GaussianMixture extends Clustering, Iterated {
  covariance: Covariance;
  centers: Float64Array;
  proportions: Float64Array;
  covariances: Float64Array;
  memberships: Float64Array;
  logLikelihood: number;
  bic: number;
}

interface Component {
  mass: number;
  mean: number[];
  /** The whole covariance matrix, whatever its form. */
  matrix: number[][];
}

const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0);
const isFull = (covariance: Covariance): boolean => covariance === 'tied' || covariance === 'full';

/** The weighted mean and covariance of each component that has weight. `chances` has a row for each point. */
function moments({ rows, weights }: Sample, chances: number[][]): Component[] {
  return chances[0].flatMap((_, component) => {
    const shares = weights.map((weight, row) => weight * chances[row][component]);
    const mass = sum(shares);
    if (mass === 0) return [];
    const average = (of: (row: number[]) => number): number =>
      sum(rows.map((row, i) => shares[i] * of(row))) / mass;
    const mean = rows[0].map((first, c) => first + average((row) => row[c] - first));
    const matrix = mean.map((a, r) => mean.map((b, c) => average((row) => (row[r] - a) * (row[c] - b))));
    return [{ mass, mean, matrix }];
  });
}

/** The components' covariances, averaged by mass. */
function pooled(components: Component[]): number[][] {
  const total = sum(components.map(({ mass }) => mass));
  return components[0].matrix.map((row, r) =>
    row.map((_, c) => sum(components.map(({ mass, matrix }) => mass * matrix[r][c])) / total),
  );
}

/** What is added to each column's variance: 1e-6 of its variance within the starting clusters, or else overall. */
function floorsOf(sample: Sample, start: number[][]): number[] {
  const [within, overall] = [start, start.map(() => [1])].map((chances) =>
    pooled(moments(sample, chances)).map((row, c) => row[c]),
  );
  const spreads = within.map((variance, c) => (variance > 1e-24 * overall[c] ? variance : overall[c]));
  return spreads.map((variance) => 1e-6 * (variance || sum(spreads) / spreads.length || 1));
}

/** The M step. */
function maximize(
  sample: Sample,
  chances: number[][],
  covariance: Covariance,
  floors: number[],
): Component[] {
  const components = moments(sample, chances);
  return components.map((component) => {
    const matrix = covariance === 'tied' ? pooled(components) : component.matrix;
    const variances = floors.map((floor, c) => matrix[c][c] + floor);
    if (covariance === 'spherical') variances.fill(sum(variances) / variances.length);
    const entry = (r: number, c: number): number =>
      r === c ? variances[c] : isFull(covariance) ? matrix[r][c] : 0;
    return { ...component, matrix: matrix.map((row, r) => row.map((_, c) => entry(r, c))) };
  });
}

/** The lower triangle L for which L·L' is the matrix. */
function cholesky(matrix: number[][]): number[][] {
  const lower: number[][] = matrix.map(() => []);
  for (const [r, row] of lower.entries()) {
    for (let c = 0; c <= r; c++) {
      const rest = matrix[r][c] - sum(row.map((x, i) => x * lower[c][i]));
      row.push(c === r ? Math.sqrt(rest) : rest / lower[c][c]);
    }
  }
  return lower;
}

/** ln N(row; mean, L·L'). */
function logDensity(row: number[], mean: number[], lower: number[][]): number {
  const solved: number[] = [];
  for (const [r, line] of lower.entries())
    solved.push((row[r] - mean[r] - sum(solved.map((z, c) => z * line[c]))) / line[r]);
  return -sum(solved.map((z, r) => (z * z + Math.log(2 * Math.PI)) / 2 + Math.log(lower[r][r])));
}

/** The E step: each row's chance of each component, and the weighted mean of the rows' log-likelihoods. */
function expectation(
  { rows, weights }: Sample,
  components: Component[],
): { chances: number[][]; score: number } {
  const total = sum(components.map(({ mass }) => mass));
  const factors = components.map(({ matrix }) => cholesky(matrix));
  let score = 0;
  const chances = rows.map((row, i) => {
    const logs = components.map(
      ({ mass, mean }, at) => Math.log(mass / total) + logDensity(row, mean, factors[at]),
    );
    const most = Math.max(...logs);
    const whole = most + Math.log(sum(logs.map((log) => Math.exp(log - most))));
    score += weights[i] * whole;
    return logs.map((log) => Math.exp(log - whole));
  });
  return { chances, score: score / sum(weights) };
}

/**
 * The covariance forms that `'auto'` tries. Full matrices are tried only if they are cheap enough and have over two
 * rows per column.
 */
function supported(labels: number[], k: number, width: number): Covariance[] {
  if (width === 1) return ['spherical', 'tied'];
  const affordable = k * width * width <= Math.min(2 ** 25, 2 ** 32 / labels.length);
  const smallest = Math.min(...clustering(labels, groupsOf(labels, 'rising')).sizes);
  return COVARIANCES.filter(
    (form) => !isFull(form) || (affordable && (form === 'full' ? smallest : labels.length - k) > 2 * width),
  );
}

/**
 * Expectation and maximisation from the labels of k-means, which raises Σ w·ln Σ proportion·N(x; centre, covariance).
 * It keeps the form of covariance with the least BIC, parameters·ln n - 2·log-likelihood, and then drops any component
 * that is no row's likeliest.
 */
export function gaussianMixture(points: Points, options: GaussianMixtureOptions): GaussianMixture {
  const { initialLabels, weights, seed, covariance: asked = 'auto', maxIterations = 300 } = options;
  const metric = metricOf(points, options.metric) ?? 'euclidean';
  if (metric !== 'euclidean') throw invalid(`the metric ${show(metric)} is not taken`);
  const sample = new Sample(points, { metric, weights });
  const width = sample.rows[0].length;
  const { tolerance = sample.rows.length > 5000 ? 1e-3 : 1e-6 } = options;
  const first = Array.from(initialLabels ?? kmeans(points, { k: options.k, weights, seed }).labels);
  const k = options.k ?? countGroups(first);
  const start = first.map((label) =>
    Array.from({ length: k }, (_, component) => Number(component === label)),
  );
  const floors = floorsOf(sample, start);
  // Weights count as rows, but never as fewer than the rows that have any.
  const count = Math.max(sum(sample.weights), sample.weights.filter(Boolean).length);

  function bicOf(covariance: Covariance, { length }: Component[], score: number): number {
    const triangle = (width * (width + 1)) / 2;
    const entries = { spherical: length, diagonal: length * width, tied: triangle, full: length * triangle };
    return (length - 1 + length * width + entries[covariance]) * Math.log(count) - 2 * count * score;
  }

  const fits = (asked === 'auto' ? supported(first, k, width) : [asked]).map((covariance) => {
    let components = maximize(sample, start, covariance, floors);
    for (let iterations = 1, before = -Infinity; ; iterations++) {
      const { chances, score } = expectation(sample, components);
      components = maximize(sample, chances, covariance, floors);
      const converged = score - before <= tolerance;
      if (converged || iterations === maxIterations)
        return { covariance, components, iterations, converged, bic: bicOf(covariance, components, score) };
      before = score;
    }
  });
  const { components: all, ...best } = fits[indexOfLeast(fits.map(({ bic }) => bic))];
  const likeliest = expectation(sample, all).chances.map((row) => indexOfLeast(row.map((chance) => -chance)));
  const groups = groupsOf(likeliest, initialLabels ? 'rising' : 'by first row');
  const kept = groups.map((group) => all[group]);
  const { chances, score } = expectation(sample, kept);
  const total = sum(kept.map(({ mass }) => mass));
  return {
    ...clustering(likeliest, groups),
    ...best,
    centers: Float64Array.from(kept.flatMap(({ mean }) => mean)),
    proportions: Float64Array.from(kept, ({ mass }) => mass / total),
    covariances: Float64Array.from(
      kept.flatMap(({ matrix }) =>
        isFull(best.covariance) ? matrix.flat() : matrix.map((row, c) => row[c]),
      ),
    ),
    memberships: Float64Array.from(chances.flat()),
    logLikelihood: count * score,
    bic: bicOf(best.covariance, kept, score),
  };
}
