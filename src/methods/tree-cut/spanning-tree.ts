import { type CallOptions, checkOptions, perform } from '../../backend/call.ts';
import { originOf } from '../../base/origin.ts';
import type { Condensed, Metric, Points, SpanningTree } from '../../base/types.ts';
import { treeCost, treeOf } from '../../exact/settle/build-tree.ts';
import { readLengths } from '../../space/lengths.ts';

export interface SpanningTreeOptions extends CallOptions {
  metric?: Metric;
}

/**
 * The minimum spanning tree: the n - 1 edges that Kruskal's method takes when edges are ordered by
 * (length, lower row, higher row).
 */
export async function spanningTree(
  points: Points | Condensed,
  options: SpanningTreeOptions = {},
): Promise<SpanningTree> {
  checkOptions('spanningTree', options, ['metric']);
  const space = readLengths(points, options.metric);
  const origin = originOf('spanningTree', options.metric);
  return perform(options, treeCost(space), async (call) => ({
    ...origin,
    ...(await treeOf(space, call)),
  }));
}
