import type { Edges } from '../types.ts';

export interface RootedTree {
  /** Every vertex but the root, which is vertex 0, each before its parent. */
  upward: Int32Array;
  parent: Int32Array;
  /** The edge from each vertex to its parent. */
  edge: Int32Array;
}

/** Roots a tree by peeling off leaves. XORs of edge indices stand in for adjacency lists. */
export function rootTree({ from, to }: Edges): RootedTree {
  const size = from.length + 1;
  const degree = new Int32Array(size);
  const edge = new Int32Array(size);
  for (let e = 0; e < from.length; e++) {
    degree[from[e]]++;
    degree[to[e]]++;
    edge[from[e]] ^= e;
    edge[to[e]] ^= e;
  }
  const upward = new Int32Array(size - 1);
  const parent = new Int32Array(size);
  for (let start = 1, count = 0; start < size; start++) {
    for (let leaf = start; leaf !== 0 && degree[leaf] === 1; leaf = parent[leaf]) {
      const above = from[edge[leaf]] ^ to[edge[leaf]] ^ leaf;
      upward[count++] = leaf;
      parent[leaf] = above;
      degree[leaf] = 0;
      degree[above]--;
      edge[above] ^= edge[leaf];
    }
  }
  return { upward, parent, edge };
}
