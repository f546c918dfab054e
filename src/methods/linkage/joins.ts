/** A linkage's merges as edges between rows, by whichever solver its exponent calls for. */
import type { Call } from '../../backend/call.ts';
import { identity, pick, where } from '../../base/arrays.ts';
import type { Edges } from '../../base/types.ts';
import { buildTree, treeOfLengths } from '../../exact/settle/build-tree.ts';
import type { Lengths } from '../../space/condensed.ts';
import { findDuplicates } from '../../space/duplicates.ts';
import type { Space } from '../../space/space.ts';
import { Forest, type Merge } from './forest.ts';
import { inOrder } from './merge-order.ts';
import { mergeByLengths, mergeByPairs } from './pairwise.ts';
import { mergeByWard } from './ward.ts';

/** The joins of `copies` to their `first` rows at height 0, and then the merges of the `distinct` rows. */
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

export async function joinPoints(space: Space, criterion: Criterion, call: Call): Promise<Edges> {
  if (criterion === -Infinity) return buildTree(space, call);
  const { distinct, first } = await findDuplicates(space.rows, call.progress);
  if (distinct.length === 1) return joinsOf([], distinct, first);
  const copies = new Float64Array(space.size);
  for (let row = 0; row < space.size; row++) copies[first[row]]++;
  const weights = pick(copies, distinct);
  const leaves = await space.gather(distinct, call.progress);
  const merges =
    criterion === 'ward'
      ? await inOrder(await mergeByWard(leaves, weights, call), call.progress)
      : await mergeByPairs(leaves, new Forest(weights), criterion, call);
  await call.progress.step();
  return joinsOf(merges, distinct, first);
}

export async function joinLengths(lengths: Lengths, exponent: number, { progress }: Call): Promise<Edges> {
  if (exponent === -Infinity) return treeOfLengths(lengths, progress);
  const rows = identity(lengths.size);
  const forest = new Forest(new Float64Array(lengths.size).fill(1));
  return joinsOf(await mergeByLengths(lengths, forest, exponent, progress), rows, rows);
}
