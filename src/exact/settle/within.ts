import type { Call } from '../../backend/call.ts';
import type { Space } from '../../space/space.ts';
import type { Neighbors } from '../filter/neighbors.ts';
import type { Settler } from './settler.ts';

export interface Balls {
  /** Each position's group. A query skips targets in its own group and `ABSENT` ones. */
  groups: Int32Array;
  /** About how many rows a ball holds. */
  count: number;
  /** The radius around a row, as a length. A negative one skips the row. */
  radius(row: number): number;
  /** Receives the rows in a ball, in any order. */
  sink(row: number, found: number[]): void;
}

/** Finds the rows within a radius of each of these positions, boundary included. */
export function rowsWithin(
  space: Space,
  { rows, quantizer }: Neighbors,
  settler: Settler,
  positions: Int32Array,
  balls: Balls,
  call: Call,
): Promise<void> {
  let found: number[] = [];
  let radius = 0;
  let reach = 0;
  return settler.fromPositions(
    positions,
    { groups: balls.groups },
    {
      count: balls.count,
      begin(query) {
        found = [];
        radius = balls.radius(rows[query]);
        reach = radius < 0 ? -1 : quantizer.toChord(radius);
        return reach;
      },
      visit(query, position) {
        if (space.length(rows[query], rows[position]) <= radius) found.push(rows[position]);
        return reach;
      },
      end(query) {
        if (radius >= 0) balls.sink(rows[query], found);
      },
    },
    call,
  );
}
