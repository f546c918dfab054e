// Transfer of points: move one row at a time to the cluster where a criterion gains most. Under the sum of squares it
// is Hartigan's method.

import { type CallOptions, checkCallback, checkOptions, perform } from '../../backend/call.ts';
import { costOf, ROUNDS } from '../../backend/costs.ts';
import { where } from '../../base/arrays.ts';
import * as DEFAULTS from '../../base/defaults.ts';
import { ForelError, invalid } from '../../base/errors.ts';
import { oneOf, readMaxIterations, readSeed, wholeNumber } from '../../base/options.ts';
import { originOf } from '../../base/origin.ts';
import { createRandom } from '../../base/random.ts';
import type {
  Centered,
  Clustering,
  Iterated,
  Metric,
  Origin,
  Points,
  StepListener,
} from '../../base/types.ts';
import { Quantizer } from '../../exact/filter/quantizer.ts';
import { readFlatSpace } from '../../space/flat.ts';
import { metricOf } from '../../space/points.ts';
import { readWeights } from '../../space/weights.ts';
import { readStart } from '../kmeans/start.ts';
import { Balance, type BalanceOptions } from './balance.ts';
import { bestOfStarts } from './best-of-starts.ts';
import { choosePrice } from './choose-price.ts';
import type { MoveStep } from './descend.ts';
import { MOST_ROWS } from './exhaustive.ts';
import { concentrationRule, matrixRule, type Rule, SCATTER_RULE } from './rules.ts';

const CRITERIA = ['scatter', 'determinant', 'trace', 'concentration'] as const;
const BALANCE = ['alpha', 'beta', 'r', 's'] as const;
const DESCENT = ['initialLabels', 'restarts', 'maxIterations', 'onStep'] as const;

export interface TransferStep extends MoveStep {
  restart: number;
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
  /** Under `'concentration'`, the β that was used, if it was chosen from the data. */
  beta?: number;
}

function readRule(options: TransferOptions): Rule {
  const criterion = oneOf('criterion', options.criterion, CRITERIA);
  if (criterion === 'concentration') return concentrationRule(new Balance(options));
  const stray = BALANCE.find((name) => options[name] !== undefined);
  if (stray) throw invalid(`${stray} belongs to the criterion "concentration", not "${criterion}"`);
  return criterion === 'scatter' ? SCATTER_RULE : matrixRule(criterion === 'trace');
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
  const metric = metricOf(points, options);
  const space = readFlatSpace('transfer', points, metric);
  const { size, width } = space.vectors;
  const origin = originOf('transfer', metric);
  const { masses, unit = 1 } = readWeights(options.weights, size) ?? {};
  const rule = readRule(options);
  const { balance } = rule;
  const exhaustive = readExhaustive(options, size);
  const free = balance && options.k === undefined;
  const { k, labels: given } =
    free && options.initialLabels === undefined
      ? { k: Math.min(size, balance.mostClusters) }
      : readStart(space, options);
  const restarts = wholeNumber(
    'restarts',
    options.restarts ?? (given || exhaustive ? 1 : DEFAULTS.restarts),
    1,
  );
  const seed = readSeed(options.seed);
  const maxIterations = readMaxIterations(options.maxIterations);
  const weighty = masses ? where(size, (row) => masses[row] > 0).length : size;
  if (rule.usesMatrix && weighty < k + width) {
    throw invalid(
      `the scatter matrix within clusters is singular: ${k} clusters in ${width} columns need ` +
        `at least ${k + width} rows with weight, not ${weighty}`,
    );
  }

  // Only the seeding runs on a backend.
  const seeds = !exhaustive && (!given || restarts > 1);
  const plan = { k, anyCount: Boolean(free), exhaustive, restarts, maxIterations, onStep };
  const priced = free && seeds && !given && BALANCE.every((name) => options[name] === undefined);
  return perform(options, costOf(ROUNDS, seeds ? size * width * k : 0), async (call) => {
    const { pricing, searching } = call.stages({ pricing: priced ? 1 : 0, searching: 9 });
    const chosen = priced ? new Balance({ beta: await choosePrice(space, masses, seed, pricing) }) : balance;
    const found = await bestOfStarts(
      { space, quantizer: new Quantizer(space), masses, unit },
      chosen ? concentrationRule(chosen) : rule,
      {
        ...plan,
        ...(priced && { k: Math.min(size, (chosen as Balance).mostClusters) }),
        given: given?.slice(),
        random: createRandom(seed),
      },
      searching,
    );
    return { ...origin, ...found, ...(priced && { beta: chosen?.beta }) };
  });
}
