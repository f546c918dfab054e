import type { Call } from '../../backend/call.ts';
import { pick } from '../../base/arrays.ts';
import { membersOf } from '../../base/labels.ts';
import { createRandom, shuffle } from '../../base/random.ts';
import { hasMeans } from '../../space/any-space.ts';
import type { Space } from '../../space/space.ts';
import { nearestOf, trainCells } from './cells.ts';
import { Grid, MIN_RELIABLE_SQUARE } from './grid.ts';
import { GridLists } from './grid-lists.ts';

/** Under this many coordinate pairs, or columns, the exact search is quick enough. */
const [FEWEST_PAIRS, FEWEST_COLUMNS] = [2 ** 34, 24];
/** Cells searched per query. */
const PROBES = 4;

/**
 * Each query's approximate nearest target, as an index into `targets`, from the query's nearest few cells. Queries
 * and targets are rows of `space`. Returns undefined where the exact search should be used.
 */
export async function approximateNearest(
  space: Space,
  targets: Int32Array,
  queries: Int32Array,
  call: Call,
): Promise<Int32Array | undefined> {
  const { width } = space.vectors;
  if (!hasMeans(space) || width < FEWEST_COLUMNS || queries.length * targets.length * width < FEWEST_PAIRS)
    return undefined;
  const grid = await Grid.of(space, call);
  const { centers } = await trainCells(grid, shuffle(targets.slice(), createRandom(0)), call);
  const members = membersOf((await nearestOf(grid, targets, centers, 1, call)).ids, centers.size);
  const probes = await nearestOf(grid, queries, centers, PROBES, call);
  const blocks = membersOf(probes.ids, centers.size).map((slots, cell) => ({
    queries: slots.map((slot) => queries[Math.floor(slot / PROBES)]),
    targets: pick(targets, members[cell]),
  }));
  const found = new GridLists(space.size, 1);
  await grid.compare(grid, blocks, call, (...tile) => found.offerTargets(...tile));
  const places = new Int32Array(space.size);
  for (const [place, row] of targets.entries()) places[row] = place;
  const blurred = queries.filter((row) => found.squares[row] < MIN_RELIABLE_SQUARE).length;
  const nearest = pick(found.ids, queries);
  return nearest.includes(-1) || blurred + grid.clipped > queries.length / 10
    ? undefined
    : pick(places, nearest);
}
