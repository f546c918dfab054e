import { invalid, show } from '../base/errors.ts';
import type { Clustering, Metric, Points } from '../base/types.ts';
import { compareEdges, components, type Edge } from './graph.ts';
import { unitOf } from './metrics.ts';
import { spanningTree } from './spanning-tree.ts';

export interface Tree {
  from: ArrayLike<number>;
  to: ArrayLike<number>;
  lengths: ArrayLike<number>;
}

export interface TreeCutOptions {
  k: number;
  minClusterSize?: number;
  criterion?: 'spread' | 'longest';
  metric?: Metric;
  /** Ignored: the enumeration always runs to the end. */
  searchBudget?: number;
}

export interface TreeCut extends Clustering {
  objective: number;
  optimal: true;
  cuts: Int32Array;
  minClusterSize: number;
}

/**
 * Tries every way to remove k-1 edges. Of those that meet the size floor, `'spread'` takes the least
 * F = Σ groups (mean edge length inside) - Σ removed lengths, and `'longest'` takes the one whose edges
 * come last in the order of edges, compared from the longest down. `objective` is F under both.
 */
export function treeCut(input: Points | Tree, options: TreeCutOptions): TreeCut {
  return enumerateCuts('lengths' in input ? input : spanningTree(input, options), options);
}

/** `treeCut` on a tree with one mass per vertex, in which `minClusterSize` is measured. */
export function enumerateCuts(tree: Tree, options: TreeCutOptions, masses?: ArrayLike<number>): TreeCut {
  const { k, minClusterSize, criterion } = options;
  const size = tree.lengths.length + 1;
  if (!Number.isInteger(k) || k < 1 || k > size) throw invalid(`k must be from 1 to ${size}, not ${show(k)}`);
  const mass = Array.from({ length: size }, (_, vertex) => masses?.[vertex] ?? 1);
  const wanted = minClusterSize ?? Math.max(1, Math.floor(sum(mass) / (5 * k)));
  const unit = unitOf(tree.lengths);
  const edges = Array.from(tree.lengths, (length, index) => ({
    from: Math.min(tree.from[index], tree.to[index]),
    to: Math.max(tree.from[index], tree.to[index]),
    length,
    index,
  })).sort(compareEdges);

  let best = { floor: -1, objective: Infinity, labels: [0], removed: edges };
  for (const removed of choices(edges.toReversed(), k - 1)) {
    const kept = edges.filter((edge) => !removed.includes(edge));
    const labels = components(size, kept);
    let floor = wanted;
    let means = 0;
    for (let group = 0; group < k; group++) {
      floor = Math.min(floor, Math.floor(sum(mass.filter((_, vertex) => labels[vertex] === group))));
      const inside = kept.filter((edge) => labels[edge.from] === group);
      if (inside.length > 0) means += totalLength(inside, unit) / inside.length;
    }
    const objective = means - totalLength(removed, unit);
    const lower = criterion !== 'longest' && objective < best.objective;
    if (floor > best.floor || (floor === best.floor && lower)) best = { floor, objective, labels, removed };
    if (criterion === 'longest' && floor === wanted) break;
  }

  if (minClusterSize !== undefined && best.floor < wanted) {
    throw invalid(`minClusterSize ${wanted} cannot be met; the greatest possible is ${best.floor}`);
  }
  if (!Number.isFinite(best.objective * unit)) throw invalid('the objective overflows');
  const sizes = new Int32Array(k);
  for (const label of best.labels) sizes[label]++;
  return {
    labels: Int32Array.from(best.labels),
    sizes,
    objective: best.objective * unit,
    optimal: true,
    cuts: Int32Array.from(best.removed, (edge) => edge.index).sort(),
    minClusterSize: best.floor,
    backend: 'cpu',
  };
}

/** Every choice of `count` items, in dictionary order. */
function* choices<T>(items: T[], count: number): Generator<T[]> {
  const at = Array.from({ length: count }, (_, place) => place);
  for (;;) {
    yield at.map((index) => items[index]);
    const place = at.findLastIndex((index, p) => index < items.length - count + p);
    if (place < 0) return;
    at[place]++;
    for (let p = place + 1; p < count; p++) at[p] = at[p - 1] + 1;
  }
}

function sum(values: number[]): number {
  return values.reduce((total, x) => total + x, 0);
}

function totalLength(edges: Edge[], unit: number): number {
  return sum(edges.map((edge) => edge.length / unit));
}
