// Approximate neighbours by an inverted file: k-means parts the rows into cells, and each row is compared with the rows
// of its nearest few cells, its *probes*. A sample with known neighbours tells how many probes are enough.

import type { Call } from '../../backend/call.ts';
import { part } from '../../backend/call.ts';
import { identity, pick, where } from '../../base/arrays.ts';
import { membersOf } from '../../base/labels.ts';
import { createRandom, shuffle } from '../../base/random.ts';
import { Shortlist } from '../../base/shortlist.ts';
import { hasMeans } from '../../space/any-space.ts';
import type { Space } from '../../space/space.ts';
import type { NeighborLists } from '../settle/neighbor-lists.ts';
import { emptyLists } from '../settle/neighbor-lists.ts';
import { Grid } from './grid.ts';
import { GridLists } from './grid-lists.ts';

/** Fewer rows or columns are searched exactly about as fast. */
const [FEWEST_ROWS, FEWEST_COLUMNS] = [8192, 24];
/** Cells for each root of the number of rows; rows that train each cell; and Lloyd's iterations. */
const [CELLS, TRAINED, ITERATIONS] = [1.5, 16, 3];
/** Rows whose true neighbours are found, and the share of those that the probes must reach. */
const [SAMPLE, RECALL] = [200, 0.97];
/** The most of all ordered pairs that may be compared. The exact search compares half. */
const MOST_SHARE = 0.25;
/** Under this square, rounding to the grid can move a length by a hundredth. */
const RESOLVED = 2 ** 12;
/** The most probes held at a time. */
const BATCH = 2 ** 22;

/** The `count` nearest of all `targets` to each of the rows, which are distinct. The lists are in their order. */
async function nearestOf(
  grid: Grid,
  rows: Int32Array,
  targets: Grid,
  count: number,
  call: Call,
): Promise<GridLists> {
  const lists = new GridLists(rows.length, count);
  const listOf = new Map(Array.from(rows, (row, at) => [row, at]));
  await grid.compare(targets, [{ queries: rows, targets: identity(targets.size) }], call, (...tile) =>
    lists.offerTargets(...tile, listOf),
  );
  return lists;
}

/** The cells' centres, by k-means on the `shuffled` rows' first; and the share of the rows in each cell. */
async function trainCells(
  grid: Grid,
  shuffled: Int32Array,
  call: Call,
): Promise<{ centers: Grid; shares: number[] }> {
  const centers = new Grid(Math.round(CELLS * Math.sqrt(grid.size)), grid.dimensions);
  const rows = shuffled.subarray(0, TRAINED * centers.size);
  let cells: Int32Array[] = Array.from({ length: centers.size }, (_, cell) => Int32Array.of(cell));
  for (let turn = 0; ; turn++) {
    await call.progress.each(cells.length, TRAINED * grid.dimensions, (first, end) => {
      for (let cell = first; cell < end; cell++)
        if (cells[cell].length > 0) centers.setMean(cell, grid, pick(rows, cells[cell]));
    });
    if (turn === ITERATIONS) return { centers, shares: cells.map(({ length }) => length / rows.length) };
    const stage = part(call, turn / ITERATIONS, (turn + 1) / ITERATIONS);
    cells = membersOf((await nearestOf(grid, rows, centers, 1, stage)).ids, centers.size);
  }
}

/**
 * The fewest probes that find `RECALL` of the sample's neighbours, or nothing if the exact search is the better. A pair
 * is found when either row probes the other's cell.
 */
