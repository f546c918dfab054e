// Linkage under a cap, from Aivazyan and others: single linkage that refuses any merge which would make a cluster too
// wide.

import { type CallOptions, checkOptions, perform } from '../../backend/call.ts';
import { costOf, TREE } from '../../backend/costs.ts';
import { EdgeList } from '../../base/edge-list.ts';
import { joinEdges } from '../../base/join-edges.ts';
import { nonNegative, rowCount } from '../../base/options.ts';
import { originOf } from '../../base/origin.ts';
import type { Clustering, Metric, Origin, Points } from '../../base/types.ts';
import { UnionFind } from '../../base/union-find.ts';
import { RowIndex } from '../../exact/row-index.ts';
import { findDuplicates } from '../../space/duplicates.ts';
import { metricOf } from '../../space/points.ts';
import { readSpace } from '../../space/space.ts';
import { cappedMerges } from './capped-merges.ts';

export interface CappedLinkageOptions extends CallOptions {
  /** The greatest length between two rows of a cluster. */
  maxDiameter: number;
  /** Stop when this many clusters remain. The cap may leave more. */
  k?: number;
  metric?: Metric;
}

export interface CappedLinkage extends Clustering, Origin {}

/**
 * Single linkage under a cap: of the clusters A and B with max d(x, y) ≤ `maxDiameter` over A ∪ B, merge
 * the two with the least min d(a, b), until no two may merge or `k` remain.
 *
 * On a tie the edges that give those minima are ordered by (lower row, higher row), as in the spanning tree.
 */
export async function cappedLinkage(points: Points, options: CappedLinkageOptions): Promise<CappedLinkage> {
  checkOptions('cappedLinkage', options, ['maxDiameter', 'k', 'metric']);
  const metric = metricOf(points, options);
  const space = readSpace(points, metric);
  const origin = originOf('cappedLinkage', metric);
  const cap = nonNegative('maxDiameter', options.maxDiameter);
  const k = options.k === undefined ? 1 : rowCount('k', options.k, space.size);
  return perform(options, costOf(TREE, new RowIndex(space).cost()), async (call) => {
    const edges = new EdgeList(space.size - 1);
    const { distinct, first } = await findDuplicates(space.rows, call);
    for (let row = 0; row < space.size; row++) if (first[row] !== row) edges.add(first[row], row, 0);
    let count = distinct.length;
    if (count > 1) {
      await cappedMerges(await space.gather(distinct, call), cap, call, (a, b, length) => {
        edges.add(distinct[a], distinct[b], length);
        // Go on past k while lengths are 0: one that underflowed may sort before an edge between equal rows.
        return --count > k || length === 0;
      });
    }
    return {
      ...origin,
      ...joinEdges(new UnionFind(space.size), await edges.sorted(call), space.size - k),
    };
  });
}
