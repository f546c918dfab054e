import { joinEdges } from '../../base/join-edges.ts';
import type { Clustering, Edges } from '../../base/types.ts';
import { UnionFind } from '../../base/union-find.ts';

type Clusters = Omit<Clustering, 'backend'>;

/**
 * Merges clusters by single linkage until at most `k` remain. The rows' spanning `tree` is enough, as it has the
 * shortest edge out of any cluster.
 */
export function linkClusters({ labels, sizes }: Clusters, tree: Edges, k: number): Clusters {
  const members = new Int32Array(sizes.length);
  for (const [row, label] of labels.entries()) members[label] = row;
  const sets = new UnionFind(labels.length);
  for (const [row, label] of labels.entries()) sets.union(row, members[label]);
  return joinEdges(sets, tree, sizes.length - k);
}
