import { checkNames, wholeNumber } from '../../base/options.ts';
import type { Merges } from './cut-dendrogram.ts';
import { readMerges } from './dendrogram.ts';

export interface HierarchyNode {
  /** The cluster's number in `merges`: under n it is a row. */
  id: number;
  height: number;
  /** Rows under it. */
  size: number;
  children?: HierarchyNode[];
}

/** The nested form that `d3-hierarchy` reads. With `maxLeaves`, the clusters of the cut at that k are its leaves. */
export function toHierarchy(dendrogram: Merges, options: { maxLeaves?: number } = {}): HierarchyNode {
  checkNames('toHierarchy', options, ['maxLeaves']);
  const merges = readMerges(dendrogram);
  const rows = merges.length / 4 + 1;
  const folded = rows - wholeNumber('maxLeaves', options.maxLeaves ?? rows, 1);
  const nodes: HierarchyNode[] = Array.from({ length: rows }, (_, id) => ({ id, height: 0, size: 1 }));
  for (let step = 0; step < rows - 1; step++) {
    const children = [nodes[merges[4 * step]], nodes[merges[4 * step + 1]]];
    const node = { id: rows + step, height: merges[4 * step + 2], size: children[0].size + children[1].size };
    nodes.push(step < folded ? node : { ...node, children });
  }
  return nodes[nodes.length - 1];
}
