// Exact k nearest neighbours, from float32 candidates.

import type { Call } from '../../backend/call.ts';
import { Shortlist } from '../../base/shortlist.ts';
import type { Neighbors, Tags } from '../filter/neighbors.ts';
import { Settler } from './settler.ts';

/** A float64 distance between rows of the index, and the chord (the root of the key) that it stands for. */
export interface ExactDistance {
  measure(a: number, b: number): number;
  toChord(value: number): number;
}

/**
 * Gives `sink` the `count` nearest rows in other groups for each of `positions`, by (value, row), in no order
 * of queries. The list is reused.
 */
export function kNearest(
  index: Neighbors,
  positions: Int32Array,
  count: number,
  tags: Tags,
  exactDistance: ExactDistance,
  call: Call,
  sink: (row: number, nearest: Shortlist) => void,
): Promise<void> {
  const { rows } = index;
  const list = new Shortlist(count);
  return new Settler(index).fromPositions(
    positions,
    tags,
    {
      // A few extra candidates prove that nothing unlisted could be nearer.
      count: count + 2 + (count >> 5),
      begin() {
        list.size = 0;
        return Infinity;
      },
      visit(query, position) {
        list.offer(rows[position], exactDistance.measure(rows[query], rows[position]));
        return list.size < count ? Infinity : exactDistance.toChord(list.worst);
      },
      end: (query) => sink(rows[query], list),
    },
    call,
  );
}
