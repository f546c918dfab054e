// The minimum spanning tree: of points by Borůvka's method, and of a matrix of lengths by Prim's.

import type { Call } from '../../backend/call.ts';
import { EdgeList } from '../../base/edge-list.ts';
import type { Progress } from '../../base/progress.ts';
import type { Edges } from '../../base/types.ts';
import type { Lengths } from '../../space/condensed.ts';
import { findDuplicates } from '../../space/duplicates.ts';
import type { Space } from '../../space/space.ts';
import { boxesHelp } from '../filter/arrange.ts';
import { Neighbors } from '../filter/neighbors.ts';
import { boruvka } from './boruvka.ts';

/** About how many coordinate pairs the tree's kernels compare. */
export function treeCost({ vectors: { size, width } }: Space): number {
  return size * width * (boxesHelp(size, width) ? 200 * 2 ** width : 2 * size);
}

/** The spanning tree of points, by Borůvka's rounds on a backend. */
export async function buildTree(space: Space, call: Call): Promise<Edges> {
  const edges = new EdgeList(space.size - 1);
  // Ties go to the lowest rows, so each duplicate joins its first copy, and only first copies need a search.
  const { distinct, first } = await findDuplicates(space.rows, call.progress);
  for (let row = 0; row < space.size; row++) if (first[row] !== row) edges.add(first[row], row, 0);
  if (distinct.length > 1) {
    const index = await Neighbors.of(space, distinct, call);
    await boruvka(space, index, call, edges);
    index.release();
  }
  return edges.sorted(call.progress);
}

/** The spanning tree by Prim's method, which under the strict order of edges gives Kruskal's. */
export async function treeOfLengths(lengths: Lengths, progress: Progress): Promise<Edges> {
  const { size } = lengths;
  const edges = new EdgeList(size - 1);
  const outside = Array.from({ length: size - 1 }, (_, i) => i + 1);
  const best = new Float64Array(size).fill(Infinity);
  const via = new Int32Array(size);
  const earlier = (a: number, b: number): number =>
    best[a] - best[b] ||
    Math.min(a, via[a]) - Math.min(b, via[b]) ||
    Math.max(a, via[a]) - Math.max(b, via[b]);
  for (let joined = 0; outside.length > 0; ) {
    let next = 0;
    for (let i = 0; i < outside.length; i++) {
      const row = outside[i];
      const length = lengths.length(joined, row);
      if (length < best[row] || (length === best[row] && joined < via[row]))
        [best[row], via[row]] = [length, joined];
      if (earlier(row, outside[next]) < 0) next = i;
    }
    [joined] = outside.splice(next, 1);
    edges.add(joined, via[joined], best[joined]);
    if (progress.due) await progress.step(1 - (outside.length / size) ** 2);
  }
  return edges.sorted(progress);
}
