import { invalid, show } from '../base/errors.ts';
import type { Clustering, Metric, Origin, Points } from '../base/types.ts';
import { components, type Edge } from './graph.ts';
import { clustering, groupsOf, indexOfLeast } from './labels.ts';
import { readRows } from './rows.ts';
import { Sample } from './sample.ts';

export interface HdbscanOptions {
  minClusterSize?: number;
  minPoints?: number;
  selection?: 'mass' | 'leaf';
  mergeDistance?: number;
  allowSingleCluster?: boolean;
  assignNoise?: boolean;
  distinct?: boolean;
  metric?: Metric;
}

export interface Hdbscan extends Clustering, Origin {
  probabilities: Float64Array;
  reaches: Float64Array;
  outlierScores: Float64Array;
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

function leavesOf(cluster: Cluster): Cluster[] {
  return cluster.children.length > 0 ? cluster.children.flatMap(leavesOf) : [cluster];
}

/** Replaces each chosen cluster with its highest ancestor that splits below the merge distance, if it has one. */
function merge(cluster: Cluster, chosen: Cluster[], mergeDistance: number): Cluster[] {
  if (chosen.includes(cluster) || cluster.death > 1 / mergeDistance) return [cluster];
  return cluster.children.flatMap((child) => merge(child, chosen, mergeDistance));
}

/** Writes each row's GLOSH score, and gives the greatest λ in the cluster. */
function scoreOutliers({ leaving, death, children }: Cluster, scores: Float64Array): number {
  const densest = Math.max(death, ...children.map((child) => scoreOutliers(child, scores)));
  for (const [row, lambda] of leaving)
    if (!children.some((child) => child.leaving.has(row)))
      scores[row] = lambda === densest ? 0 : 1 - lambda / densest;
  return densest;
}

/** Clusters the distinct rows, and gives each duplicate the result of its first copy. */
function onDistinct(points: Points, options: HdbscanOptions): Hdbscan {
  const { rows } = new Sample(points, options);
  const keys = [...new Set(rows.map(String))];
  const places = rows.map((row) => keys.indexOf(String(row)));
  const given = readRows(points);
  const found = hdbscan(
    keys.map((_, place) => given[places.indexOf(place)]),
    { ...options, distinct: false },
  );
  return {
    ...found,
    ...clustering(
      places.map((place) => found.labels[place]),
      [...found.sizes.keys()],
    ),
    probabilities: Float64Array.from(places, (place) => found.probabilities[place]),
    outlierScores: Float64Array.from(places, (place) => found.outlierScores[place]),
  };
}

/**
 * HDBSCAN: the most stable clusters of single linkage under max(core(x), core(y), d(x, y)), where core(x) is
 * the distance to the `minPoints`-th nearest row, x included. The whole set is a cluster only if allowed.
 */
export function hdbscan(points: Points, options: HdbscanOptions = {}): Hdbscan {
  const { minClusterSize = 5, minPoints = minClusterSize, mergeDistance = 0, metric } = options;
  if (options.distinct) return onDistinct(points, options);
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
  const root = follow([...rows.keys()], 0, tree, minClusterSize);
  const enough = rows.length >= Math.max(minPoints, minClusterSize);
  const onlyDuplicates = options.selection === 'leaf' && root.death === Infinity;
  const tops = (options.allowSingleCluster || onlyDuplicates) && enough ? [root] : root.children;
  const select = options.selection === 'leaf' ? leavesOf : choose;
  const chosen = tops.flatMap((top) => merge(top, select(top), mergeDistance));
  const outlierScores = new Float64Array(rows.length);
  if (enough) scoreOutliers(root, outlierScores);
  if (chosen[0] === root)
    for (const [row, lambda] of root.leaving)
      if (lambda < Math.min(root.death, 1 / mergeDistance)) root.leaving.delete(row);

  const found = rows.map(() => -1);
  const probabilities = new Float64Array(rows.length);
  for (const [label, { leaving, death }] of chosen.entries()) {
    for (const [row, lambda] of leaving) {
      found[row] = label;
      probabilities[row] = lambda === death ? 1 : lambda / death;
    }
  }
  const held = [...rows.keys()].filter((row) => found[row] >= 0);
  const labels = found.map((label, row) =>
    label < 0 && options.assignNoise
      ? (found[held[indexOfLeast(held.map((other) => lengths[row][other]))]] ?? -1)
      : label,
  );
  const groups = groupsOf(labels, 'by first row').filter((group) => group >= 0);
  const reaches = Float64Array.from(groups, (group) => {
    const { leaving, birth } = chosen[group];
    return options.assignNoise ? Number.MAX_VALUE : Math.min(1 / birth, 2 / Math.min(...leaving.values()));
  });
  return {
    ...sample.origin('hdbscan'),
    ...clustering(labels, groups),
    probabilities,
    outlierScores,
    reaches,
  };
}
