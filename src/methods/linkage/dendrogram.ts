import { identity } from '../../base/arrays.ts';
import { invalid, show } from '../../base/errors.ts';
import type { Edges } from '../../base/types.ts';
import { UnionFind } from '../../base/union-find.ts';
import { isList } from '../../space/points.ts';

/**
 * Builds SciPy's linkage matrix from edges in merge order. Each edge names one row of each of the two clusters that
 * it joins.
 */
export function mergesOf({ from, to, lengths }: Edges): Float64Array {
  const size = lengths.length + 1;
  const merges = new Float64Array(4 * lengths.length);
  const sets = new UnionFind(size);
  const nodes = identity(size);
  const counts = new Int32Array(size).fill(1);
  for (let step = 0, height = 0; step < lengths.length; step++) {
    const a = sets.find(from[step]);
    const b = sets.find(to[step]);
    // Rounding may put a parent slightly below its child.
    height = Math.max(height, lengths[step]);
    if (!Number.isFinite(height)) throw invalid(`the height that joins rows ${a} and ${b} overflows float64`);
    merges[4 * step] = Math.min(nodes[a], nodes[b]);
    merges[4 * step + 1] = Math.max(nodes[a], nodes[b]);
    merges[4 * step + 2] = height;
    merges[4 * step + 3] = counts[Math.min(a, b)] = counts[a] + counts[b];
    nodes[Math.min(a, b)] = size + step;
    sets.union(a, b);
  }
  return merges;
}

/** The rows from left to right, with each merge's first cluster on the left. */
export function leafOrder(merges: Float64Array): Int32Array {
  const size = merges.length / 4 + 1;
  const starts = new Int32Array(2 * size - 1);
  for (let step = size - 2; step >= 0; step--) {
    const left = merges[4 * step];
    starts[left] = starts[size + step];
    starts[merges[4 * step + 1]] = starts[left] + (left < size ? 1 : merges[4 * (left - size) + 3]);
  }
  const order = new Int32Array(size);
  for (let row = 0; row < size; row++) order[starts[row]] = row;
  return order;
}

/** Checks the `merges` of a caller's dendrogram, which may have been through JSON. */
export function readMerges(dendrogram: unknown): ArrayLike<number> {
  const merges = (dendrogram as { merges?: ArrayLike<number> } | undefined)?.merges;
  if (!isList(merges) || merges.length % 4 !== 0) {
    throw invalid(
      `a dendrogram is the awaited result of linkage, with 4 numbers a merge, not ${show(dendrogram)}`,
    );
  }
  const size = merges.length / 4 + 1;
  const used = new Uint8Array(2 * size);
  for (let step = 0; step < size - 1; step++) {
    for (let at = 4 * step; at < 4 * step + 2; at++) {
      const node = merges[at];
      if (!Number.isInteger(node) || node < 0 || node >= size + step || used[node]++) {
        throw invalid(`merge ${step} joins ${show(node)}, which is not a cluster at that step`);
      }
    }
    if (!Number.isFinite(merges[4 * step + 2]))
      throw invalid(`merge ${step} has height ${show(merges[4 * step + 2])}`);
  }
  return merges;
}
