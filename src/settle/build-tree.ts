import { boxesHelp } from '../filter/arrange.ts';
import { Frame } from '../filter/frame.ts';
import { Neighbors } from '../filter/neighbors.ts';
import type { Run } from '../run.ts';
import { findDuplicates } from '../space/duplicates.ts';
import type { Space } from '../space/space.ts';
import { EdgeList } from '../structures/edge-list.ts';
import type { Edges } from '../types.ts';
import { boruvka } from './boruvka.ts';

/** About how many coordinate pairs the tree's kernels compare. */
export function treeCost({ vectors: { size, width } }: Space): number {
  return size * width * (boxesHelp(size, width) ? 200 * 2 ** width : 2 * size);
}

export async function buildTree(space: Space, run: Run): Promise<Edges> {
  const edges = new EdgeList(space.size - 1);
  // The edge order hangs each copy on its first row, and joins groups of copies by their first rows.
  const { distinct, first } = findDuplicates(space.rows);
  for (let row = 0; row < space.size; row++) if (first[row] !== row) edges.add(first[row], row, 0);
  if (distinct.length > 1) {
    const index = await Neighbors.of(new Frame(space), space.vectors, distinct, run);
    await boruvka(space, index, run, edges);
    index.release();
  }
  return edges.sorted();
}
