import { groupNodes, type Skeleton } from './skeleton.ts';

/**
 * A change in F counts only if it exceeds this share of F's terms. A smaller one may be rounding, which varies with
 * the data's units.
 */
export const ROUNDING = 1e-13;

export function meanLength(length: number, edges: number): number {
  return edges > 0 ? length / edges : 0;
}

/** The two terms of F = means - removed. */
export function measureCut(skeleton: Skeleton, cuts: readonly number[]): { means: number; removed: number } {
  const { size, parent, length, innerEdges, innerLength } = skeleton;
  const groups = groupNodes(skeleton, cuts);
  const edges = new Int32Array(cuts.length + 1);
  const sums = new Float64Array(cuts.length + 1);
  let removed = 0;
  for (let node = 0; node < size; node++) {
    const group = groups[node];
    edges[group] += innerEdges[node];
    sums[group] += innerLength[node];
    if (group !== groups[parent[node]]) removed += length[node];
    else if (node > 0) {
      edges[group]++;
      sums[group] += length[node];
    }
  }
  return { means: sums.reduce((means, sum, group) => means + meanLength(sum, edges[group]), 0), removed };
}
