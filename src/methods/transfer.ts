import { oneOf, readMaxIterations, readSeed, wholeNumber } from '../call/options.ts';
import { originOf } from '../call/origin.ts';
import type { Pace } from '../call/pace.ts';
import { ForelError, invalid } from '../errors.ts';
import { Frame } from '../filter/frame.ts';
import { type CallOptions, checkCallback, checkOptions, perform, type Run } from '../run.ts';
import { Groups } from '../solvers/centers/groups.ts';
import { Means } from '../solvers/centers/means.ts';
import { NearestCenter } from '../solvers/centers/nearest-center.ts';
import { renumber } from '../solvers/centers/partition.ts';
import { readStart } from '../solvers/centers/start.ts';
import { Balance, type BalanceOptions } from '../solvers/transfer/balance.ts';
import { judgeConcentration } from '../solvers/transfer/concentration.ts';
import {
  type Criterion,
  clearlyUnder,
  type Judge,
  type Problem,
  pass,
} from '../solvers/transfer/criterion.ts';
import {
  bestPartition,
  concentrationScorer,
  MOST_ROWS,
  matrixScorer,
  type Scorer,
  scatterScorer,
} from '../solvers/transfer/exhaustive.ts';
import { FriedmanRubin } from '../solvers/transfer/friedman-rubin.ts';
import { Scatter } from '../solvers/transfer/scatter.ts';
import { createSeeder } from '../solvers/transfer/starts.ts';
import { readFlatSpace } from '../space/flat.ts';
import { readWeights } from '../space/weights.ts';
import { where } from '../structures/arrays.ts';
import { countSizes, groupsByFirstRow } from '../structures/labels.ts';
import { createRandom } from '../structures/random.ts';
import type { Centered, Clustering, Iterated, Metric, Origin, Points, StepListener } from '../types.ts';

const CRITERIA = ['scatter', 'determinant', 'trace', 'concentration'] as const;
const BALANCE = ['alpha', 'beta', 'r', 's'] as const;
const DESCENT = ['initialLabels', 'restarts', 'maxIterations', 'onStep'] as const;

export interface TransferStep {
  restart: number;
  /** The pass, from 1, and the row that it has just moved; 0 and -1 for the starting clusters. */
  iteration: number;
  row: number;
  labels: Int32Array;
  objective: number;
}

export interface TransferOptions extends CallOptions, BalanceOptions {
  /** The number of clusters. `'concentration'` needs none, and takes it as the most that a start may have. */
  k?: number;
  criterion?: (typeof CRITERIA)[number];
  initialLabels?: ArrayLike<number>;
  /** Runs to try: by default 10, or 1 from a given start. Runs after a given start are seeded. */
  restarts?: number;
  /** Tries every partition, of at most 12 rows. */
  exhaustive?: boolean;
  /** Passes over the rows in each run. */
  maxIterations?: number;
  /** `'euclidean'` or a quadratic form. */
  metric?: Metric;
  weights?: ArrayLike<number>;
  seed?: number;
  onStep?: StepListener<TransferStep>;
}

export interface Transfer extends Clustering, Centered, Iterated, Origin {
  /** The criterion's value. The trace is maximised, and the others are minimised. */
  objective: number;
  /** Under `'determinant'`, ln det W. With many columns det W itself can round to 0 or Infinity. */
  logDeterminant?: number;
}

/** A criterion, as the moves and as the full search need it. */
interface Rule {
  judge(problem: Problem): Judge;
  scorer(problem: Problem): Scorer;
  balance?: Balance;
  usesMatrix?: boolean;
}

function readRule(options: TransferOptions): Rule {
  const criterion = oneOf('criterion', options.criterion, CRITERIA);
  if (criterion === 'concentration') {
    const balance = new Balance(options);
    return {
      balance,
      judge: (problem) => judgeConcentration(problem, balance),
      scorer: (problem) => concentrationScorer(problem, balance),
    };
  }
  const stray = BALANCE.find((name) => options[name] !== undefined);
  if (stray) throw invalid(`${stray} belongs to the criterion "concentration", not "${criterion}"`);
  if (criterion === 'scatter') {
    return { judge: (problem) => async (groups) => new Scatter(groups, problem.unit), scorer: scatterScorer };
  }
  return {
    usesMatrix: true,
    judge: (problem) => (groups, pace) => FriedmanRubin.of(problem, groups, criterion === 'trace', pace),
    scorer: (problem) => matrixScorer(problem, criterion === 'trace'),
  };
}

function readExhaustive(options: TransferOptions, rows: number): boolean {
  if (!oneOf('exhaustive', options.exhaustive, [false, true])) return false;
  const stray = DESCENT.find((name) => options[name] !== undefined);
  if (stray) throw invalid(`exhaustive tries every partition, so it takes no ${stray}`);
  if (rows <= MOST_ROWS) return true;
  throw new ForelError(
    'too-large',
    `exhaustive takes at most ${MOST_ROWS} rows, not ${rows}; gather them first, as with forel's centres and sizes`,
  );
}

async function descend(
  criterion: Criterion,
  maxIterations: number,
  pace: Pace,
  onStep?: StepListener<Omit<TransferStep, 'restart'>>,
): Promise<Iterated> {
  const { labels } = criterion.groups;
  let iterations = 0;
  let converged = false;
  const tell =
    onStep &&
    ((row: number): unknown =>
      onStep({
        iteration: iterations,
        row,
        labels: labels.slice(),
        objective: criterion.report().objective,
      }));
  await tell?.(-1);
  // How many passes there will be is unknown; most runs take a dozen.
  const done = (passes: number): number => passes / (passes + 8);
  while (!converged && iterations < maxIterations) {
    converged = !(await pass(criterion, pace.part(done(iterations), done(++iterations)), tell));
  }
  return { iterations, converged };
}

