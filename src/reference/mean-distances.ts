/**
 * The methods and measures that use mean distances between rows: Thorndike's, reference sets, representatives and
 * silhouettes.
 */
import { invalid } from '../base/errors.ts';
import { createRandom } from '../base/random.ts';
import type { Clustering, Condensed, Iterated, Metric, Origin, Points } from '../base/types.ts';
import { matrixOf } from './distances.ts';
import { clustering, groupsOf, indexOfLeast } from './labels.ts';
import { measureOf } from './metrics.ts';
import { metricOf, readRows } from './rows.ts';
import { Sample } from './sample.ts';
import { checkK, countGroups, seedCenters } from './start.ts';

interface Options {
  maxIterations?: number;
  metric?: Metric;
  seed?: number;
}

export interface ThorndikeOptions extends Options {
  k?: number;
  initialLabels?: ArrayLike<number>;
}

export interface Thorndike extends Clustering, Iterated, Origin {
  objective: number;
}

export interface ReferenceSetsOptions extends Options {
  k: number;
  setSize?: number;
}

export interface ReferenceSets extends Thorndike {
  sets: number[][];
}

/** A difference under this share of its terms is rounding, and counts as a tie. */
const TIE_TOLERANCE = 2 ** -42;

const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0);
const sumTo = (lengths: number[], rows: number[]): number => sum(rows.map((row) => lengths[row]));
const membersOf = (labels: number[], group: number): number[] =>
  [...labels.keys()].filter((row) => labels[row] === group);

/** The `count` members of least summed length to them all. */
function central(matrix: number[][], members: number[], count: number): number[] {
  return members
    .map((row) => ({ row, total: sumTo(matrix[row], members) }))
    .sort((a, b) => a.total - b.total)
    .slice(0, count)
    .map(({ row }) => row);
}

/** A sample to draw seeds from. For a condensed matrix, each row is just its index. */
function sampleOf(input: Points | Condensed, matrix: number[][], metric?: Metric): Sample {
  if (!('condensed' in input)) return new Sample(input, { metric });
  const sample = new Sample(
    matrix.map((_, row) => [row]),
    {},
  );
  return Object.assign(sample, {
    measure: { ...sample.measure, square: ([a]: number[], [b]: number[]) => matrix[a][b] ** 2 },
  });
}

/** Of min(5, ⌈100/k⌉) greedy k-means++ draws, the one of least Σ D². */
function bestSeeding(sample: Sample, k: number, seed = 0): { seeds: number[]; labels: number[] } {
  const { rows, measure } = sample;
  const random = createRandom(seed);
  const draws = Array.from({ length: Math.min(5, Math.ceil(100 / k)) }, () => seedCenters(sample, k, random));
  const costs = draws.map((centers) =>
    sum(rows.map((row) => Math.min(...centers.map((center) => measure.square(row, center))))),
  );
  const best = draws[indexOfLeast(costs)];
  return { seeds: best.map((center) => rows.indexOf(center)), labels: sample.assign(best) };
}

function meanWithin(matrix: number[][], clusters: number[][]): number {
  const totals = clusters.flatMap((rows) => rows.map((row, i) => sumTo(matrix[row], rows.slice(0, i))));
  const pairs = sum(clusters.map(({ length }) => (length * (length - 1)) / 2));
  return pairs && sum(totals) / pairs;
}

/**
 * The best move, as a row and its new cluster. Among the moves that lower the mean distance within clusters, it is the
 * one that most lowers the row's mean distance to its cluster.
 */
function bestMove(matrix: number[][], labels: number[], groups: number[]): [number, number] | undefined {
  const clusters = groups.map((group) => membersOf(labels, group));
  const mean = meanWithin(matrix, clusters);
  let best: [number, number] | undefined;
  let greatest = 0;
  for (const [row, lengths] of matrix.entries()) {
    const own = clusters[groups.indexOf(labels[row])];
    const lost = sumTo(lengths, own);
    const ownMean = lost / (own.length - 1);
    for (const [i, other] of clusters.entries()) {
      if (other === own || own.length === 1) continue;
      const gained = sumTo(lengths, other);
      const gap = ownMean - gained / other.length;
      // (T + gained - lost)/(P + pairs) < T/P, without the large T that would hide a small change.
      const pairs = other.length - own.length + 1;
      const falls = gained - lost - mean * pairs < -TIE_TOLERANCE * (lost + gained + mean * Math.abs(pairs));
      if (falls && gap > TIE_TOLERANCE * ownMean && gap > greatest)
        [best, greatest] = [[row, groups[i]], gap];
    }
  }
  return best;
}

