// Approximate neighbours by an inverted file (IVF): k-means divides the rows into cells, and each row is compared
// with the rows of its nearest few cells, its *probes*. The number of probes is tuned on a sample with known
// neighbours.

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
import { Grid, MIN_RELIABLE_SQUARE } from './grid.ts';
import { GridLists } from './grid-lists.ts';

/** With fewer rows or columns, the exact search is about as fast. */
const [FEWEST_ROWS, FEWEST_COLUMNS] = [8192, 24];
/** Rows whose true neighbours are found, to tune the probes. */
const SAMPLE = 200;
/** The share of the sample's true neighbours that the probes must find. */
const RECALL = 0.965;
/** The greatest share of all ordered pairs that may be compared. The exact search compares half. */
const MOST_SHARE = 0.25;

/** A row probes its nearest `most` cells, but none whose centre's square is over `ratio` times the nearest one's. */
interface Probes {
  most: number;
  ratio: number;
}

/** The ratio of a row's squared distances to its `rank`-th centre and to its nearest one. */
function ratioOf({ squares, count }: GridLists, list: number, rank: number): number {
  return (squares[list * count + rank] + 1) / (squares[list * count] + 1);
}

/**
 * The cheapest probes that find `RECALL` of the sample's neighbours, or undefined if the exact search is better. A
 * pair is found when either row probes the other's cell.
 */
async function chooseProbes(
  grid: Grid,
  { centers, shares }: { centers: Grid; shares: number[] },
  sample: Int32Array,
  count: number,
  call: Call,
): Promise<Probes | undefined> {
  const { searching, ranking } = call.stages({ searching: 4, ranking: 1 });
  const truth = await nearestOf(grid, sample, grid, count + 1, searching);
  const blurred = where(
    sample.length,
    (at) => truth.squares[at * truth.count + count] < MIN_RELIABLE_SQUARE,
  ).length;
  if (blurred / sample.length + grid.clipped / grid.size > (1 - RECALL) / 2) return undefined;
  const involved = Int32Array.from(new Set([...sample, ...truth.ids]));
  const ranked = await nearestOf(grid, involved, centers, Math.ceil(MOST_SHARE * centers.size), ranking);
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

/** Each row's nearest among the rows in its probes and the rows that probe its cell. A row's list includes itself. */
async function searchCells(
  grid: Grid,
  centers: Grid,
  { most, ratio }: Probes,
  count: number,
  call: Call,
): Promise<{ found: GridLists; members: Int32Array[] }> {
  const { size } = grid;
  const { ranking, ownCell, otherCells } = call.stages({ ranking: 5, ownCell: 2, otherCells: 13 });
  const ranked = new GridLists(size, most);
  const all = { queries: identity(size), targets: identity(centers.size) };
  await grid.compare(centers, [all], ranking, (...tile) => ranked.offerTargets(...tile, { ratio }));
  const members = membersOf(
    all.queries.map((row) => ranked.ids[row * most]),
    centers.size,
  );
  const found = new GridLists(size, count + 1);
  // A row's own cell is searched first. That fills its list with near rows, which avoids most later insertions.
  const own = members.map((rows) => ({ queries: rows, targets: rows }));
  await grid.compare(grid, own, ownCell, (...tile) => found.offerTargets(...tile));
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
  await grid.compare(grid, blocks, otherCells, (...tile) => found.offerBoth(...tile));
  // A row whose list is not yet full is compared with all rows.
  const short = where(size, (row) => found.ids[row * found.count + count] < 0);
  await grid.compare(grid, [{ queries: short, targets: all.queries }], call.at(1), (...tile) =>
    found.offerBoth(...tile),
  );
  return { found, members };
}

/**
 * Measures and sorts the lists by the metric in float64. Rows go cell by cell, so that their neighbours stay in
 * cache.
 */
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

/** Finds about 97% of each distinct row's `count` nearest. Returns undefined where the exact search should be used. */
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
  const { training, tuning, searching, measuring } = call.stages({
    training: 1,
    tuning: 1,
    searching: 16,
    measuring: 2,
  });
  const cells = await trainCells(grid, shuffled, training);
  // The sample comes from the other end, as a training row lies nearer to its cell's centre than other rows do.
  const probes = await chooseProbes(grid, cells, shuffled.subarray(-SAMPLE), count, tuning);
  if (!probes) return undefined;
  const { found, members } = await searchCells(grid, cells.centers, probes, count, searching);
  return measured(space, found, concat(members), measuring);
}
