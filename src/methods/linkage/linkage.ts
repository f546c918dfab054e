// Agglomerative hierarchical clustering. joins.ts picks the solver: the spanning tree for single linkage, ward.ts for
// Ward's, and pairwise.ts for the rest.

import { type CallOptions, checkOptions, perform } from '../../backend/call.ts';
import { costOf, ROUNDS, TREE } from '../../backend/costs.ts';
import { invalid, show } from '../../base/errors.ts';
import { oneOf } from '../../base/options.ts';
import { originOf } from '../../base/origin.ts';
import type { Computed, Condensed, Metric, Origin, Points } from '../../base/types.ts';
import { RowIndex } from '../../exact/row-index.ts';
import { hasMeans, kernelWidth } from '../../space/any-space.ts';
import { metricOf } from '../../space/points.ts';
import { leafOrder, mergesOf } from './dendrogram.ts';
import { type Criterion, joinRows } from './joins.ts';

const METHODS = ['ward', 'single', 'complete', 'average', 'power'] as const;
const CRITERIA = { ward: 'ward', single: -Infinity, complete: Infinity, average: 1 } as const;

export interface LinkageOptions extends CallOptions {
  /** By default `'ward'`. */
  method?: (typeof METHODS)[number];
  /** The r of `'power'`, from -Infinity to Infinity. */
  exponent?: number;
  metric?: Metric;
}

export interface Dendrogram extends Origin, Computed {
  /**
   * SciPy's layout, 4 numbers a merge: its two clusters, its height, and its count of rows. Rows are
   * clusters 0 to n - 1, and merge i makes cluster n + i.
   */
  merges: Float64Array;
  /** The rows from left to right. */
  order: Int32Array;
}

function readCriterion({ method: given, exponent }: LinkageOptions): Criterion {
  const method = oneOf('method', given, METHODS);
  if (method !== 'power') {
    if (exponent !== undefined) throw invalid(`exponent goes with method "power", not "${method}"`);
    return CRITERIA[method];
  }
  if (typeof exponent !== 'number' || Number.isNaN(exponent)) {
    throw invalid(`method "power" needs a number as its exponent, not ${show(exponent)}`);
  }
  return exponent;
}

/**
 * Agglomerative clustering: merge the two nearest clusters until one is left, on a tie the pair with the lowest
 * rows. Across clusters the distance is (mean of d^r)^(1/r): the least length for `'single'`, the mean for
 * `'average'`, the greatest for `'complete'`. For `'ward'` it is sqrt(2·rise in the sum of squares).
 */
export async function linkage(input: Points | Condensed, options: LinkageOptions = {}): Promise<Dendrogram> {
  checkOptions('linkage', options, ['method', 'exponent', 'metric']);
  const criterion = readCriterion(options);
  const metric = metricOf(input, options);
  const index = RowIndex.of(input, metric);
  const origin = originOf('linkage', metric);
  if (criterion === 'ward' && !hasMeans(index.space))
    throw invalid(
      `method "ward" needs points that have means; with ${metric ? `the metric ${show(metric)}` : 'a condensed matrix'} choose another, such as "average"`,
    );
  const allPairs = criterion !== 'ward' && criterion > -Infinity;
  const cost = allPairs ? index.size ** 2 * Math.max(0, kernelWidth(index.space) - 8) : index.cost();
  return perform(options, costOf(criterion === -Infinity ? TREE : ROUNDS, cost), async (call) => {
    const merges = mergesOf(await joinRows(index, criterion, call));
    return { ...origin, merges, order: leafOrder(merges) };
  });
}
