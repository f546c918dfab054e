// Exact searches from new points to stored rows, as `predict` needs.

import type { Call } from '../../backend/call.ts';
import { identity } from '../../base/arrays.ts';
import { findDuplicates } from '../../space/duplicates.ts';
import type { Space } from '../../space/space.ts';
import { Neighbors } from '../filter/neighbors.ts';
import { Quantizer } from '../filter/quantizer.ts';
import { type NeighborVisitor, Settler } from './settler.ts';

/**
 * For each query, the row of `targets` that the visitor from `seek` picks, or -1. Only the first of equal rows is
 * visited.
 */
async function pickRows(
  targets: Space,
  queries: Space,
  call: Call,
  seek: (quantizer: Quantizer, rows: Int32Array, found: Int32Array) => NeighborVisitor,
): Promise<Int32Array> {
  const found = new Int32Array(queries.size).fill(-1);
  if (targets.size === 0 || queries.size === 0) return found;
  const quantizer = new Quantizer(targets, queries);
  const index = await Neighbors.withQuantizer(
    quantizer,
    targets.vectors,
    (await findDuplicates(targets.rows, call)).distinct,
    call,
  );
  await new Settler(index).fromRows(
    queries.vectors,
    identity(queries.size),
    seek(quantizer, index.rows, found),
    call,
  );
  index.release();
  return found;
}

/** Each query's nearest row of `targets`, the lowest on a tie, or -1 if there are none. */
export function nearestRows(targets: Space, queries: Space, call: Call): Promise<Int32Array> {
  return pickRows(targets, queries, call, (quantizer, rows, found) => {
    let best = Infinity;
    return {
      count: 3,
      begin(query) {
        found[query] = -1;
        best = Infinity;
        return best;
      },
      visit(query, position) {
        const row = rows[position];
        const length = queries.length(query, row, targets);
        if (length < best || (length === best && (found[query] < 0 || row < found[query]))) {
          found[query] = row;
          best = length;
        }
        return quantizer.toChord(best);
      },
    };
  });
}

/** Each query's lowest row of `targets` within `radius`, or -1. */
export function firstRowsWithin(
  targets: Space,
  queries: Space,
  radius: number,
  call: Call,
): Promise<Int32Array> {
  return pickRows(targets, queries, call, (quantizer, rows, found) => {
    const reach = quantizer.toChord(radius);
    return {
      count: 8,
      begin: () => reach,
      visit(query, position) {
        const row = rows[position];
        const earlier = found[query] < 0 || row < found[query];
        if (earlier && queries.length(query, row, targets) <= radius) found[query] = row;
        return reach;
      },
    };
  });
}
