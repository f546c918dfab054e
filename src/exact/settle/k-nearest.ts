// Exact k nearest neighbours, from float32 candidates.

import type { Call } from '../../backend/call.ts';
import { Shortlist } from '../../base/shortlist.ts';
import type { Neighbors, Tags } from '../filter/neighbors.ts';
import { type NeighborVisitor, Settler } from './settler.ts';

/** A float64 distance between rows of the index, and its conversion to a chord (the root of a search key). */
export interface ExactDistance {
  measure(a: number, b: number): number;
  toChord(value: number): number;
}

/** A visitor that gives `sink` each query's `count` nearest `rows`, ordered by (distance, row). The list is reused. */
export function nearestVisitor(
  rows: Int32Array,
  count: number,
  exactDistance: ExactDistance,
  sink: (row: number, nearest: Shortlist) => void,
  queryRows = rows,
): NeighborVisitor {
  const list = new Shortlist(count);
  return {
    // A few extra candidates prove that nothing unlisted could be nearer.
    count: count + 2 + (count >> 5),
    begin() {
      list.size = 0;
      return Infinity;
    },
    visit(query, position) {
      list.offer(rows[position], exactDistance.measure(queryRows[query], rows[position]));
      return list.size < count ? Infinity : exactDistance.toChord(list.worst);
    },
    end: (query) => sink(queryRows[query], list),
  };
}

/** Gives `sink` the `count` nearest rows in other groups for each of `positions`. Queries finish in any order. */
export function kNearest(
  index: Neighbors,
  positions: Int32Array,
  count: number,
  tags: Tags,
  exactDistance: ExactDistance,
  call: Call,
  sink: (row: number, nearest: Shortlist) => void,
): Promise<void> {
  return new Settler(index).fromPositions(
    positions,
    tags,
    nearestVisitor(index.rows, count, exactDistance, sink),
    call,
  );
}
