// Lists of nearest rows. Duplicates are searched once, because float32 cannot rank large sets of ties.

import type { Call } from '../../backend/call.ts';
import type { Nearest } from '../../backend/contract.ts';
import { identity } from '../../base/arrays.ts';
import { Shortlist } from '../../base/shortlist.ts';
import type { Duplicates } from '../../space/duplicates.ts';
import type { Space } from '../../space/space.ts';
import { Neighbors } from '../filter/neighbors.ts';
import { Quantizer } from '../filter/quantizer.ts';
import { nearestVisitor } from './k-nearest.ts';
import { Settler } from './settler.ts';

/** `count` slots per row, nearest first, and the lower row first on a tie. */
export interface NeighborLists {
  count: number;
  indices: Int32Array;
  lengths: Float64Array;
}

export function emptyLists(size: number, count: number): NeighborLists {
  return { count, indices: new Int32Array(size * count), lengths: new Float64Array(size * count) };
}

/** The `count` nearest rows of `space`, which has no duplicates, to each of its own rows or to each of `queries`. */
export async function exactLists(
  space: Space,
  count: number,
  call: Call,
  queries?: Space,
): Promise<NeighborLists> {
  const from = queries ?? space;
  const lists = emptyLists(from.size, count);
  if (count === 0) return lists;
  const [all, asking] = [identity(space.size), identity(from.size)];
  const index = await (queries
    ? Neighbors.withQuantizer(new Quantizer(space, queries), space.vectors, all, call)
    : Neighbors.of(space, all, call));
  const { rows, quantizer } = index;
  const write = (row: number, { ids, values }: Shortlist): void => {
    for (let slot = 0; slot < count; slot++) {
      lists.indices[row * count + slot] = ids[slot];
      lists.lengths[row * count + slot] = values[slot];
    }
  };
  const visitor = nearestVisitor(
    rows,
    count,
    { measure: (a, b) => from.length(a, b, space), toChord: (length) => quantizer.toChord(length) },
    write,
    queries ? asking : rows,
  );
  const settler = new Settler(index);
  await (queries
    ? settler.fromRows(queries.vectors, asking, visitor, call)
    : settler.fromPositions(all, { groups: all }, visitor, call));
  index.release();
  return lists;
}

/** The first `count` of each list. */
export function shortened({ count: held, indices, lengths }: NeighborLists, count: number): NeighborLists {
  if (count === held) return { count, indices, lengths };
  const lists = emptyLists(indices.length / held, count);
  for (let at = 0; at < lists.indices.length; at++) {
    const from = at + Math.floor(at / count) * (held - count);
    lists.indices[at] = indices[from];
    lists.lengths[at] = lengths[from];
  }
  return lists;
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

/**
 * Expands lists of distinct rows to include their duplicates. `queries` is the number of lists if they belong to
 * outside points; without it they belong to the rows themselves.
 */
export function withCopies(
  given: NeighborLists,
  count: number,
  { distinct, first }: Duplicates,
  queries?: number,
): NeighborLists {
  const lists = emptyLists(queries ?? first.length, count);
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
  for (let list = 0; list < (queries ?? distinct.length); list++) {
    all.size = 0;
    if (!queries) offerCopies(distinct[list], 0);
    for (let at = list * given.count; at < (list + 1) * given.count; at++)
      offerCopies(distinct[given.indices[at]], given.lengths[at]);
    for (let row = queries ? list : distinct[list]; row >= 0; row = queries ? -1 : next[row]) {
      for (let slot = 0, at = row * count; at < (row + 1) * count; slot++) {
        if (!queries && all.ids[slot] === row) continue;
        lists.indices[at] = all.ids[slot];
        lists.lengths[at++] = all.values[slot];
      }
    }
  }
  return lists;
}

/** Converts exact lists to a kernel's format, by position. Returns undefined if they are shorter than `least`. */
export function asCandidates(
  { count, indices, lengths }: NeighborLists,
  { rows, quantizer }: Neighbors,
  least: number,
): Nearest | undefined {
  if (count < least) return undefined;
  const slots = Math.min(count, 4 * least);
  const positions = new Int32Array(rows.length);
  for (let p = 0; p < rows.length; p++) positions[rows[p]] = p;
  const nearest = {
    targets: new Int32Array(rows.length * slots),
    keys: new Float32Array(rows.length * slots),
  };
  for (let at = 0; at < nearest.keys.length; at++) {
    const from = rows[Math.floor(at / slots)] * count + (at % slots);
    // Past the horizon a kernel's chord is only a lower bound, which the search would have cut off.
    const chord = Math.min(quantizer.horizon, quantizer.toChord(lengths[from]));
    nearest.targets[at] = chord < quantizer.horizon ? positions[indices[from]] : -1;
    nearest.keys[at] = chord * chord;
  }
  return nearest;
}
