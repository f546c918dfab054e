/** A linkage's merges as edges between rows, by whichever solver its exponent calls for. */
import type { Call } from '../../backend/call.ts';
import { pick, where } from '../../base/arrays.ts';
import type { Edges } from '../../base/types.ts';
import type { RowIndex } from '../../exact/row-index.ts';
import { Forest, type Merge } from './forest.ts';
import { inOrder } from './merge-order.ts';
import { mergeByPairs } from './pairwise.ts';
import { mergeByWard } from './ward.ts';

/**
 * The edges that join each duplicate row to its `first` copy at height 0, followed by the merges of the `distinct`
 * rows.
 */
function joinsOf(merges: Merge[], distinct: Int32Array, first: Int32Array): Edges {
  const copies = where(first.length, (row) => first[row] !== row).sort(
    (a, b) => first[a] - first[b] || a - b,
  );
  const size = first.length - 1;
  const joins = { from: new Int32Array(size), to: new Int32Array(size), lengths: new Float64Array(size) };
  joins.from.set(pick(first, copies));
  joins.to.set(copies);
  for (let i = 0, at = copies.length; i < merges.length; i++, at++) {
    joins.from[at] = distinct[merges[i].a.root];
    joins.to[at] = distinct[merges[i].b.root];
    joins.lengths[at] = merges[i].height;
  }
  return joins;
}

/** Ward's, or the exponent of a power mean of lengths: -Infinity is single linkage, 1 average and Infinity complete. */
export type Criterion = 'ward' | number;

export async function joinRows(rows: RowIndex, criterion: Criterion, call: Call): Promise<Edges> {
  if (criterion === -Infinity) return rows.spanningTree(call);
  const { index, distinct, first, copies: weights } = await rows.distinct(call);
  if (distinct.length === 1) return joinsOf([], distinct, first);
  const leaves = index.space;
  const merges =
    criterion === 'ward'
      ? await inOrder(await mergeByWard(leaves, weights, call), call)
      : await mergeByPairs(leaves, new Forest(weights), criterion, call);
  await call.step();
  return joinsOf(merges, distinct, first);
}
