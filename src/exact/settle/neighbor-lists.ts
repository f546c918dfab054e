// Each row's exact nearest rows. Equal rows are searched once, as masses of ties would defeat the filter.

import type { Call } from '../../backend/call.ts';
import { identity } from '../../base/arrays.ts';
import { Shortlist } from '../../base/shortlist.ts';
import { findDuplicates } from '../../space/duplicates.ts';
import type { Space } from '../../space/space.ts';
import { Neighbors } from '../filter/neighbors.ts';
import { Quantizer } from '../filter/quantizer.ts';
import { nearestVisitor } from './k-nearest.ts';
import { Settler } from './settler.ts';

/** `count` slots a row, nearest first, and the lower row on a tie. */
export interface NeighborLists {
  indices: Int32Array;
  lengths: Float64Array;
}

/** For each row, the next one that is equal to it, or -1. */
function nextCopies(first: Int32Array): Int32Array {
  const next = new Int32Array(first.length).fill(-1);
  for (let row = first.length - 1; row >= 0; row--) {
    if (first[row] === row) continue;
    next[row] = next[first[row]];
    next[first[row]] = row;
  }
  return next;
}

/** The `count` nearest other rows of `space`, or nearest rows of `to`. There must be that many. */
export async function neighborLists(
  space: Space,
  count: number,
  call: Call,
  to?: Space,
): Promise<NeighborLists> {
  const targets = to ?? space;
  const indices = new Int32Array(space.size * count);
  const lengths = new Float64Array(indices.length);
  const { distinct, first } = await findDuplicates(targets.rows, call.progress);
  const next = nextCopies(first);
  const all = new Shortlist(count + 1);
  const offerCopies = (row: number, length: number): void => {
    for (
      let copy = row, left = count;
      copy >= 0 && left >= 0 && length <= all.worst;
      copy = next[copy], left--
    )
      all.offer(copy, length);
  };
  const write = (row: number, { ids, values, size }: Shortlist): void => {
    all.size = 0;
    if (!to) offerCopies(row, 0);
    for (let slot = 0; slot < size; slot++) offerCopies(ids[slot], values[slot]);
    for (let copy = row; copy >= 0; copy = to ? -1 : next[copy]) {
      for (let slot = 0, at = copy * count; at < (copy + 1) * count; slot++) {
        if (!to && all.ids[slot] === copy) continue;
        indices[at] = all.ids[slot];
        lengths[at++] = all.values[slot];
      }
    }
  };

  const index = await (to
    ? Neighbors.withQuantizer(new Quantizer(to, space), to.vectors, distinct, call)
    : Neighbors.of(space, distinct, call));
  const { rows, quantizer } = index;
  const visitor = nearestVisitor(
    rows,
    count,
    { measure: (a, b) => space.length(a, b, targets), toChord: (length) => quantizer.toChord(length) },
    write,
    to ? identity(space.size) : rows,
  );
  const positions = identity(rows.length);
  const settler = new Settler(index);
  await (to
    ? settler.fromRows(space.vectors, identity(space.size), visitor, call)
    : settler.fromPositions(positions, { groups: positions }, visitor, call));
  index.release();
  return { indices, lengths };
}
