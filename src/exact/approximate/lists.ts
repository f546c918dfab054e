// Approximate neighbours by an inverted file: k-means parts the rows into cells, and each row is compared with the rows
// of its nearest few cells, its *probes*. A sample with known neighbours tells how many probes are enough.

import type { Call } from '../../backend/call.ts';
import { concat, identity, where } from '../../base/arrays.ts';
import { membersOf } from '../../base/labels.ts';
import type { Progress } from '../../base/progress.ts';
import { createRandom, shuffle } from '../../base/random.ts';
import { Shortlist } from '../../base/shortlist.ts';
import { hasMeans } from '../../space/any-space.ts';
import type { Space } from '../../space/space.ts';
import type { NeighborLists } from '../settle/neighbor-lists.ts';
import { emptyLists } from '../settle/neighbor-lists.ts';
import { nearestOf, trainCells } from './cells.ts';
import { Grid, RESOLVED } from './grid.ts';
import { GridLists } from './grid-lists.ts';

/** Fewer rows or columns are searched exactly about as fast. */
const [FEWEST_ROWS, FEWEST_COLUMNS] = [8192, 24];
/** Rows whose true neighbours are found, and the share of those that the probes must reach. */
const [SAMPLE, RECALL] = [200, 0.965];
/** The most of all ordered pairs that may be compared. The exact search compares half. */
const MOST_SHARE = 0.25;

/** A row probes its nearest `most` cells, but none whose centre's square is over `ratio` times the nearest one's. */
interface Probes {
  most: number;
  ratio: number;
}

/** How many times the square to a row's nearest centre that to its `rank`-th is. */
function ratioOf({ squares, count }: GridLists, list: number, rank: number): number {
  return (squares[list * count + rank] + 1) / (squares[list * count] + 1);
}

/**
 * The cheapest probes that find `RECALL` of the sample's neighbours, or nothing if the exact search is the better. A pair
 * is found when either row probes the other's cell.
 */
async function chooseProbes(
  grid: Grid,
  { centers, shares }: { centers: Grid; shares: number[] },
  sample: Int32Array,
  count: number,
  call: Call,
): Promise<Probes | undefined> {
  const truth = await nearestOf(grid, sample, grid, count + 1, call.part(0, 0.8));
  const blurred = where(sample.length, (at) => truth.squares[at * truth.count + count] < RESOLVED).length;
  if (blurred / sample.length + grid.clipped / grid.size > (1 - RECALL) / 2) return undefined;
  const involved = Int32Array.from(new Set([...sample, ...truth.ids]));
  const ranked = await nearestOf(
    grid,
    involved,
    centers,
    Math.ceil(MOST_SHARE * centers.size),
    call.part(0.8, 1),
  );
  const listOf = new Map(Array.from(involved, (row, at) => [row, at]));
  const reach = (from: number, to: number): Probes => {
    const rank = ranked.of(from).indexOf(ranked.of(to)[0]);
    return { most: rank + 1 || Infinity, ratio: ratioOf(ranked, from, rank) };
  };
  const pairs = Array.from(sample, (_, at) =>
    Array.from(truth.of(at).subarray(1), (row) => listOf.get(row) as number).map((other) => [
      reach(at, other),
      reach(other, at),
    ]),
  ).flat();
  let best: Probes | undefined;
  for (let most = 1, least = MOST_SHARE * sample.length; most <= ranked.count; most = Math.ceil(1.3 * most)) {
    const needed = Float64Array.from(pairs, (ways) =>
      Math.min(...ways.map((way) => (way.most <= most ? way.ratio : Infinity))),
    );
    const ratio = needed.sort()[Math.floor(RECALL * pairs.length)];
    // Each cell on a row's list costs about as much as a few rows do.
    let compared = (4 * most * sample.length) / grid.size;
    for (let at = 0; at < sample.length; at++)
      for (let rank = 0; rank < most && ratioOf(ranked, at, rank) <= ratio; rank++)
        compared += shares[ranked.of(at)[rank]];
    if (ratio < Infinity && compared < least) [best, least] = [{ most, ratio }, compared];
  }
  return best;
}

