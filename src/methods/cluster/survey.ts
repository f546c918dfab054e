// What all of `cluster`'s candidates share: one graph of neighbours and one spanning tree, over distinct rows.

import { type Call, part } from '../../backend/call.ts';
import { countSizes, labelCount } from '../../base/labels.ts';
import type { Edges } from '../../base/types.ts';
import { RowIndex } from '../../exact/row-index.ts';
import type { NeighborLists } from '../../exact/settle/neighbor-lists.ts';
import type { Space } from '../../space/space.ts';

/** The neighbours that make a row's edges in the graph. */
export const TIED = 10;

/** Lengths are chords here, which grow like distances under every metric. */
export interface Survey extends NeighborLists {
  space: Space;
  /** Slots a row. */
  count: number;
  tree: Edges;
}

/** There are two rows at least. */
export async function survey(space: Space, most: number, call: Call): Promise<Survey> {
  const count = Math.min(most, space.size - 1);
  const index = new RowIndex(space);
  const { indices, lengths } = await index.nearest(count, part(call, 0, 0.6));
  const tree = await index.spanningTree(part(call, 0.6, 1));
  for (const each of [lengths, tree.lengths])
    for (let at = 0; at < each.length; at++)
      each[at] = Math.min(Number.MAX_VALUE, space.geometry.toChord(each[at]));
  return { space, count, indices, lengths, tree };
}

/**
 * How much of the graph a clustering cuts: for each cluster, the share of its rows' neighbours that lie outside it, over
 * the share of all rows that do; then the mean. Random labels have about 1.
 */
export function cutShare({ indices, count }: Survey, labels: Int32Array, neighbors = TIED): number {
  const sizes = countSizes(labels, labelCount(labels));
  // A row of a tiny table has no ten neighbours in its own cluster.
  const tied = Math.max(1, Math.min(neighbors, count, Math.floor(labels.length / sizes.length / 2)));
  let sum = 0;
  for (let row = 0; row < labels.length; row++) {
    const size = sizes[labels[row]];
    for (let at = row * count; at < row * count + tied; at++)
      if (labels[indices[at]] !== labels[row]) sum += 1 / (size * (1 - size / labels.length));
  }
  return sum / tied / sizes.filter(Boolean).length;
}
