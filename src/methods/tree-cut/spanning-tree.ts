import { type CallOptions, checkOptions, perform } from '../../backend/call.ts';
import { costOf, TREE } from '../../backend/costs.ts';
import { originOf } from '../../base/origin.ts';
import type { Condensed, Metric, Points, SpanningTree } from '../../base/types.ts';
import { RowIndex } from '../../exact/row-index.ts';
import { metricOf } from '../../space/points.ts';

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
  const metric = metricOf(points, options);
  const index = RowIndex.of(points, metric);
  const origin = originOf('spanningTree', metric);
  return perform(options, costOf(TREE, index.cost()), async (call) => ({
    ...origin,
    ...(await index.spanningTree(call)),
  }));
}
