// The cells of an inverted file: k-means on a grid.

import type { Call } from '../../backend/call.ts';
import { identity, pick } from '../../base/arrays.ts';
import { membersOf } from '../../base/labels.ts';
import { Grid } from './grid.ts';
import { GridLists } from './grid-lists.ts';

/** For n rows there are this many times √n cells. */
const CELLS_PER_ROOT = 1.5;
/** Training rows per cell. */
const TRAINING_ROWS = 16;
/** Lloyd's iterations. */
const ITERATIONS = 3;

/** The `count` nearest `targets` to each of `rows`, which must not repeat. The lists are in the order of `rows`. */
export async function nearestOf(
  grid: Grid,
  rows: Int32Array,
  targets: Grid,
  count: number,
  call: Call,
): Promise<GridLists> {
  const lists = new GridLists(rows.length, count);
  const listOf = new Map(Array.from(rows, (row, at) => [row, at]));
  await grid.compare(targets, [{ queries: rows, targets: identity(targets.size) }], call, (...tile) =>
    lists.offerTargets(...tile, { listOf }),
  );
  return lists;
}

/** Runs k-means on the first of the `shuffled` rows. Returns the cells' centres and each cell's share of those rows. */
export async function trainCells(
  grid: Grid,
  shuffled: Int32Array,
  call: Call,
): Promise<{ centers: Grid; shares: number[] }> {
  const centers = new Grid(Math.round(CELLS_PER_ROOT * Math.sqrt(shuffled.length)), grid.dimensions);
  const rows = shuffled.subarray(0, TRAINING_ROWS * centers.size);
  let cells: Int32Array[] = Array.from({ length: centers.size }, (_, cell) => Int32Array.of(cell));
  for (let iteration = 0; ; iteration++) {
    await call.each(cells.length, TRAINING_ROWS * grid.dimensions, (first, end) => {
      for (let cell = first; cell < end; cell++)
        if (cells[cell].length > 0) centers.setMean(cell, grid, pick(rows, cells[cell]));
    });
    if (iteration === ITERATIONS) return { centers, shares: cells.map(({ length }) => length / rows.length) };
    const stage = call.items(iteration, ITERATIONS);
    cells = membersOf((await nearestOf(grid, rows, centers, 1, stage)).ids, centers.size);
  }
}
