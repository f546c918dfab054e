import { cluster, hierarchy } from 'd3-hierarchy';
import { type Clustering, type Dendrogram, type HierarchyNode, toHierarchy } from 'forel';
import type { Branches } from '../job/protocol.ts';

/** More would not be told apart on a phone. */
const LEAVES = 60;

/** Lays out the top of a dendrogram, coloured by the clusters of one cut. */
export function branchesOf(dendrogram: Dendrogram, { labels, sizes }: Clustering): Branches {
  const { merges } = dendrogram;
  const rows = labels.length;
  const steps = rows - sizes.length;
  const root = cluster<HierarchyNode>().separation(() => 1)(
    hierarchy(toHierarchy(dendrogram, { maxLeaves: LEAVES })),
  );
  const top = root.data.height;
  const share = (height: number): number => height / top || 0;

  function labelOf(id: number): number | undefined {
    if (id >= rows + steps) return undefined;
    let leaf = id;
    while (leaf >= rows) leaf = merges[4 * (leaf - rows)];
    return labels[leaf];
  }

  const lastMade = merges[4 * steps - 2] ?? 0;
  const firstLeft = merges[4 * steps + 2] ?? top;
  return {
    branches: root.links().map(({ source, target }) => ({
      x: target.x,
      height: target.children ? share(target.data.height) : 0,
      parentX: source.x,
      parentHeight: share(source.data.height),
      label: labelOf(target.data.id),
    })),
    leaves: root.leaves().length,
    top,
    cut: share(lastMade / 2 + firstLeft / 2),
  };
}
