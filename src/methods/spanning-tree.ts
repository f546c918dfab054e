import { originOf } from '../call/origin.ts';
import { boxesHelp } from '../filter/arrange.ts';
import { Frame } from '../filter/frame.ts';
import { Neighbors } from '../filter/neighbors.ts';
import { type CallOptions, checkOptions, perform, type Run } from '../run.ts';
import { boruvka } from '../settle/boruvka.ts';
import { findDuplicates } from '../space/duplicates.ts';
import { readSpace, type Space } from '../space/space.ts';
import { EdgeList } from '../structures/edge-list.ts';
import type { Edges, Metric, Points, SpanningTree } from '../types.ts';

export interface SpanningTreeOptions extends CallOptions {
  metric?: Metric;
}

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

/**
 * The minimum spanning tree: the n - 1 edges that Kruskal's method takes when edges are ordered by
 * (length, lower row, higher row).
 */
export async function spanningTree(points: Points, options: SpanningTreeOptions = {}): Promise<SpanningTree> {
  checkOptions('spanningTree', options, ['metric']);
  const space = readSpace(points, options.metric);
  const origin = originOf('spanningTree', options.metric);
  return perform(options, treeCost(space), async (run) => ({ ...origin, ...(await buildTree(space, run)) }));
}