/** Each row's nearest among the rows of its probes, and among those that probe its own cell. It lists itself too. */
async function searchCells(
  grid: Grid,
  centers: Grid,
  { most, ratio }: Probes,
  count: number,
  call: Call,
): Promise<{ found: GridLists; members: Int32Array[] }> {
  const { size } = grid;
  const ranked = new GridLists(size, most);
  const all = { queries: identity(size), targets: identity(centers.size) };
  await grid.compare(centers, [all], call.part(0, 0.25), (...tile) =>
    ranked.offerTargets(...tile, { ratio }),
  );
  const members = membersOf(
    all.queries.map((row) => ranked.ids[row * most]),
    centers.size,
  );
  const found = new GridLists(size, count + 1);
  // A row's own cell comes first, which fills its list with near rows and spares most later insertions.
  const own = members.map((rows) => ({ queries: rows, targets: rows }));
  await grid.compare(grid, own, call.part(0.25, 0.35), (...tile) => found.offerTargets(...tile));
  const probing: number[][] = members.map(() => []);
  await call.each(size, 4 * most, (first, end) => {
    for (let row = first; row < end; row++)
      for (
        let rank = 1;
        rank < most && ranked.ids[row * most + rank] >= 0 && ratioOf(ranked, row, rank) <= ratio;
        rank++
      )
        probing[ranked.ids[row * most + rank]].push(row);
  });
  const blocks = members.map((targets, cell) => ({ queries: Int32Array.from(probing[cell]), targets }));
  await grid.compare(grid, blocks, call.part(0.35, 1), (...tile) => found.offerBoth(...tile));
  // A row that has met too few others is compared with all.
  const short = where(size, (row) => found.ids[row * found.count + count] < 0);
  await grid.compare(grid, [{ queries: short, targets: all.queries }], call.at(1), (...tile) =>
    found.offerBoth(...tile),
  );
  return { found, members };
}

/** Lists by the metric's own lengths. Rows go cell by cell, which keeps their neighbours in the processor's cache. */
async function measured(
  space: Space,
  found: GridLists,
  order: Int32Array,
  progress: Progress,
): Promise<NeighborLists> {
  const count = found.count - 1;
  const lists = emptyLists(space.size, count);
  const { indices, lengths } = lists;
  const list = new Shortlist(count);
  indices.fill(-1);
  const lengthOf = (row: number, other: number): number => {
    for (let at = other * count; at < (other + 1) * count; at++) if (indices[at] === row) return lengths[at];
    return space.length(row, other);
  };
  await progress.each(space.size, count * space.rows.width, (first, end) => {
    for (const row of order.subarray(first, end)) {
      list.size = 0;
      for (const other of found.of(row)) if (other !== row) list.offer(other, lengthOf(row, other));
      indices.set(list.ids.subarray(0, count), row * count);
      lengths.set(list.values.subarray(0, count), row * count);
    }
  });
  return lists;
}

/** About 97% of each distinct row's `count` nearest, or nothing where the exact search is about as fast. */
export async function approximateLists(
  space: Space,
  count: number,
  seed: number,
  call: Call,
): Promise<NeighborLists | undefined> {
  const { size, vectors } = space;
  if (!hasMeans(space) || size < FEWEST_ROWS || vectors.width < FEWEST_COLUMNS || count ** 2 > size)
    return undefined;
  const grid = await Grid.of(space, call);
  const shuffled = shuffle(identity(size), createRandom(seed));
  const cells = await trainCells(grid, shuffled, call.part(0, 0.05));
  // The sample comes from the other end, as a row that trained a cell lies nearer to its centre than others do.
  const probes = await chooseProbes(grid, cells, shuffled.subarray(-SAMPLE), count, call.part(0.05, 0.1));
  if (!probes) return undefined;
  const { found, members } = await searchCells(grid, cells.centers, probes, count, call.part(0.1, 0.9));
  return measured(space, found, concat(members), call);
}
