import type { Condensed, Metric, Points } from '../base/types.ts';
import { matrixOf } from './distances.ts';
import { compareEdges, components, type Edge } from './graph.ts';

interface Labelled {
  labels: Int32Array;
  sizes: Int32Array;
}

/** The edges up to `limit` long, in order. */
function edgesOf(matrix: number[][], limit: number): Edge[] {
  const edges: Edge[] = [];
  for (const [from, lengths] of matrix.entries()) {
    for (let to = from + 1; to < lengths.length; to++) {
      if (lengths[to] <= limit) edges.push({ from, to, length: lengths[to] });
    }
  }
  return edges.sort(compareEdges);
}

/**
 * Merges the closest two clusters that have no distance over `cap` between them, until `k` remain. `clusterOf` holds
 * each row's cluster. One pass over the sorted edges is enough, since a refused pair of clusters stays refused.
 */
function singleLinkage(matrix: number[][], clusterOf: number[][], k: number, cap = Infinity): Labelled {
  let count = new Set(clusterOf).size;
  const refused = new Set<number>();
  for (const { from, to } of count > k ? edgesOf(matrix, cap) : []) {
    const [a, b] = [clusterOf[from], clusterOf[to]];
    const pair = a[0] * matrix.length + b[0];
    if (count <= k || a === b || refused.has(pair)) continue;
    if (a.some((i) => b.some((j) => matrix[i][j] > cap))) {
      refused.add(pair);
      continue;
    }
    const union = [...a, ...b];
    for (const row of union) clusterOf[row] = union;
    count--;
  }
  const clusters = [...new Set(clusterOf)];
  return {
    labels: Int32Array.from(clusterOf, (cluster) => clusters.indexOf(cluster)),
    sizes: Int32Array.from(clusters, (cluster) => cluster.length),
  };
}

/**
 * Visits the rows by rising distance R to their `neighbors`-th nearest other row. Each unassigned row starts a cluster
 * of the unassigned rows within R. Single linkage then merges these down to `k`.
 */
export function densityLinkage(
  points: Points,
  options: { neighbors?: number; k?: number; metric?: Metric } = {},
): Labelled {
  const matrix = matrixOf(points, options.metric);
  const rows = matrix.map((_, row) => row);
  const { neighbors = Math.min(5, rows.length - 1), k = rows.length } = options;
  // A row's length to itself sorts first.
  const radii = matrix.map((lengths) => Float64Array.from(lengths).sort()[neighbors]);
  const clusterOf: number[][] = new Array(rows.length);
  for (const seed of rows.toSorted((a, b) => radii[a] - radii[b] || a - b)) {
    if (clusterOf[seed]) continue;
    const cluster = rows.filter((row) => !clusterOf[row] && matrix[seed][row] <= radii[seed]);
    for (const row of cluster) clusterOf[row] = cluster;
  }
  return singleLinkage(matrix, clusterOf, k);
}

/** Single linkage that merges two clusters only if no two of their rows are over `maxDiameter` apart. */
export function cappedLinkage(
  points: Points,
  options: { maxDiameter: number; k?: number; metric?: Metric },
): Labelled {
  const matrix = matrixOf(points, options.metric);
  const alone = matrix.map((_, row) => [row]);
  return singleLinkage(matrix, alone, options.k ?? 1, options.maxDiameter);
}

function connectedClasses(matrix: number[][], threshold: number): number[][] {
  const classes: number[][] = [];
  components(matrix.length, edgesOf(matrix, threshold)).forEach((label, row) => {
    classes[label] ??= [];
    classes[label].push(row);
  });
  return classes;
}

/**
 * Finds the maximal cliques by adding one row at a time. A clique whose members are all adjacent to the new row gains
 * it. Any other clique stays, and its adjacent members form a new clique with the row, which is kept if it is maximal.
 */
function maximalCliques(matrix: number[][], threshold: number): number[][] {
  const touches = (row: number, clique: number[]): boolean =>
    clique.every((other) => other !== row && matrix[row][other] <= threshold);
  let cliques: number[][] = [[]];
  for (let row = 0; row < matrix.length; row++) {
    const parts = cliques.map((clique) => [...clique.filter((other) => touches(row, [other])), row]);
    const fresh = [...new Map(parts.map((clique) => [clique.join(), clique])).values()];
    cliques = [
      ...cliques.filter((clique) => !touches(row, clique)),
      ...fresh.filter((clique) => !matrix.slice(0, row).some((_, other) => touches(other, clique))),
    ];
  }
  return cliques.sort((a, b) => a.map((row, i) => row - b[i]).find((gap) => gap !== 0) ?? 0);
}

/** For each threshold, the components or the maximal cliques of the graph of pairs within it. */
export function thresholdClasses(
  input: Points | Condensed,
  options: { thresholds: ArrayLike<number>; overlap?: boolean; metric?: Metric },
): { levels: number[][][] } {
  const matrix = matrixOf(input, options.metric);
  const classes = options.overlap ? maximalCliques : connectedClasses;
  return { levels: Array.from(options.thresholds, (threshold) => classes(matrix, threshold)) };
}
