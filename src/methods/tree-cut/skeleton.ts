// Shrinks a tree to the edges that can be cut without leaving a cluster too small.

import type { Masses } from './floor.ts';
import type { RootedTree } from './rooted.ts';

/**
 * A tree with every edge contracted that has less than the floor on one side. Nodes are numbered in
 * preorder, so the subtree of `v` is `v` to `end[v] - 1`. A cut is named by the node below it.
 */
export interface Skeleton {
  size: number;
  floor: number;
  parent: Int32Array;
  end: Int32Array;
  /** Index and length of the edge to the parent. */
  edge: Int32Array;
  length: Float64Array;
  mass: Float64Array;
  /** Number and total length of the edges contracted into each node. */
  innerEdges: Int32Array;
  innerLength: Float64Array;
  /** Every node but the root, by the edge to its parent: longest first, and of equal edges the later first. */
  longestFirst: Int32Array;
  /** The node of each vertex of the tree. */
  nodeOf: Int32Array;
}

export function contract(tree: RootedTree, lengths: Float64Array, masses: Masses, floor: number): Skeleton {
  const { kept, nodesBelow } = findKept(tree, masses, floor);
  const size = nodesBelow[0] + 1;
  const parent = new Int32Array(size);
  const end = new Int32Array(size).fill(size);
  const edge = new Int32Array(size);
  const length = new Float64Array(size);
  const mass = new Float64Array(size);
  const innerEdges = new Int32Array(size);
  const innerLength = new Float64Array(size);
  const nodeOf = new Int32Array(kept.length);
  const nodeBelowEdge = new Int32Array(lengths.length);
  const nextChild = new Int32Array(size).fill(1);

  mass[0] = masses.each[0];
  for (let i = tree.upward.length - 2; i >= 0; i--) {
    const vertex = tree.upward[i];
    const e = tree.edge[vertex];
    const above = nodeOf[tree.parent[vertex]];
    const node = kept[vertex] ? nextChild[above] : above;
    nodeOf[vertex] = node;
    mass[node] += masses.each[vertex];
    if (kept[vertex]) {
      parent[node] = above;
      edge[node] = e;
      length[node] = lengths[e];
      end[node] = node + 1 + nodesBelow[vertex];
      nextChild[node] = node + 1;
      nextChild[above] = end[node];
      nodeBelowEdge[e] = node;
    } else {
      innerEdges[node]++;
      innerLength[node] += lengths[e];
    }
  }

  const longestFirst = new Int32Array(size - 1);
  for (let e = lengths.length - 1, count = 0; e >= 0; e--) {
    if (nodeBelowEdge[e] > 0) longestFirst[count++] = nodeBelowEdge[e];
  }
  return { size, floor, parent, end, edge, length, mass, innerEdges, innerLength, longestFirst, nodeOf };
}

/** Whether each vertex's edge to its parent stays, and how many edges that stay lie below the vertex. */
function findKept(
  { upward, parent }: RootedTree,
  masses: Masses,
  floor: number,
): { kept: Uint8Array; nodesBelow: Int32Array } {
  const below = masses.each.slice();
  const kept = new Uint8Array(below.length);
  const nodesBelow = new Int32Array(below.length);
  for (let i = 0; i < upward.length - 1; i++) {
    const vertex = upward[i];
    if (below[vertex] >= floor && masses.total - below[vertex] >= floor) kept[vertex] = 1;
    below[parent[vertex]] += below[vertex];
    nodesBelow[parent[vertex]] += nodesBelow[vertex] + kept[vertex];
  }
  return { kept, nodesBelow };
}

/** Each node's group after the cuts: 0 for the root's, and i + 1 for the one below `cuts[i]`. */
export function groupNodes({ size, parent }: Skeleton, cuts: readonly number[]): Int32Array {
  const groups = new Int32Array(size);
  cuts.forEach((node, i) => {
    groups[node] = i + 1;
  });
  for (let node = 1; node < size; node++) groups[node] ||= groups[parent[node]];
  return groups;
}