async function countProbes(
  grid: Grid,
  { centers, shares }: { centers: Grid; shares: number[] },
  sample: Int32Array,
  count: number,
  call: Call,
): Promise<number | undefined> {
  const truth = await nearestOf(grid, sample, grid, count + 1, part(call, 0, 0.8));
  const blurred = where(sample.length, (at) => truth.squares[at * truth.count + count] < RESOLVED).length;
  if (blurred / sample.length + grid.clipped / grid.size > (1 - RECALL) / 2) return undefined;
  const involved = [...new Set([...sample, ...truth.ids])];
  const most = Math.ceil(MOST_SHARE * centers.size);
  const ranked = await nearestOf(grid, Int32Array.from(involved), centers, most, part(call, 0.8, 1));
  const cellsOf = new Map(involved.map((row, at) => [row, ranked.of(at)]));
  const probesFor = (a: number, b: number): number =>
    (cellsOf.get(a) as Int32Array).indexOf((cellsOf.get(b) as Int32Array)[0]) + 1 || Infinity;
  const needed = Array.from(sample, (row, at) =>
    Array.from(truth.of(at).subarray(1), (other) => Math.min(probesFor(row, other), probesFor(other, row))),
  );
  const probes = Float64Array.from(needed.flat()).sort()[Math.floor(RECALL * sample.length * count)];
  let compared = 0;
  for (let at = 0; at < sample.length; at++)
    for (const cell of ranked.of(at).subarray(0, probes)) compared += shares[cell];
  return probes <= most && compared <= MOST_SHARE * sample.length ? probes : undefined;
}

/** Each row's nearest among the rows of its probes, and among those that probe its own cell. It lists itself too. */
async function searchCells(
  grid: Grid,
  centers: Grid,
  probes: number,
  count: number,
  call: Call,
): Promise<GridLists> {
  const { size } = grid;
  const ranked = new GridLists(size, probes);
  const all = { queries: identity(size), targets: identity(centers.size) };
  await grid.compare(centers, [all], part(call, 0, 0.25), (...tile) => ranked.offerTargets(...tile));
  const members = membersOf(
    all.queries.map((row) => ranked.ids[row * probes]),
    centers.size,
  );
  const lists = new GridLists(size, count + 1);
  // A row's own cell comes first, which fills its list with near rows and spares most later insertions.
  const own = members.map((rows) => ({ queries: rows, targets: rows }));
  await grid.compare(grid, own, part(call, 0.25, 0.35), (...tile) => lists.offerTargets(...tile));
  for (let first = 1, step = Math.ceil(BATCH / size); first < probes; first += step) {
    const end = Math.min(probes, first + step);
    const probing: number[][] = members.map(() => []);
    await call.progress.each(size, 4 * step, (from, to) => {
      for (let row = from; row < to; row++)
        for (let rank = first; rank < end; rank++) probing[ranked.ids[row * probes + rank]].push(row);
    });
    const blocks = members.map((targets, cell) => ({ queries: Int32Array.from(probing[cell]), targets }));
    const stage = part(part(call, 0.35, 1), (first - 1) / (probes - 1), (end - 1) / (probes - 1));
    await grid.compare(grid, blocks, stage, (...tile) => lists.offerBoth(...tile));
  }
  return lists;
}

/** Lists by the metric's own lengths. A row that met too few others is searched among all. */
async function measured(space: Space, grid: Grid, found: GridLists, call: Call): Promise<NeighborLists> {
  const count = found.count - 1;
  const short = where(space.size, (row) => found.ids[row * found.count + count] < 0);
  await grid.compare(grid, [{ queries: short, targets: identity(space.size) }], part(call, 0, 0), (...tile) =>
    found.offerTargets(...tile),
  );
  const lists = emptyLists(space.size, count);
  const list = new Shortlist(count);
  await call.progress.each(space.size, count * grid.dimensions, (first, end) => {
    for (let row = first; row < end; row++) {
      list.size = 0;
      for (const other of found.of(row)) if (other !== row) list.offer(other, space.length(row, other));
      lists.indices.set(list.ids.subarray(0, count), row * count);
      lists.lengths.set(list.values.subarray(0, count), row * count);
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
  const grid = await Grid.of(space, call.progress);
  const shuffled = shuffle(identity(size), createRandom(seed));
  const cells = await trainCells(grid, shuffled, part(call, 0, 0.05));
  // The sample comes from the other end, as a row that trained a cell lies nearer to its centre than others do.
  const probes = await countProbes(grid, cells, shuffled.subarray(-SAMPLE), count, part(call, 0.05, 0.1));
  if (!probes) return undefined;
  const found = await searchCells(grid, cells.centers, probes, count, part(call, 0.1, 0.9));
  return measured(space, grid, found, part(call, 0.9, 1));
}
