import { invalid, show } from '../base/errors.ts';
import type { Clustering, Metric, Origin, Points } from '../base/types.ts';
import { components, type Edge } from './graph.ts';
import { clustering, groupsOf, indexOfLeast } from './labels.ts';
import { Sample } from './sample.ts';

export interface HdbscanOptions {
  minClusterSize?: number;
  minPoints?: number;
  metric?: Metric;
}

export interface Hdbscan extends Clustering, Origin {
  probabilities: Float64Array;
  reaches: Float64Array;
}

interface Cluster {
  /** Each of its rows, and the λ = 1 / height at which the row leaves it. */
  leaving: Map<number, number>;
  birth: number;
  death: number;
  children: Cluster[];
}

/** Prim's tree over a matrix of lengths. */
function leastTree(lengths: number[][]): Edge[] {
  const tree: Edge[] = [];
  let frontier = lengths[0].map((length, to) => ({ from: 0, to, length })).slice(1);
  while (frontier.length > 0) {
    const [next] = frontier.splice(indexOfLeast(frontier.map((edge) => edge.length)), 1);
    tree.push(next);
    frontier = frontier.map((edge) => {
      const length = lengths[next.to][edge.to];
      return length < edge.length ? { from: next.to, to: edge.to, length } : edge;
    });
  }
  return tree;
}

/** Follows a cluster down, removing all its longest edges at once, until it splits or dissolves. */
function follow(start: number[], birth: number, tree: Edge[], minSize: number): Cluster {
  const leaving = new Map<number, number>();
  for (let rows = start; ; ) {
    const inside = new Set(rows);
    const edges = tree.filter(({ from, to }) => inside.has(from) && inside.has(to));
    const height = edges.reduce((most, { length }) => Math.max(most, length), 0);
    const death = 1 / height;
    for (const row of rows) leaving.set(row, death);
    const labels = components(
      tree.length + 1,
      edges.filter(({ length }) => length < height),
    );
    const parts = [...new Set(rows.map((row) => labels[row]))]
      .map((label) => rows.filter((row) => labels[row] === label))
      .filter((part) => part.length >= minSize);
    if (parts.length !== 1) {
      return { leaving, birth, death, children: parts.map((part) => follow(part, death, tree, minSize)) };
    }
    rows = parts[0];
  }
}

function stability({ leaving, birth }: Cluster): number {
  return [...leaving.values()].reduce((sum, lambda) => sum + (lambda - birth), 0);
}

/** Excess of mass: the cluster itself, unless the best choice below it is more stable in all. */
function choose(cluster: Cluster): Cluster[] {
  const below = cluster.children.flatMap(choose);
  return below.reduce((sum, part) => sum + stability(part), 0) > stability(cluster) ? below : [cluster];
}

/**
 * HDBSCAN: the most stable clusters of single linkage under max(core(x), core(y), d(x, y)), where core(x) is
 * the distance to the `minPoints`-th nearest row, x included. The whole set is never a cluster.
 */
export function hdbscan(points: Points, options: HdbscanOptions = {}): Hdbscan {
  const { minClusterSize = 5, minPoints = minClusterSize, metric } = options;
  if (!Number.isInteger(minClusterSize) || minClusterSize < 2) {
    throw invalid(`minClusterSize must be a whole number of at least 2, not ${show(minClusterSize)}`);
  }
  if (!Number.isInteger(minPoints) || minPoints < 1) {
    throw invalid(`minPoints must be a whole number of at least 1, not ${show(minPoints)}`);
  }
  const sample = new Sample(points, { metric });
  const { rows, measure } = sample;
  const lengths = rows.map((a) => rows.map((b) => measure.length(a, b)));
  const cores = lengths.map((all) => all.toSorted((a, b) => a - b)[minPoints - 1] ?? Infinity);
  const tree = leastTree(
    lengths.map((all, i) => all.map((length, j) => Math.max(length, cores[i], cores[j]))),
  );
  const chosen = follow([...rows.keys()], 0, tree, minClusterSize).children.flatMap(choose);

  const labels = rows.map(() => -1);
  const probabilities = new Float64Array(rows.length);
  for (const [label, { leaving, death }] of chosen.entries()) {
    for (const [row, lambda] of leaving) {
      labels[row] = label;
      probabilities[row] = lambda === death ? 1 : lambda / death;
    }
  }
  const groups = groupsOf(labels, 'by first row').filter((group) => group >= 0);
  const reaches = Float64Array.from(groups, (group) => {
    const { leaving, birth } = chosen[group];
    return Math.min(1 / birth, 2 / Math.min(...leaving.values()));
  });
  return { ...sample.origin('hdbscan'), ...clustering(labels, groups), probabilities, reaches };
}