/** The clusters that have mass, with their centres. A row without mass joins the nearest. */
async function clustersOf(
  { space, frame, masses }: Problem,
  groups: Groups,
  keepOrder: boolean,
  run: Run,
): Promise<Omit<Clustering, 'backend'> & Centered> {
  const means = new Means(space, masses);
  const filled = where(groups.size, (group) => groups.mass(group) > 0);
  const centers = means.centers(means.totalsOf(groups.labels, groups.size), groups.labels, filled);
  let labels = renumber(groups.labels, filled, groups.size);
  const idle = where(space.size, (row) => masses?.[row] === 0);
  if (idle.length > 0) {
    const found = await new NearestCenter(space.pick(idle), frame, centers.size, run).assign(
      centers,
      run.pace,
    );
    for (const [i, row] of idle.entries()) labels[row] = found.labels[i];
  }
  const order = groupsByFirstRow(labels, centers.size);
  if (keepOrder) order.sort();
  labels = renumber(labels, order, centers.size);
  return { labels, sizes: countSizes(labels, centers.size), centers: centers.pick(order).rows.values };
}

/**
 * The transfer of points: try each row in every cluster and keep its best place, until a pass moves none. Of the
 * restarts the best is kept. With W and B the scatter matrices within and between clusters, the criteria are:
 * - `'scatter'`: least Σ w·d²(x, centre), which is tr W;
 * - `'determinant'`: least det W; `'trace'`: greatest tr(W⁻¹B). No linear map of the rows changes their moves;
 * - `'concentration'`: least α·I/I₀ + β/Z over any number of clusters, where I₀ is the whole set's I,
 *   I = [(1/n) Σ clusters (1/nₗ) Σ ordered pairs d^r]^(1/r), and Z = (Σ pₗ^(1+s))^(1/s) for their shares pₗ.
 */
export async function transfer(points: Points, options: TransferOptions): Promise<Transfer> {
  checkOptions('transfer', options, [
    'k',
    'criterion',
    'exhaustive',
    ...DESCENT,
    ...BALANCE,
    'metric',
    'weights',
    'seed',
  ]);
  const { onStep } = options;
  checkCallback('onStep', onStep);
  const space = readFlatSpace('transfer', points, options.metric);
  const { size, width } = space.vectors;
  const origin = originOf('transfer', options.metric);
  const { masses, unit = 1 } = readWeights(options.weights, size) ?? {};
  const { balance, usesMatrix = false, ...rule } = readRule(options);
  const exhaustive = readExhaustive(options, size);
  const free = balance && options.k === undefined;
  const { k, labels: given } =
    free && options.initialLabels === undefined
      ? { k: Math.min(size, balance.mostClusters) }
      : readStart(space, options);
  const restarts = wholeNumber('restarts', options.restarts ?? (given || exhaustive ? 1 : 10), 1);
  const random = createRandom(readSeed(options.seed));
  const maxIterations = readMaxIterations(options.maxIterations);
  const weighty = masses ? where(size, (row) => masses[row] > 0).length : size;
  if (usesMatrix && weighty < k + width) {
    throw invalid(
      `the scatter matrix within clusters is singular: ${k} clusters in ${width} columns need ` +
        `at least ${k + width} rows with weight, not ${weighty}`,
    );
  }

  // Only the seeding runs on a backend.
  const seeds = !exhaustive && (!given || restarts > 1);
  return perform(options, seeds ? size * width * k : 0, async (run) => {
    const problem = { space, frame: new Frame(space), masses, unit };
    const judge = rule.judge(problem);
    const seed = createSeeder(problem, { k, random, whiten: usesMatrix, balance }, run);
    const startOf = async (restart: number, pace: Pace): Promise<Int32Array> => {
      if (exhaustive) return bestPartition(problem, free ? undefined : k, rule.scorer, pace);
      return given && restart === 0 ? given : seed(restart, pace);
    };
    let best: (Iterated & { groups: Groups; score: number; keepOrder: boolean }) | undefined;
    let restart = 0;
    const regroup = (labels: Int32Array): Groups => {
      const count = labels.reduce((most, label) => Math.max(most, label + 1), balance ? 0 : k);
      return new Groups(space, problem.frame, labels, count, masses);
    };
    do {
      const pace = run.pace.part(restart / restarts, (restart + 1) / restarts);
      const groups = regroup(await startOf(restart, pace.part(0, exhaustive ? 1 : 0.2)));
      const criterion = await judge(groups, pace.part(0.2, 0.4));
      const iterated = exhaustive
        ? { iterations: 0, converged: true }
        : await descend(
            criterion,
            maxIterations,
            pace.part(0.4, 1),
            onStep && ((step) => onStep({ restart, ...step })),
          );
      const score = criterion.score();
      if (!best || clearlyUnder(score, best.score)) {
        best = { ...iterated, groups, score, keepOrder: groups.labels === given };
      }
    } while (++restart < restarts);

    const { groups, keepOrder, iterations, converged } = best;
    // Measured afresh, so that the objective does not carry the rounding of the moves.
    const report = (await judge(regroup(groups.labels), run.pace.part(1, 1))).report();
    return {
      ...origin,
      ...(await clustersOf(problem, groups, keepOrder, run)),
      ...report,
      iterations,
      converged,
    };
  });
}
