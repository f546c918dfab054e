import { oneOf } from '../call/options.ts';
import { originOf } from '../call/origin.ts';
import { invalid, show } from '../errors.ts';
import { type CallOptions, checkOptions, perform, type Run } from '../run.ts';
import { leafOrder, mergesOf } from '../solvers/hierarchy/dendrogram.ts';
import { Forest, type Merge } from '../solvers/hierarchy/forest.ts';
import { inOrder } from '../solvers/hierarchy/merge-order.ts';
import { mergeByLengths, mergeByPairs } from '../solvers/hierarchy/pairwise.ts';
import { mergeByWard } from '../solvers/hierarchy/ward.ts';
import { isCondensed, type Lengths, readCondensed, treeOfLengths } from '../space/condensed.ts';
import { findDuplicates } from '../space/duplicates.ts';
import { readSpace, Space } from '../space/space.ts';
import { identity, pick, where } from '../structures/arrays.ts';
import type { BackendName, Condensed, Edges, Metric, Origin, Points } from '../types.ts';
import { buildTree, treeCost } from './spanning-tree.ts';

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

/** The joins of `copies` to their `first` rows at height 0, and then the merges of the `distinct` rows. */
function joinsOf(merges: Merge[], distinct: Int32Array, first: Int32Array): Edges {
  const copies = where(first.length, (row) => first[row] !== row).sort(
    (a, b) => first[a] - first[b] || a - b,
  );
  const size = first.length - 1;
  const joins = { from: new Int32Array(size), to: new Int32Array(size), lengths: new Float64Array(size) };
  joins.from.set(pick(first, copies));
  joins.to.set(copies);
  for (let i = 0, at = copies.length; i < merges.length; i++, at++) {
    joins.from[at] = distinct[merges[i].a.root];
    joins.to[at] = distinct[merges[i].b.root];
    joins.lengths[at] = merges[i].height;
  }
  return joins;
}

async function joinPoints(space: Space, exponent: number | undefined, run: Run): Promise<Edges> {
  if (exponent === -Infinity) return buildTree(space, run);
  const { distinct, first } = findDuplicates(space.rows);
  if (distinct.length === 1) return joinsOf([], distinct, first);
  const copies = new Float64Array(space.size);
  for (let row = 0; row < space.size; row++) copies[first[row]]++;
  const forest = new Forest(pick(copies, distinct));
  const leaves = distinct.length < space.size ? space.pick(distinct) : space;
  if (exponent !== undefined)
    return joinsOf(await mergeByPairs(leaves, forest, exponent, run), distinct, first);
  await mergeByWard(leaves, forest, run);
  return joinsOf(await inOrder(forest, run.pace), distinct, first);
}

async function joinLengths(lengths: Lengths, exponent: number, { pace }: Run): Promise<Edges> {
  if (exponent === -Infinity) return treeOfLengths(lengths, pace);
  const rows = identity(lengths.size);
  const forest = new Forest(new Float64Array(lengths.size).fill(1));
  return joinsOf(await mergeByLengths(lengths, forest, exponent, pace), rows, rows);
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
