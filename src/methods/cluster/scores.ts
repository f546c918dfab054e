// Measures of a clustering: agreement with another, modularity, silhouette and separation.

import { identity, pick } from '../../base/arrays.ts';
import { countSizes, labelCount, membersOf } from '../../base/labels.ts';
import { orderBy } from '../../base/sort.ts';
import type { NeighborLists } from '../../exact/settle/neighbor-lists.ts';
import { unitScale } from '../../space/euclidean.ts';
import { mergesOf } from '../linkage/dendrogram.ts';
import type { Survey } from './survey.ts';

/** Neighbours per row for modularity. Few, so that the edges do not join sparse rings or spirals. */
const MODULARITY_NEIGHBORS = 5;

/** For data with one column: the farthest neighbour whose distance `separationIn` uses to smooth the tree's edges. */
export const SMOOTHING_NEIGHBORS = 12;

/** The items by falling score. The earlier wins a tie. */
export function bestFirst<T>(items: T[], scoreOf: (item: T) => number): T[] {
  const scores = items.map(scoreOf);
  return Array.from(
    identity(items.length).sort((a, b) => scores[b] - scores[a] || a - b),
    (at) => items[at],
  );
}

/** The nonzero cells of the contingency table, keyed by (label in a)·(clusters in b) + (label in b). */
export function overlapsOf(a: Int32Array, b: Int32Array): Map<number, number> {
  const width = labelCount(b);
  const overlaps = new Map<number, number>();
  const counts = new Int32Array(width);
  for (const [cluster, rows] of membersOf(a, labelCount(a)).entries()) {
    for (let at = 0; at < rows.length; at++) counts[b[rows[at]]]++;
    for (let at = 0; at < rows.length; at++) {
      const other = b[rows[at]];
      if (counts[other] > 0) overlaps.set(cluster * width + other, counts[other]);
      counts[other] = 0;
    }
  }
  return overlaps;
}

/** A faster `adjustedRand`, for labels from 0 and few enough rows that float64 counts their pairs exactly. */
export function agreement(a: Int32Array, b: Int32Array): number {
  const pairsIn = (sizes: Iterable<number>): number =>
    Array.from(sizes).reduce((sum, size) => sum + size * (size - 1), 0);
  const [inA, inB] = [a, b].map((labels) => pairsIn(countSizes(labels, labelCount(labels))));
  const chance = (inA * inB) / pairsIn([a.length]);
  return chance === (inA + inB) / 2
    ? 1
    : (pairsIn(overlapsOf(a, b).values()) - chance) / ((inA + inB) / 2 - chance);
}

/** The share of nearest-neighbour edges that lie inside clusters, minus the share expected of random labels. */
export function modularityIn(
  { indices, count }: NeighborLists,
  labels: Int32Array,
  most = MODULARITY_NEIGHBORS,
): number {
  const sizes = countSizes(labels, labelCount(labels));
  // A row of a tiny table has only a few neighbours in its own cluster.
  const edges = Math.max(1, Math.min(most, count, Math.floor(labels.length / sizes.length / 2)));
  let inside = 0;
  for (let row = 0; row < labels.length; row++)
    for (let at = row * count; at < row * count + edges; at++)
      inside += +(labels[indices[at]] === labels[row]);
  return sizes.reduce((left, size) => left - (size * size) / labels.length, inside / edges) / labels.length;
}

/** The mean of (b - a)/max(a, b), where `sumsTo` gives every row's summed length to a cluster. */
export function meanSilhouette(labels: Int32Array, sumsTo: (cluster: number) => Float64Array): number {
  const sizes = countSizes(labels, labelCount(labels));
  const own = new Float64Array(labels.length);
  const next = new Float64Array(labels.length).fill(Infinity);
  for (const [cluster, size] of sizes.entries()) {
    if (size === 0) continue;
    const sums = sumsTo(cluster);
    for (let row = 0; row < labels.length; row++) {
      if (labels[row] === cluster) own[row] = sums[row] / (size - 1);
      else if (sums[row] < next[row] * size) next[row] = sums[row] / size;
    }
  }
  return (
    own.reduce((sum, a, row) => sum + ((next[row] - a) / Math.max(a, next[row]) || 0), 0) / labels.length
  );
}

/**
 * Returns a function for a clustering's *separation*: its silhouette under the minimax distance, which is the longest
 * edge between two rows in the spanning tree. It is high for any shape with a gap around it, and near 0 for a cut
 * through the middle of one.
 */
export function separationIn({
  tree,
  lists,
  sample,
}: Pick<Survey, 'tree' | 'lists' | 'sample'>): (labels: Int32Array) => number {
  const { count, lengths } = lists;
  const size = tree.lengths.length + 1;
  // In one dimension chance leaves wide gaps, so there each edge is raised to its ends' distances to a farther
  // neighbour.
  const rank = sample.rows.width > 1 ? 0 : Math.min(SMOOTHING_NEIGHBORS, Math.ceil(size / 20)) - 1;
  const steps = tree.lengths.map((length, edge) =>
    Math.max(length, lengths[tree.from[edge] * count + rank], lengths[tree.to[edge] * count + rank]),
  );
  const order = orderBy(steps);
  const merges = mergesOf({
    from: pick(tree.from, order),
    to: pick(tree.to, order),
    lengths: pick(steps, order),
  });
  const unit = unitScale(Math.max(1e-300, steps[order[size - 2]]));
  const [left, right] = [0, 1].map((side) => Int32Array.from(order, (_, at) => merges[4 * at + side]));
  const heights = pick(steps, order).map((step) => step * unit);
  const [counts, sums] = [new Int32Array(2 * size - 1), new Float64Array(2 * size - 1)];
  return (labels) =>
    meanSilhouette(labels, (cluster) => {
      for (let row = 0; row < size; row++) counts[row] = +(labels[row] === cluster);
      sumOverMerges(left, right, heights, counts, sums);
      return sums;
    });
}

/**
 * Writes each row's summed minimax distance to a cluster, in one pass up the dendrogram and one down. On entry,
 * `counts` is 1 for the cluster's rows and 0 for the others.
 */
function sumOverMerges(
  left: Int32Array,
  right: Int32Array,
  heights: Float64Array,
  counts: Int32Array,
  sums: Float64Array,
): void {
  const size = left.length + 1;
  for (let at = 0; at < size - 1; at++) counts[size + at] = counts[left[at]] + counts[right[at]];
  for (let at = size - 2; at >= 0; at--) {
    sums[left[at]] = sums[size + at] + heights[at] * counts[right[at]];
    sums[right[at]] = sums[size + at] + heights[at] * counts[left[at]];
  }
}

/** Two clusterings count as nearly the same above this adjusted Rand index. */
export const ALIKE_RAND_INDEX = 0.85;
