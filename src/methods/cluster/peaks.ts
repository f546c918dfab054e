// Peaks of density, as in Chazal and others' ToMATo and d'Errico and others' density peaks. A row's log density is
// -dimension·ln r, for the distance r to its K-th neighbour, give or take 1/sqrt(K). Rows join along the graph from the
// densest down, and a peak stays apart if it stands higher above its saddle than chance would put it.

import { numberByFirstRow } from '../../base/labels.ts';
import type { Progress } from '../../base/progress.ts';
import { orderBy } from '../../base/sort.ts';
import type { Edges } from '../../base/types.ts';
import { UnionFind } from '../../base/union-find.ts';
import { log } from '../../space/logarithms.ts';
import { adjustedRand } from '../measures/adjusted-rand.ts';
import { fewestRows, islandsOf } from './islands.ts';
import { type Survey, TIED } from './survey.ts';

/** The K that are tried. Few neighbours see small clusters and narrow gaps, and many see shallow valleys. */
export const SCALES = [6, 10, 16, 25, 40];

/** The height, in standard errors, that chance stays under among so many independent neighbourhoods. */
function chanceHeight(neighborhoods: number, dimension: number, wary: boolean): number {
  // Along a line there is no way round a dip.
  return (
    (1.5 + (wary ? 0.4 : 0.8) * log(Math.max(2, neighborhoods))) * (1 + 0.4 * Math.max(0, 2 - dimension))
  );
}

/** Each island's dimension, by Levina and Bickel's estimate from how fast neighbours recede. */
function dimensionsOf({ lengths, count }: Survey, islands: Int32Array): number[] {
  const last = Math.min(count, TIED) - 1;
  const tallies: { terms: number; sum: number }[] = [];
  for (const [row, island] of islands.entries()) {
    tallies[island] ??= { terms: 0, sum: 0 };
    for (let at = row * count; at < row * count + last; at++) {
      // Rows that are equal but for rounding would pass for a line.
      const ratio = Math.min(1e3, lengths[row * count + last] / lengths[at]) || 1;
      tallies[island].terms++;
      tallies[island].sum += log(ratio);
    }
  }
  return tallies.map(({ terms, sum }) => Math.max(1, Math.min(100, terms / sum || 1)));
}

/** The graph's edges and the tree's, within islands. */
function linksOf({ indices, lengths, count, tree }: Survey, islands: Int32Array): Edges {
  const tied = Math.min(count, TIED);
  const room = islands.length * (tied + 1);
  const links = { from: new Int32Array(room), to: new Int32Array(room), lengths: new Float64Array(room) };
  let size = 0;
  const add = (a: number, b: number, length: number): void => {
    if (islands[a] !== islands[b]) return;
    links.from[size] = a;
    links.to[size] = b;
    links.lengths[size++] = length;
  };
  for (let row = 0; row < islands.length; row++)
    for (let at = row * count; at < row * count + tied; at++) add(row, indices[at], lengths[at]);
  for (let edge = 0; edge < tree.from.length; edge++) add(tree.from[edge], tree.to[edge], tree.lengths[edge]);
  return { ...links, lengths: links.lengths.subarray(0, size) };
}

/** `radii` are the distances to each row's `scale`-th neighbour. */
function peaksAt(
  scale: number,
  radii: Float64Array,
  { from, to, lengths }: Edges,
  dimensionAt: (row: number) => number,
  wary: boolean,
): Int32Array {
  const saddles = lengths.map((length, link) => Math.max(length, radii[from[link]], radii[to[link]]));
  const sets = new UnionFind(radii.length);
  const tops = radii.map(log);
  const sizes = new Int32Array(radii.length).fill(1);
  const fewest = fewestRows(radii.length);
  for (const link of orderBy(saddles, (a, b) => lengths[a] - lengths[b])) {
    const [a, b] = [sets.find(from[link]), sets.find(to[link])];
    if (a === b) continue;
    const size = sizes[a] + sizes[b];
    if (Math.min(sizes[a], sizes[b]) >= fewest) {
      const height = dimensionAt(a) * (log(saddles[link]) - Math.max(tops[a], tops[b])) * Math.sqrt(scale);
      if (height > chanceHeight(size / scale, dimensionAt(a), wary)) continue;
    }
    sets.union(a, b);
    tops[sets.find(a)] = wary ? (tops[a] * sizes[a] + tops[b] * sizes[b]) / size : Math.min(tops[a], tops[b]);
    sizes[sets.find(a)] = size;
  }
  return numberByFirstRow(sets.roots()).labels;
}

/** The islands, each parted where the graph of neighbours falls apart. With so many of them, chance hardly breaks even a line. */
function partedIslands({ indices, count, tree }: Survey): Int32Array {
  const islands = islandsOf(tree);
  const tied = Math.min(count, Math.ceil(1.7 * log(islands.length)));
  const sets = new UnionFind(islands.length);
  for (let row = 0; row < islands.length; row++)
    for (let at = row * count; at < row * count + tied; at++)
      if (islands[indices[at]] === islands[row]) sets.union(row, indices[at]);
  return numberByFirstRow(sets.roots()).labels;
}

export interface Peaks {
  labels: Int32Array;
  /** Whether the clusters are just the islands. */
  byGaps: boolean;
  /** Whether the finest scale saw one cluster. Coarse ones also find dips along a thin Gaussian. */
  doubtful: boolean;
  /** The least of the islands'. */
  dimension: number;
}

/**
 * The islands, each parted at its valleys. Of the results at several scales, it is the one most like the others. If `wary`,
 * a cluster's height is its mean and not its peak, which misses faint clusters but does not break a long band by chance.
 */
export async function densityPeaks(survey: Survey, progress: Progress, wary = false): Promise<Peaks> {
  const { lengths, count } = survey;
  const islands = partedIslands(survey);
  await progress.step();
  const dimensions = dimensionsOf(survey, islands);
  await progress.step();
  const links = linksOf(survey, islands);
  const results: Int32Array[] = [];
  for (const scale of SCALES.filter((each) => each <= Math.min(count, islands.length / 8))) {
    await progress.step();
    const radii = new Float64Array(islands.length).map((_, row) => lengths[row * count + scale - 1]);
    results.push(peaksAt(scale, radii, links, (row) => dimensions[islands[row]], wary));
  }
  let best = { labels: islands, likeness: -Infinity };
  for (const labels of results) {
    await progress.step();
    const likeness = results.reduce((sum, other) => sum + adjustedRand(labels, other), 0);
    if (likeness > best.likeness) best = { labels, likeness };
  }
  return {
    labels: best.labels,
    byGaps: best.labels.every((label, row) => label === islands[row]),
    dimension: dimensions.reduce((least, each) => Math.min(least, each)),
    doubtful: !(results[0] ?? islands).some(Boolean),
  };
}
