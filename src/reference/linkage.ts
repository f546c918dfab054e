import { invalid } from '../base/errors.ts';
import type { Condensed, Metric, Points } from '../base/types.ts';
import { matrixOf } from './distances.ts';
import { compareEdges, components, type Edge } from './graph.ts';
import { measureOf } from './metrics.ts';
import { metricOf, readRows } from './rows.ts';

export interface LinkageOptions {
  method?: 'ward' | 'single' | 'complete' | 'average' | 'power';
  exponent?: number;
  metric?: Metric;
}

/** How far apart two clusters are, and the two rows that break a tie. */
export type Between = (a: number[], b: number[]) => Edge;

function mean(values: number[]): number {
  const sum = values.reduce((total, x) => total + x, 0);
  return Number.isFinite(sum)
    ? sum / values.length
    : values.reduce((total, x) => total + x / values.length, 0);
}

/** (mean of x^r)^(1/r), on ratios to the dominant value so that nothing overflows. */
function powerMean(values: number[], r: number): number {
  if (r === 1) return mean(values);
  const dominant = values.reduce((a, b) => (r > 0 ? Math.max(a, b) : Math.min(a, b)));
  if (r === Infinity || dominant === 0) return dominant;
  const logs = values.map((x) => Math.log(x / dominant));
  return dominant * Math.exp(r === 0 ? mean(logs) : Math.log1p(mean(logs.map((x) => Math.expm1(r * x)))) / r);
}

/** sqrt(2·na·nb/(na + nb))·|ca - cb|, with centroids as offsets from one of the rows. */
function ward(points: Points, metric?: Metric): [number, Between] {
  const { prepare, toVector } = measureOf(metric);
  const { length } = measureOf(typeof metric === 'object' ? metric : 'euclidean');
  const vectors = readRows(points).map(prepare).map(toVector);
  const between: Between = (a, b) => {
    const centroid = (rows: number[]): number[] =>
      vectors[a[0]].map((origin, c) => mean(rows.map((row) => vectors[row][c] - origin)));
    const factor = Math.sqrt((2 * a.length * b.length) / (a.length + b.length));
    return { from: a[0], to: b[0], length: factor * length(centroid(a), centroid(b)) };
  };
  return [vectors.length, between];
}

/**
 * The number of rows, and the method's distance between two clusters. Each cluster is a sorted list of rows, and the
 * one with the lower first row comes first.
 */
export function betweenOf(
  input: Points | Condensed,
  { method = 'ward', exponent, metric }: LinkageOptions,
): [number, Between] {
  if (method === 'ward') {
    if ('condensed' in input) throw invalid('method "ward" needs points');
    return ward(input, metricOf(input, metric));
  }
  const r = { single: -Infinity, complete: Infinity, average: 1, power: exponent }[method];
  if (r === undefined) throw invalid('method "power" needs an exponent');
  const matrix = matrixOf(input, metric);
  const between: Between = (a, b) => {
    const edges: Edge[] = [];
    for (const i of a) {
      for (const j of b) edges.push({ from: Math.min(i, j), to: Math.max(i, j), length: matrix[i][j] });
    }
    if (r === -Infinity) return edges.reduce((first, edge) => (compareEdges(edge, first) < 0 ? edge : first));
    const lengths = edges.map((edge) => edge.length);
    return { from: a[0], to: b[0], length: powerMean(lengths, r) };
  };
  return [matrix.length, between];
}

interface Cluster {
  id: number;
  /** The cluster's rows: `rows` in rising order, and `leaves` in the dendrogram's order. */
  rows: number[];
  leaves: number[];
  /** Its distances to the older clusters, the nearest last. */
  pairs: { other: Cluster; edge: Edge }[];
}

/** Merges the nearest two clusters, one pair at a time, measuring each distance from its definition. */
export function linkage(
  input: Points | Condensed,
  options: LinkageOptions = {},
): { merges: Float64Array; order: Int32Array } {
  const [size, between] = betweenOf(input, options);
  const clusters = new Set<Cluster>();
  const add = (id: number, leaves: number[]): void => {
    const rows = leaves.toSorted((a, b) => a - b);
    const pairs = Array.from(clusters, (other) => ({
      other,
      edge: other.rows[0] < rows[0] ? between(other.rows, rows) : between(rows, other.rows),
    }));
    clusters.add({ id, rows, leaves, pairs: pairs.sort((a, b) => compareEdges(b.edge, a.edge)) });
  };
  for (let row = 0; row < size; row++) add(row, [row]);
  const merges: number[] = [];
  for (let id = size; clusters.size > 1; id++) {
    const { own, other, edge } = [...clusters]
      .flatMap((own) => own.pairs.slice(-1).map((pair) => ({ own, ...pair })))
      .reduce((first, each) => (compareEdges(each.edge, first.edge) < 0 ? each : first));
    merges.push(other.id, own.id, edge.length, other.rows.length + own.rows.length);
    clusters.delete(own);
    clusters.delete(other);
    for (const { pairs } of clusters)
      while (pairs.length > 0 && !clusters.has(pairs[pairs.length - 1].other)) pairs.pop();
    add(id, [...other.leaves, ...own.leaves]);
  }
  return { merges: Float64Array.from(merges), order: Int32Array.from([...clusters][0].leaves) };
}

/** The clusters after the first n - k merges, or after those up to `height`. */
export function cutDendrogram(
  { merges }: { merges: ArrayLike<number> },
  { k, height = Infinity }: { k?: number; height?: number },
): { labels: Int32Array; sizes: Int32Array } {
  const size = merges.length / 4 + 1;
  const someRow = Array.from({ length: size }, (_, row) => row);
  const joins: Edge[] = [];
  for (let step = 0; step < size - (k ?? 1) && merges[4 * step + 2] <= height; step++) {
    joins.push({ from: someRow[merges[4 * step]], to: someRow[merges[4 * step + 1]], length: 0 });
    someRow.push(joins[step].from);
  }
  const labels = Int32Array.from(components(size, joins));
  const sizes = new Int32Array(size - joins.length);
  for (const label of labels) sizes[label]++;
  return { labels, sizes };
}
