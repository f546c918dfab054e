// A weighted graph whose nodes may stand for groups of rows.

import { identity } from '../../base/arrays.ts';
import type { Progress, Slices } from '../../base/progress.ts';
import type { NeighborLists } from '../../exact/settle/neighbor-lists.ts';
import { fuzzyGraph } from '../map/fuzzy-graph.ts';

/** Each edge is listed at both its ends. Weights are whole numbers, so their sums are exact in any order. */
export interface Network {
  size: number;
  /** The offset of each node's edges, followed by the total number of edges. */
  starts: Int32Array;
  others: Int32Array;
  weights: Float64Array;
  /** Each node's summed edge weights, including those of edges inside it. */
  degrees: Float64Array;
  /** The sum of all degrees, 2m. */
  total: number;
}

/** The map's graph of neighbours, without the edges whose weight rounds to 0. */
export async function networkOf(lists: NeighborLists, progress: Progress): Promise<Network> {
  const size = lists.indices.length / lists.count;
  const graph = await fuzzyGraph(lists, identity(size), progress, Infinity);
  const starts = new Int32Array(size + 1);
  const others = new Int32Array(graph.starts[size]);
  const weights = new Float64Array(others.length);
  const degrees = new Float64Array(size);
  for (let node = 0, edge = 0; node < size; starts[++node] = edge) {
    for (let at = 2 * graph.starts[node]; at < 2 * graph.starts[node + 1]; at += 2) {
      if (graph.edges[at + 1] === 0) continue;
      others[edge] = graph.edges[at];
      weights[edge++] = graph.edges[at + 1];
      degrees[node] += graph.edges[at + 1];
    }
  }
  return { size, starts, others, weights, degrees, total: degrees.reduce((sum, degree) => sum + degree) };
}

/** Sums the weights from some nodes to each group that they touch. */
export class GroupWeights {
  /** The first `count` are the groups touched, in the order met. */
  readonly groups: Int32Array;
  /** The summed weight to each group. */
  readonly weights: Float64Array;
  count = 0;

  constructor(size: number) {
    this.groups = new Int32Array(size);
    this.weights = new Float64Array(size);
  }

  add({ starts, others, weights }: Network, node: number, groupOf: Int32Array): void {
    const { groups, weights: sums } = this;
    let { count } = this;
    for (let edge = starts[node], end = starts[node + 1]; edge < end; edge++) {
      const group = groupOf[others[edge]];
      if (sums[group] === 0) groups[count++] = group;
      sums[group] += weights[edge];
    }
    this.count = count;
  }

  clear(): void {
    while (this.count > 0) this.weights[this.groups[--this.count]] = 0;
  }
}

/** The network with a node for each of `size` groups. */
export function* aggregate(network: Network, groupOf: Int32Array, size: number): Slices<Network> {
  const starts = new Int32Array(size + 1);
  const others = new Int32Array(Math.min(size * size, network.starts[network.size]));
  const weights = new Float64Array(others.length);
  const degrees = new Float64Array(size);
  // Each group's nodes as a linked list, in ascending order.
  const [heads, next] = [new Int32Array(size).fill(-1), new Int32Array(network.size)];
  for (let node = network.size - 1; node >= 0; node--) {
    next[node] = heads[groupOf[node]];
    heads[groupOf[node]] = node;
  }
  const links = new GroupWeights(size);
  for (let group = 0, edge = 0; group < size; starts[++group] = edge) {
    for (let node = heads[group]; node >= 0; node = next[node]) {
      links.add(network, node, groupOf);
      degrees[group] += network.degrees[node];
    }
    for (let at = 0; at < links.count; at++) {
      if (links.groups[at] === group) continue;
      others[edge] = links.groups[at];
      weights[edge++] = links.weights[links.groups[at]];
    }
    links.clear();
    if (group % 1024 === 1023) yield;
  }
  return { size, starts, others, weights, degrees, total: network.total };
}

/** Q = Σ over communities of w/m - γ·(d/2m)², for the weight w inside one and its summed degree d. */
export function modularityOf(network: Network, labels: Int32Array, resolution = 1): number {
  const { size, starts, others, weights, degrees, total } = network;
  const sums = new Float64Array(size);
  let cut = 0;
  for (let node = 0; node < size; node++) {
    sums[labels[node]] += degrees[node];
    for (let edge = starts[node]; edge < starts[node + 1]; edge++)
      if (labels[others[edge]] !== labels[node]) cut += weights[edge];
  }
  return 1 - cut / total - resolution * sums.reduce((sum, degree) => sum + (degree / total) ** 2, 0);
}
