// What is measured of a candidate's labels.

import { identity, pick } from '../../base/arrays.ts';
import { countSizes, labelCount } from '../../base/labels.ts';
import { orderBy } from '../../base/sort.ts';
import type { Edges } from '../../base/types.ts';
import type { NeighborLists } from '../../exact/settle/neighbor-lists.ts';
import { unitScale } from '../../space/euclidean.ts';
import { mergesOf } from '../linkage/dendrogram.ts';

/** The neighbours that make a row's edges. With few, sparse rings and spirals are still apart. */
const EDGES = 5;

/**
 * Among many rows chance leaves gaps, most of all along a line. So a step of a path is at least the distance from its ends
 * to their m-th neighbours, where m is one for so many rows, up to a limit.
 */
export const [ROWS_A_RANK, MOST_SMOOTHED] = [150, 12];

/** The items by falling score. The earlier wins a tie. */
export function bestFirst<T>(items: T[], scoreOf: (item: T) => number): T[] {
  const scores = items.map(scoreOf);
  return Array.from(
    identity(items.length).sort((a, b) => scores[b] - scores[a] || a - b),
    (at) => items[at],
  );
}

/** How many rows each cluster of `a` shares with each of `b`, by a·(b's clusters) + b. */
export function overlapsOf(a: Int32Array, b: Int32Array): Map<number, number> {
  const width = labelCount(b);
  const overlaps = new Map<number, number>();
  for (let row = 0; row < a.length; row++)
    overlaps.set(a[row] * width + b[row], (overlaps.get(a[row] * width + b[row]) ?? 0) + 1);
  return overlaps;
}

/** `adjustedRand`, for labels from 0 of few enough rows that float64 counts their pairs. */
export function agreement(a: Int32Array, b: Int32Array): number {
  const pairsIn = (sizes: Iterable<number>): number =>
    Array.from(sizes).reduce((sum, size) => sum + size * (size - 1), 0);
  const [inA, inB] = [a, b].map((labels) => pairsIn(countSizes(labels, labelCount(labels))));
  const chance = (inA * inB) / pairsIn([a.length]);
  return chance === (inA + inB) / 2
    ? 1
    : (pairsIn(overlapsOf(a, b).values()) - chance) / ((inA + inB) / 2 - chance);
}

/** The share of the edges to nearest neighbours that lie inside clusters, less what random labels would keep. */
export function modularityIn({ indices, count }: NeighborLists, labels: Int32Array, most = EDGES): number {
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
 * Gives a clustering's separation: its silhouette where the length between two rows is the longest step on the best path
 * from one to the other, which is the longest edge between them in the spanning tree. It is high for any shape with a gap
 * around it, and near 0 for a cut through the middle of one.
 */
export function separationIn(tree: Edges, { count, lengths }: NeighborLists): (labels: Int32Array) => number {
  const size = tree.lengths.length + 1;
  const rank = Math.min(MOST_SMOOTHED, Math.ceil(size / ROWS_A_RANK)) - 1;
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
  const [counts, sums] = [new Float64Array(2 * size - 1), new Float64Array(2 * size - 1)];
  return (labels) =>
    meanSilhouette(labels, (cluster) => {
      for (let row = 0; row < size; row++) counts[row] = +(labels[row] === cluster);
      for (let at = 0; at < size - 1; at++)
        counts[size + at] = counts[merges[4 * at]] + counts[merges[4 * at + 1]];
      // Each merge above a row puts the cluster's rows on its other side at its height.
      for (let at = size - 2; at >= 0; at--) {
        const a = merges[4 * at];
        const b = merges[4 * at + 1];
        sums[a] = sums[size + at] + merges[4 * at + 2] * unit * counts[b];
        sums[b] = sums[size + at] + merges[4 * at + 2] * unit * counts[a];
      }
      return sums;
    });
}

/** Two clusterings are much alike over this adjusted Rand index. */
export const ALIKE = 0.85;
