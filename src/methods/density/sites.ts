import type { Call } from '../../backend/call.ts';
import { pick } from '../../base/arrays.ts';
import { Neighbors } from '../../exact/filter/neighbors.ts';
import type { RowIndex } from '../../exact/row-index.ts';
import type { Space } from '../../space/space.ts';

/** The *sites* of a space: its distinct rows, uploaded to a backend, each with the total mass of its copies. */
export interface Sites {
  space: Space;
  index: Neighbors;
  /** Each site's mass, by its position in `index`. */
  masses: Float64Array;
  /** The position of each row's site. */
  positions: Int32Array;
}

/**
 * Builds the sites. Without `masses` each row counts 1. Of equal rows, the first that has mass is the site. `radius`
 * is passed to `Neighbors`.
 */
export async function gatherSites(
  rows: RowIndex,
  call: Call,
  masses?: Float64Array,
  radius?: number,
): Promise<Sites> {
  const { space } = rows;
  const { distinct, first } = await rows.distinct(call);
  const totals = new Float64Array(space.size);
  const standing = first.slice();
  for (let row = 0; row < space.size; row++) {
    const mass = masses ? masses[row] : 1;
    if (mass > 0 && totals[first[row]] === 0) standing[first[row]] = row;
    totals[first[row]] += mass;
  }
  const index = await Neighbors.of(space, pick(standing, distinct), call, radius);
  const firsts = pick(first, index.rows);
  const positions = new Int32Array(space.size);
  for (let p = 0; p < firsts.length; p++) positions[firsts[p]] = p;
  return { space, index, masses: pick(totals, firsts), positions: pick(positions, first) };
}
