/** The top of a dendrogram as strokes, for the report and the demo. */
import { cluster, hierarchy } from 'd3-hierarchy';
import type { Clustering } from '../../base/types.ts';
import type { Dendrogram } from '../../methods/linkage/linkage.ts';
import { type HierarchyNode, toHierarchy } from '../../methods/linkage/to-hierarchy.ts';
import { metresOfHeight } from '../prepare/places.ts';
import { counted, rounded } from './figures.ts';

/** The most leaves to draw. More would be illegible on a phone. */
const MAX_LEAVES = 60;

/** A dendrogram as SVG paths in a unit square. */
export interface Branches {
  /** Each branch with its cluster's label. Branches above the cut have none. */
  strokes: { path: string; label?: number }[];
  cut: string;
  /** Each leaf's horizontal position, and its row if the leaf is a single row. */
  leaves: { x: number; row?: number }[];
  caption: string;
}

/**
 * Lays out the dendrogram. The cut is drawn at `height` if that is given, else midway between the merges on either side
 * of it. Between places the caption is in kilometres, and that conversion depends on the `linkage`.
 */
export function branchesOf(
  dendrogram: Dendrogram,
  { labels, sizes }: Clustering,
  height?: number,
  linkage?: unknown,
): Branches {
  const { merges } = dendrogram;
  const rows = labels.length;
  const steps = rows - sizes.length;
  const root = cluster<HierarchyNode>().separation(() => 1)(
    hierarchy(toHierarchy(dendrogram, { maxLeaves: MAX_LEAVES })),
  );
  const top = root.data.height;
  const cut = height ?? (merges[4 * steps - 2] ?? 0) / 2 + (merges[4 * steps + 2] ?? top) / 2;
  const down = (length: number): number => 1 - (Math.min(1, length / top) || 0);

  function labelOf(id: number): number | undefined {
    if (id >= rows + steps) return undefined;
    let leaf = id;
    while (leaf >= rows) leaf = merges[4 * (leaf - rows)];
    return labels[leaf];
  }

  const strokes = root.links().flatMap(({ source, target: { x, children, data } }) => {
    const [label, foot] = [labelOf(data.id), children ? data.height : 0];
    const from = (start: number): string => `M${x} ${down(start)}V${down(source.data.height)}H${source.x}`;
    if (label === undefined || source.data.height <= cut) return { path: from(foot), label };
    return [{ path: from(cut) }, { path: `M${x} ${down(foot)}V${down(cut)}`, label }];
  });
  const leaves = root.leaves().map(({ x, data: { id } }) => ({ x, row: id < rows ? id : undefined }));
  const spell = (length: number): string =>
    dendrogram.metric === 'haversine'
      ? `${rounded(Number(((length * metresOfHeight(linkage)) / 1000).toPrecision(5)))} km`
      : rounded(length);
  const part = leaves.length < rows ? ` The last ${counted(leaves.length - 1, 'merge')} are drawn.` : '';
  return {
    strokes,
    cut: `M0 ${down(cut)}H1`,
    leaves,
    caption: `Dendrogram, cut at height ${spell(cut)} of ${spell(top)}.${part}`,
  };
}
