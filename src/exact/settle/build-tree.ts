// The minimum spanning tree: of points by Borůvka's method, and of a matrix of lengths by Prim's.

import type { Call } from '../../backend/call.ts';
import { EdgeList } from '../../base/edge-list.ts';
import type { Progress } from '../../base/progress.ts';
import type { Edges } from '../../base/types.ts';
import type { Lengths } from '../../space/condensed.ts';
import { findDuplicates } from '../../space/duplicates.ts';
import { Space } from '../../space/space.ts';
import { boxesHelp } from '../filter/arrange.ts';
import { Neighbors } from '../filter/neighbors.ts';
import { boruvka } from './boruvka.ts';
import { Sweep } from './sweep.ts';

/** About how many coordinate pairs the tree's kernels compare. */
export function treeCost(source: Lengths): number {
  if (!(source instanceof Space)) return 0;
  const { size, width } = source.vectors;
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

/** The first place from `start` whose length may better its best, or whose best is at most `least`. Few are. */
function firstOpen(
  lengths: Float64Array,
  best: Float64Array,
  start: number,
  end: number,
  least: number,
): number {
  let at = start;
  while (at < end && lengths[at] > best[at] && best[at] > least) at++;
  return at;
}

/** The spanning tree by Prim's method, which under the strict order of edges gives Kruskal's. No edge is under its ends' `cores`. */
export async function treeOfLengths(
  source: Lengths,
  progress: Progress,
  cores?: Float64Array,
): Promise<Edges> {
  const { size } = source;
  const edges = new EdgeList(size - 1);
  const outside = await Sweep.of(source, progress);
  const { rows } = outside;
  // By place: the shortest edge into the tree, and its other end.
  const best = new Float64Array(size).fill(Infinity);
  const via = new Int32Array(size);
  const winsTie = (a: number, b: number): boolean =>
    (Math.min(rows[a], via[a]) - Math.min(rows[b], via[b]) ||
      Math.max(rows[a], via[a]) - Math.max(rows[b], via[b])) < 0;
  const nextAfter = (joined: number): number => {
    const lengths = outside.from(joined);
    const { size: left } = outside;
    let next = 0;
    for (
      let at = firstOpen(lengths, best, 0, left, Infinity);
      at < left;
      at = firstOpen(lengths, best, at + 1, left, best[next])
    ) {
      const length = cores ? Math.max(lengths[at], cores[joined], cores[rows[at]]) : lengths[at];
      if (length < best[at] || (length === best[at] && joined < via[at])) {
        best[at] = length;
        via[at] = joined;
      }
      if (best[at] < best[next] || (best[at] === best[next] && winsTie(at, next))) next = at;
    }
    return next;
  };
  for (let next = 0; outside.size > 1; ) {
    const joined = rows[next];
    outside.remove(next);
    best[next] = best[outside.size];
    via[next] = via[outside.size];
    next = nextAfter(joined);
    edges.add(rows[next], via[next], best[next]);
    if (progress.due) await progress.step(1 - (outside.size / size) ** 2);
  }
  outside.release();
  return edges.sorted(progress);
}

export function treeOf(source: Lengths, call: Call): Promise<Edges> {
  return source instanceof Space ? buildTree(source, call) : treeOfLengths(source, call.progress);
}