/** Moves the most misplaced row whose move lowers the mean length within clusters, until there is none. */
export function thorndike(points: Points, options: ThorndikeOptions): Thorndike {
  const { initialLabels, metric, maxIterations = 300 } = options;
  const sample = new Sample(points, { metric });
  const matrix = matrixOf(points, metric);
  const k = checkK(options.k ?? (initialLabels && countGroups(initialLabels)), matrix.length);
  const labels = initialLabels ? Array.from(initialLabels) : bestSeeding(sample, k, options.seed).labels;
  const groups = groupsOf(labels, 'rising');
  let iterations = 0;
  let converged = false;
  for (; !converged && iterations < maxIterations; iterations++) {
    converged = true;
    for (let moves = 0; moves < labels.length; moves++) {
      const move = bestMove(matrix, labels, groups);
      if (!move) break;
      labels[move[0]] = move[1];
      converged = false;
    }
  }
  const objective = meanWithin(
    matrix,
    groups.map((group) => membersOf(labels, group)),
  );
  const clusters = clustering(labels, initialLabels ? groups : groupsOf(labels, 'by first row'));
  return { ...sample.origin('thorndike'), ...clusters, objective, iterations, converged };
}

/**
 * Takes each cluster's most central rows as its reference set, assigns every other row to the set of least summed
 * distance, and repeats.
 */
export function referenceSets(input: Points | Condensed, options: ReferenceSetsOptions): ReferenceSets {
  const { metric, maxIterations = 300 } = options;
  const matrix = matrixOf(input, metric);
  const k = checkK(options.k, matrix.length);
  const { setSize = Math.min(3, Math.floor(matrix.length / k)) } = options;
  if (!(setSize >= 1 && k * setSize <= matrix.length)) throw invalid(`there are no ${k} sets of ${setSize}`);
  const sample = sampleOf(input, matrix, metric);
  let { seeds, labels } = bestSeeding(sample, k, options.seed);
  const size = (group: number): number => membersOf(labels, group).length;
  for (const [group, seed] of seeds.entries()) {
    if (size(group) >= setSize) continue;
    for (const row of [...labels.keys()].sort((a, b) => matrix[seed][a] - matrix[seed][b])) {
      if (size(group) < setSize && size(labels[row]) > setSize) labels[row] = group;
    }
  }

  let sets: number[][] = [];
  let iterations = 0;
  let converged = false;
  for (; !converged && iterations < maxIterations; iterations++) {
    const groups = groupsOf(labels, 'by first row');
    sets = groups.map((group) => central(matrix, membersOf(labels, group), setSize));
    const next = matrix.map((lengths, row) => {
      const holder = sets.findIndex((set) => set.includes(row));
      return holder >= 0 ? holder : indexOfLeast(sets.map((set) => sumTo(lengths, set)));
    });
    converged = next.every((set, row) => groups[set] === labels[row]);
    labels = next;
  }
  const groups = groupsOf(labels, 'by first row');
  return {
    ...sample.origin('referenceSets'),
    ...clustering(labels, groups),
    sets: groups.map((group) => sets[group]),
    objective: sum(matrix.map((lengths, row) => sumTo(lengths, sets[labels[row]]) / setSize)),
    iterations,
    converged,
  };
}

/** For each label from 0, its `count` rows of least summed length to their cluster. */
export function representatives(
  points: Points,
  labels: ArrayLike<number>,
  { count = 5, metric }: { count?: number; metric?: Metric } = {},
): number[][] {
  const matrix = matrixOf(points, metric);
  const all = Array.from(labels);
  return Array.from({ length: countGroups(all) }, (_, group) =>
    central(matrix, membersOf(all, group), count),
  );
}

/** (b - a)/max(a, b) for each row, with a the mean length within its cluster and b the least to another. */
export function silhouette(
  points: Points,
  labels: ArrayLike<number>,
  { metric }: { metric?: Metric } = {},
): { mean: number; values: Float64Array } {
  const { prepare, length } = measureOf(metricOf(points, metric));
  const rows = readRows(points).map(prepare);
  const all = Array.from(labels);
  const clusters = groupsOf(all, 'rising')
    .filter((group) => group >= 0)
    .map((group) => membersOf(all, group));
  if (clusters.length < 2) throw invalid(`silhouette needs at least 2 clusters, not ${clusters.length}`);
  const values = rows.map((point, row) => {
    const own = clusters.find(([first]) => all[first] === all[row]);
    if (!own || own.length === 1) return 0;
    const lengths = rows.map((other) => length(point, other));
    const a = sumTo(lengths, own) / (own.length - 1);
    const others = clusters.filter((cluster) => cluster !== own);
    const b = Math.min(...others.map((cluster) => sumTo(lengths, cluster) / cluster.length));
    return a === b ? 0 : (b - a) / Math.max(a, b);
  });
  return { mean: sum(values) / clusters.flat().length, values: Float64Array.from(values) };
}
