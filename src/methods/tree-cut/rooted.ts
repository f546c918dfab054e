import type { Edges } from '../../base/types.ts';

export interface RootedTree {
  /** Every vertex, each before its parent. The last is the root, vertex 0, which is its own parent. */
  upward: Int32Array;
  parent: Int32Array;
  /** The edge from each vertex to its parent. */
  edge: Int32Array;
}

/** Roots a tree by peeling off leaves. XORs of edge indices stand in for adjacency lists. */
export function rootTree(edges: Edges): RootedTree {
  const size = edges.from.length + 1;
  const tree = { upward: new Int32Array(size), parent: new Int32Array(size), edge: new Int32Array(size) };
  const degree = new Int32Array(size);
  attach(edges.from, degree, tree.edge);
  attach(edges.to, degree, tree.edge);
  peel(edges, degree, tree);
  return tree;
}

function attach(ends: Int32Array, degree: Int32Array, edge: Int32Array): void {
  for (let e = 0; e < ends.length; e++) {
    degree[ends[e]]++;
    edge[ends[e]] ^= e;
  }
}

function peel({ from, to }: Edges, degree: Int32Array, { upward, parent, edge }: RootedTree): void {
  for (let start = 1, count = 0; start < degree.length; start++) {
    for (let leaf = start; leaf !== 0 && degree[leaf] === 1; leaf = parent[leaf]) {
      const above = from[edge[leaf]] ^ to[edge[leaf]] ^ leaf;
      upward[count++] = leaf;
      parent[leaf] = above;
      degree[leaf] = 0;
      degree[above]--;
      edge[above] ^= edge[leaf];
    }
  }
}
