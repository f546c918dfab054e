// Peaks of density, as in Chazal and others' ToMATo and d'Errico and others' density peaks. A row's log density is
// -dimension·ln r, for the distance r to its K-th neighbour, with a standard error of 1/sqrt(K). Rows merge along the
// graph from the densest down, and a peak stays separate if its height above the saddle is more than chance would
// give.

import { concat } from '../../base/arrays.ts';
import { numberByFirstRow } from '../../base/labels.ts';
import type { Progress } from '../../base/progress.ts';
import { orderBy } from '../../base/sort.ts';
import type { Edges } from '../../base/types.ts';
import { UnionFind } from '../../base/union-find.ts';
import type { NeighborLists } from '../../exact/settle/neighbor-lists.ts';
import { shortened } from '../../exact/settle/neighbor-lists.ts';
import { log } from '../../space/logarithms.ts';
import { agreement, bestFirst } from './scores.ts';
import type { Survey } from './survey.ts';

/** The values of K to try. A small K finds small clusters and narrow gaps; a large K finds shallow valleys. */
const SCALES = [6, 10, 16, 25, 40];
/** Neighbours per row in the graph along which rows merge. */
const GRAPH_NEIGHBORS = 10;

/** The greatest peak height, in standard errors, expected by chance among this many independent neighbourhoods. */
function chanceHeight(neighborhoods: number, dimension: number): number {
  // In one dimension every dip separates the rows, so chance makes deeper valleys there.
  return (1.5 + 0.8 * log(Math.max(2, neighborhoods))) * (1 + 0.4 * Math.max(0, 2 - dimension));
}

/** Levina and Bickel's estimate of the intrinsic dimension, from how fast the distances to neighbours grow. */
function dimensionOf({ lengths, count }: NeighborLists): number {
  const last = Math.min(count, GRAPH_NEIGHBORS) - 1;
  let [terms, sum] = [0, 0];
  for (let start = 0; start < lengths.length; start += count) {
    for (let at = start; at < start + last; at++) {
      // Near-duplicates are skipped, as their huge ratios would pull the estimate down to 1.
      const ratio = lengths[start + last] / lengths[at];
      if (ratio < 1e3) [terms, sum] = [terms + 1, sum + log(ratio)];
    }
  }
  return Math.max(1, Math.min(100, terms / sum || 1));
}

/** The graph's edges, and the tree's. */
function linksOf({ lists, tree }: Survey): Edges {
  const { indices, lengths, count } = shortened(lists, Math.min(lists.count, GRAPH_NEIGHBORS));
  const all = new Float64Array(lengths.length + tree.lengths.length);
  all.set(lengths);
  all.set(tree.lengths, lengths.length);
  return {
    from: concat([indices.map((_, at) => at / count), tree.from]),
    to: concat([indices, tree.to]),
    lengths: all,
  };
}

/** Labels each row by its density peak. `radii` are the distances to each row's `scale`-th neighbour. */
function peaksAt(
  scale: number,
  radii: Float64Array,
  { from, to, lengths }: Edges,
  dimension: number,
): Int32Array {
  const saddles = lengths.map((length, link) => Math.max(length, radii[from[link]], radii[to[link]]));
  const sets = new UnionFind(radii.length);
  const tops = radii.map((radius) => log(Math.max(1e-300, radius)));
  const sizes = new Int32Array(radii.length).fill(1);
  for (const link of orderBy(saddles, (a, b) => lengths[a] - lengths[b])) {
    const [a, b] = [sets.find(from[link]), sets.find(to[link])];
    if (a === b) continue;
    const size = sizes[a] + sizes[b];
    if (Math.min(sizes[a], sizes[b]) >= scale && saddles[link] > 0) {
      const height = dimension * (log(saddles[link]) - Math.max(tops[a], tops[b])) * Math.sqrt(scale);
      if (height > chanceHeight(size / scale, dimension)) continue;
    }
    sets.union(a, b);
    tops[sets.find(a)] = Math.min(tops[a], tops[b]);
    sizes[sets.find(a)] = size;
  }
  return numberByFirstRow(sets.roots()).labels;
}

/** One clustering per scale, sorted by how well each agrees with the others. */
export async function densityPeaks(survey: Survey, progress: Progress): Promise<Int32Array[]> {
  const { lists, space } = survey;
  const [links, dimension] = [linksOf(survey), dimensionOf(lists)];
  const results: Int32Array[] = [];
  for (const scale of SCALES.filter((each) => each <= Math.min(lists.count, space.size / 8))) {
    await progress.step();
    const radii = new Float64Array(space.size).map((_, row) => lists.lengths[row * lists.count + scale - 1]);
    results.push(peaksAt(scale, radii, links, dimension));
  }
  return bestFirst(results, (labels) => results.reduce((sum, other) => sum + agreement(labels, other), 0));
}
