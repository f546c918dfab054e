import { ForelError, invalid } from '../base/errors.ts';
import { createRandom } from '../base/random.ts';
import type { Centered, Clustering, Iterated, Origin, Points } from '../base/types.ts';
import {
  type CriterionOptions,
  cholesky,
  concentration,
  criterionOf,
  scatterMatrix,
  whiten,
} from './criteria.ts';
import { clustering, groupsOf } from './labels.ts';
import { flatSample, partsOf, Sample, type SampleOptions, weighted } from './sample.ts';
import { checkK, countGroups, seedCenters } from './start.ts';

export interface TransferOptions extends SampleOptions, CriterionOptions {
  k?: number;
  initialLabels?: ArrayLike<number>;
  restarts?: number;
  exhaustive?: boolean;
  maxIterations?: number;
  seed?: number;
}

export interface Transfer extends Clustering, Centered, Iterated, Origin {
  objective: number;
  logDeterminant?: number;
}

interface Fit extends Iterated {
  labels: number[];
}

type Score = (labels: number[]) => number;

/** The first candidate of least score. A gain within rounding is a tie. */
function firstBest<T>(candidates: Iterable<T>, score: (candidate: T) => number): T {
  let best: T | undefined;
  let least = Infinity;
  for (const candidate of candidates) {
    const value = score(candidate);
    if (best === undefined || value + 2 ** -40 * Math.abs(value) < least) [best, least] = [candidate, value];
  }
  return best as T;
}

/**
 * Moves each row to its best cluster until none moves. Without `k` a row may also start a new cluster; with `k` no
 * cluster may become empty.
 */
function descend(
  sample: Sample,
  start: number[],
  k: number | undefined,
  score: Score,
  maxIterations: number,
): Fit {
  const { weights } = sample;
  const labels = [...start];
  let iterations = 0;
  let converged = false;
  for (; !converged && iterations < maxIterations; iterations++) {
    converged = true;
    for (const row of labels.keys()) {
      const own = labels[row];
      if (weights[row] === 0 || (k && sample.members(labels, own).length === 1)) continue;
      const groups = Array.from({ length: k ?? countGroups(labels) + 1 }, (_, group) => group);
      labels[row] = firstBest([own, ...groups], (group) =>
        score(labels.map((label, i) => (i === row ? group : label))),
      );
      if (labels[row] !== own) converged = false;
    }
  }
  return { labels, iterations, converged };
}

/** All labellings with at most `most` clusters, numbered by first row, in dictionary order. */
function* partitions(weights: number[], most: number, head: number[] = [], count = 0): Generator<number[]> {
  if (head.length === weights.length) yield head;
  else if (weights[head.length] === 0) yield* partitions(weights, most, [...head, 0], count);
  else {
    for (let group = 0; group <= count && group < most; group++) {
      yield* partitions(weights, most, [...head, group], Math.max(count, group + 1));
    }
  }
}

function searchAll({ rows, weights }: Sample, k: number | undefined, score: Score): Fit {
  if (rows.length > 12)
    throw new ForelError('too-large', `exhaustive takes at most 12 rows, not ${rows.length}`);
  const distinct = new Set(rows.filter((_, row) => weights[row] > 0).map(String)).size;
  const most = Math.min(k ?? Infinity, distinct);
  const labels = firstBest(partitions(weights, most), (labels) =>
    k && countGroups(labels) < most ? Infinity : score(labels),
  );
  return { labels, iterations: 0, converged: true };
}

/**
 * The rows in coordinates where their total scatter matrix is the identity. They are unchanged if that matrix is
 * singular.
 */
function whitened(sample: Sample): Sample {
  const { rows, weights } = sample;
  const [all] = partsOf(
    sample,
    rows.map(() => 0),
  );
  const lower = cholesky(scatterMatrix(sample, [all]));
  return lower
    ? new Sample(
        rows.map((row) => whiten(lower, row, rows[all[0]])),
        { weights },
      )
    : sample;
}

/**
 * Merges the cells whose union costs least, down to one, and keeps the stage of least concentration criterion.
 * Here every d² between two cells counts as their mean.
 */
