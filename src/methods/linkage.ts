import { oneOf } from '../call/options.ts';
import { originOf } from '../call/origin.ts';
import { invalid, show } from '../errors.ts';
import { type CallOptions, checkOptions, perform } from '../run.ts';
import { treeCost } from '../settle/build-tree.ts';
import { leafOrder, mergesOf } from '../solvers/hierarchy/dendrogram.ts';
import { joinLengths, joinPoints } from '../solvers/hierarchy/joins.ts';
import { isCondensed, readCondensed } from '../space/condensed.ts';
import { readSpace, Space } from '../space/space.ts';
import type { BackendName, Condensed, Edges, Metric, Origin, Points } from '../types.ts';

const METHODS = ['ward', 'single', 'complete', 'average', 'power'] as const;
const EXPONENTS = { ward: undefined, single: -Infinity, complete: Infinity, average: 1 };

export interface LinkageOptions extends CallOptions {
  /** By default `'ward'`. */
  method?: (typeof METHODS)[number];
  /** The r of `'power'`, from -Infinity to Infinity. */
  exponent?: number;
  metric?: Metric;
}

export interface Dendrogram extends Origin {
  /**
   * SciPy's layout, 4 numbers a merge: its two clusters, its height, and its count of rows. Rows are
   * clusters 0 to n - 1, and merge i makes cluster n + i.
   */
  merges: Float64Array;
  /** The rows from left to right. */
  order: Int32Array;
  backend: BackendName;
}

/** The exponent of the power mean that the method is; none for Ward's. */
function readExponent({ method: given, exponent }: LinkageOptions): number | undefined {
  const method = oneOf('method', given, METHODS);
  if (method !== 'power') {
    if (exponent !== undefined) throw invalid(`exponent goes with method "power", not "${method}"`);
    return EXPONENTS[method];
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
  const exponent = readExponent(options);
  const source = isCondensed(input) ? readCondensed(input, options.metric) : readSpace(input, options.metric);
  const origin = originOf('linkage', options.metric);
  const finish = (joins: Edges): Omit<Dendrogram, 'backend'> => {
    const merges = mergesOf(joins);
    return { ...origin, merges, order: leafOrder(merges) };
  };
  if (source instanceof Space) {
    const allPairs = exponent !== undefined && exponent > -Infinity;
    const cost = allPairs ? source.size ** 2 * Math.max(0, source.vectors.width - 8) : treeCost(source);
    return perform(options, cost, async (run) => finish(await joinPoints(source, exponent, run)));
  }
  if (exponent === undefined)
    throw invalid('method "ward" needs points; with a condensed matrix choose another');
  return perform(options, 0, async (run) => finish(await joinLengths(source, exponent, run)));
}
