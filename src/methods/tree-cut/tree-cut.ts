// Blekher and Kelbert's method: build the minimum spanning tree, and remove the k - 1 edges that leave tight clusters
// far apart.

import { type CallOptions, checkOptions, perform } from '../../backend/call.ts';
import { costOf, TREE } from '../../backend/costs.ts';
import { pick } from '../../base/arrays.ts';
import { invalid } from '../../base/errors.ts';
import { nonNegative, oneOf, rowCount, wholeNumber } from '../../base/options.ts';
import { originOf } from '../../base/origin.ts';
import type { Clustering, Condensed, Metric, Origin, Points } from '../../base/types.ts';
import { RowIndex } from '../../exact/row-index.ts';
import { metricOf } from '../../space/points.ts';
import { CRITERIA, type Cut, type CutSettings, cutTree } from './cut-tree.ts';
import { isTree, readTree, type Tree } from './read-tree.ts';

export interface TreeCutOptions extends CallOptions {
  /** The number of clusters. */
  k: number;
  /** Fewest rows in a cluster. By default max(1, floor(n/(5k))), or the most that the tree allows. */
  minClusterSize?: number;
  /** `'spread'`, the default, seeks the least F; `'longest'` removes the longest edges that the floor allows. */
  criterion?: 'spread' | 'longest';
  /** Steps that the exact search may take. `Infinity` searches to the end. */
  searchBudget?: number;
  /** Only with points: a tree has its lengths already. */
  metric?: Metric;
}

export interface TreeCut extends Clustering, Cut, Origin {}

/**
 * Blekher and Kelbert's clustering: remove k-1 edges of the minimum spanning tree so that
 * F = Σ clusters (mean edge length inside, 0 for one point) - Σ removed lengths is least.
 *
 * It takes points, or a tree to cut. `cuts` are indices into that tree, or into `spanningTree(points)`.
 */
export async function treeCut(input: Points | Condensed | Tree, options: TreeCutOptions): Promise<TreeCut> {
  checkOptions('treeCut', options, ['k', 'minClusterSize', 'criterion', 'searchBudget', 'metric']);
  if (isTree(input)) return cutGivenTree(input, options);
  const metric = metricOf(input, options);
  const index = RowIndex.of(input, metric);
  const origin = originOf('treeCut', metric);
  const settings = readSettings(options, index.size);
  checkFloorFits(settings, index.size);
  return perform(options, costOf(TREE, index.cost()), async (call) => {
    const { spanning, cutting } = call.stages({ spanning: 9, cutting: 1 });
    const tree = await index.spanningTree(spanning);
    return { ...origin, ...(await cutTree(tree, settings, cutting)) };
  });
}

async function cutGivenTree(tree: Tree, options: TreeCutOptions): Promise<TreeCut> {
  if (options.metric !== undefined)
    throw invalid('treeCut takes no metric with a tree, which has its lengths');
  const { edges, original } = readTree(tree);
  const { backend = 'cpu' } = tree;
  const origin = originOf('treeCut', tree.metric);
  const settings = readSettings(options, original.length + 1);
  const cut = await perform(options, 0, (call) => cutTree(edges, settings, call));
  return { ...origin, ...cut, cuts: pick(original, cut.cuts).sort(), backend };
}

export function readSettings(options: TreeCutOptions, rows: number): CutSettings {
  const { minClusterSize, searchBudget } = options;
  const k = rowCount('k', options.k, rows);
  if (minClusterSize !== undefined) wholeNumber('minClusterSize', minClusterSize, 1);
  if (searchBudget !== undefined) nonNegative('searchBudget', searchBudget);
  return { k, minClusterSize, searchBudget, criterion: oneOf('criterion', options.criterion, CRITERIA) };
}

/** Refuses a floor that no tree could meet, before one is built. */
function checkFloorFits({ k, minClusterSize = 1 }: CutSettings, rows: number): void {
  if (minClusterSize * k <= rows) return;
  throw invalid(
    `minClusterSize ${minClusterSize} is too large for ${k} clusters of ${rows} rows; ` +
      `the greatest possible is ${Math.floor(rows / k)} at most`,
  );
}
