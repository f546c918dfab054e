// The first stage of density-ordered linkage: in order of falling density, each free row takes its free neighbours.
import type { Call } from '../../backend/call.ts';
import { identity, pick } from '../../base/arrays.ts';
import { invalid } from '../../base/errors.ts';
import { ABSENT } from '../../base/kernel-constants.ts';
import { orderBy } from '../../base/sort.ts';
import type { RowIndex } from '../../exact/row-index.ts';
import { nearestByLength } from '../../exact/settle/nearest-by-length.ts';
import { Settler } from '../../exact/settle/settler.ts';
import { rowsWithin } from '../../exact/settle/within.ts';
import { gatherSites, type Sites } from '../density/sites.ts';

/** The most rows of a ball that are kept from the first search, so that memory stays linear. */
const MAX_STORED_NEIGHBORS = 32;

/** Each row's radius, and the distinct rows in its ball where the first search showed them all. */
interface Reaches {
  radii: Float64Array;
  balls: (number[] | undefined)[];
}

async function findReaches(
  { space, index, masses, positions }: Sites,
  neighbors: number,
  call: Call,
): Promise<Reaches> {
  const radii = new Float64Array(space.size);
  const balls: Reaches['balls'] = new Array(space.size).fill(undefined);
  const all = identity(index.rows.length);
  // One extra neighbour shows whether there is a tie on the ball's boundary.
  const count = Math.min(neighbors + 1, all.length);
  await nearestByLength(space, index, all, count, all, call, (row, { ids, values, size }) => {
    let inside = 0;
    for (let others = masses[positions[row]] - 1; others < neighbors; )
      others += masses[positions[ids[inside++]]];
    radii[row] = inside > 0 ? values[inside - 1] : 0;
    if (radii[row] === Infinity) {
      throw invalid(`the distance between rows ${row} and ${ids[inside - 1]} overflows float64`);
    }
    while (inside < size && values[inside] === radii[row]) inside++;
    if (inside < count && inside <= MAX_STORED_NEIGHBORS) balls[row] = Array.from(ids.subarray(0, inside));
  });
  return { radii, balls };
}

/**
 * For each row, the row that starts its cluster. By rising radius, the length to its `neighbors`-th nearest
 * other row, each free row takes all free rows within that radius.
 */
export async function denseFirst(rows: RowIndex, neighbors: number, call: Call): Promise<Int32Array> {
  const { space } = rows;
  const { measuring, grouping } = call.stages({ measuring: 9, grouping: 1 });
  // Equal rows have the same radius and are taken together, so only the first is looked at.
  const sites = await gatherSites(rows, call.at(0));
  const { index, positions } = sites;
  const { radii, balls } = await findReaches(sites, neighbors, measuring);
  const first = pick(index.rows, positions);
  const order = orderBy(radii).filter((row) => first[row] === row);
  const owners = new Int32Array(space.size).fill(-1);
  const settler = new Settler(index);

  /** Finds the free rows in the ball of `order[next]`, and of some later rows while memory allows. */
  const search = (next: number): Promise<void> => {
    const seeds = order
      .subarray(next)
      .filter((row) => owners[row] < 0 && !balls[row])
      .subarray(0, Math.ceil(order.length / (4 * neighbors)));
    let room = MAX_STORED_NEIGHBORS * order.length;
    return rowsWithin(
      space,
      index,
      settler,
      pick(positions, seeds),
      {
        groups: index.rows.map((row, position) => (owners[row] < 0 ? position : ABSENT)),
        count: neighbors + 16,
        radius: (row) => (room > 0 || row === seeds[0] ? radii[row] : -1),
        sink(row, found) {
          balls[row] = found;
          room -= found.length;
        },
      },
      grouping.at(next / order.length),
    );
  };

  for (const [next, seed] of order.entries()) {
    if (owners[seed] >= 0) continue;
    if (!balls[seed]) await search(next);

    owners[seed] = seed;
    for (const row of balls[seed] as number[]) {
      if (owners[row] < 0) owners[row] = seed;
      balls[row] = undefined;
    }
    balls[seed] = undefined;
  }
  index.release();
  return pick(owners, first);
}