function coarsen(sample: Sample, cells: number[], options: CriterionOptions): number[] {
  const { r = 2 } = options;
  const parts = partsOf(sample, cells);
  const masses = parts.map((members) => weighted(sample, members));
  const across = parts.map((one, a) =>
    parts.map((other, b) => {
      const squares = weighted(sample, one, (x) =>
        weighted(sample, other, (y) => sample.measure.square(x, y)),
      );
      return masses[a] * masses[b] * (squares / masses[a] / masses[b]) ** (r / 2);
    }),
  );
  const describe = (union: number[]): { mass: number; pairs: number } => ({
    mass: union.reduce((sum, a) => sum + masses[a], 0),
    pairs: union.reduce((sum, a) => union.reduce((inner, b) => inner + across[a][b], sum), 0),
  });
  const cost = (union: number[]): number => {
    const { mass, pairs } = describe(union);
    return pairs / mass;
  };
  const stages = [parts.map((_, cell) => [cell])];
  for (let unions = stages[0]; unions.length > 1; stages.push(unions)) {
    const pairs = unions.flatMap((one, a, all) => all.slice(a + 1).map((other) => [one, other]));
    const [one, other] = firstBest(pairs, ([a, b]) => cost([...a, ...b]) - cost(a) - cost(b));
    unions = unions
      .filter((union) => union !== other)
      .map((union) => (union === one ? [...one, ...other] : union));
  }
  const whole = describe([...parts.keys()]).pairs;
  const best = firstBest(stages, (unions) => concentration(unions.map(describe), whole, options));
  return cells.map((cell) => best.findIndex((union) => union.includes(cell)));
}

/** Tries each row in every cluster, judging whole partitions afresh, until no move helps. The best run is kept. */
export function transfer(points: Points, options: TransferOptions): Transfer {
  const { criterion = 'scatter', alpha = 1, beta = 0.03, initialLabels, maxIterations = 300 } = options;
  const sample = flatSample(points, options);
  const { rows, weights } = sample;
  const free = criterion === 'concentration';
  const cells = free ? Math.min(rows.length, 256, 1 + Math.ceil(alpha / beta)) : undefined;
  const k = checkK(options.k ?? (initialLabels ? countGroups(initialLabels) : cells), rows.length);
  const score = criterionOf(sample, options);
  const random = createRandom(options.seed ?? 0);
  const views = criterion === 'determinant' || criterion === 'trace' ? [sample, whitened(sample)] : [sample];
  const startOf = (restart: number): number[] => {
    if (initialLabels && restart === 0) return Array.from(initialLabels);
    const view = views[restart % views.length];
    const drawn = view.assign(seedCenters(view, k, random));
    const labels = free ? coarsen(sample, drawn, options) : drawn;
    return [...clustering(labels, groupsOf(labels, 'by first row')).labels];
  };
  const fits = options.exhaustive
    ? [searchAll(sample, options.k, score)]
    : Array.from({ length: options.restarts ?? (initialLabels ? 1 : 10) }, (_, restart) =>
        descend(sample, startOf(restart), free ? undefined : k, score, maxIterations),
      );
  const best = firstBest(fits, ({ labels }) => score(labels));
  const value = score(best.labels);
  if (!Number.isFinite(value)) throw invalid('the objective overflows');

  const parts = partsOf(sample, best.labels);
  const centers = parts.map((members) => sample.centroid(members));
  const labels = sample
    .assign(centers)
    .map((nearest, row) =>
      weights[row] > 0 ? parts.findIndex((members) => members.includes(row)) : nearest,
    );
  const groups = groupsOf(labels, initialLabels && best === fits[0] ? 'rising' : 'by first row');
  return {
    ...sample.origin('transfer'),
    ...clustering(labels, groups),
    centers: Float64Array.from(groups.flatMap((group) => centers[group])),
    ...(criterion === 'determinant'
      ? { objective: Math.exp(value), logDeterminant: value }
      : { objective: Math.abs(value) }),
    iterations: best.iterations,
    converged: best.converged,
  };
}
