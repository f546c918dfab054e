// The cells of an inverted file: k-means on a grid.

import type { Call } from '../../backend/call.ts';
import { identity, pick } from '../../base/arrays.ts';
import { membersOf } from '../../base/labels.ts';
import { Grid } from './grid.ts';
import { GridLists } from './grid-lists.ts';

/** Cells for each root of the number of rows; rows that train each cell; and Lloyd's iterations. */
const [CELLS, TRAINED, ITERATIONS] = [1.5, 16, 3];

/** The `count` nearest of all `targets` to each of the rows, which are distinct. The lists are in their order. */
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

/** The cells' centres, by k-means on the `shuffled` rows' first; and the share of the rows in each cell. */
export async function trainCells(
  grid: Grid,
  shuffled: Int32Array,
  call: Call,
): Promise<{ centers: Grid; shares: number[] }> {
  const centers = new Grid(Math.round(CELLS * Math.sqrt(shuffled.length)), grid.dimensions);
  const rows = shuffled.subarray(0, TRAINED * centers.size);
  let cells: Int32Array[] = Array.from({ length: centers.size }, (_, cell) => Int32Array.of(cell));
  for (let turn = 0; ; turn++) {
    await call.each(cells.length, TRAINED * grid.dimensions, (first, end) => {
      for (let cell = first; cell < end; cell++)
        if (cells[cell].length > 0) centers.setMean(cell, grid, pick(rows, cells[cell]));
    });
    if (turn === ITERATIONS) return { centers, shares: cells.map(({ length }) => length / rows.length) };
    const stage = call.items(turn, ITERATIONS);
    cells = membersOf((await nearestOf(grid, rows, centers, 1, stage)).ids, centers.size);
  }
}
