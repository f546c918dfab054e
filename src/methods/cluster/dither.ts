// Whole years, or marks out of ten, leave gaps between their values that would pass for gaps between clusters.

import type { Progress } from '../../base/progress.ts';
import { createRandom } from '../../base/random.ts';
import type { Space } from '../../space/space.ts';

/** With fewer levels a column is more like a category, whose gaps are real. With more columns no one gap matters. */
const [FEWEST_LEVELS, MOST_COLUMNS] = [5, 16];

/** The step of a column whose values repeat, and mostly lie one step apart; else 0. */
function stepOf(column: Float64Array): number {
  column.sort();
  const gaps = column
    .map((value, at) => value - column[at - 1])
    .filter((gap) => gap > 0)
    .sort();
  const repeats = gaps.length >= FEWEST_LEVELS - 1 && gaps.length < column.length / 5;
  return repeats && gaps[gaps.length >> 1] < 1.01 * gaps[0] ? gaps[0] : 0;
}

/** The rows, with each value of a rounded column spread evenly over its step. It is `space` if there is none. */
export async function dithered(space: Space, seed: number, progress: Progress): Promise<Space> {
  const { size, width, values } = space.rows;
  if (space.geometry.spherical || width > MOST_COLUMNS) return space;
  const steps: number[] = [];
  for (let c = 0; c < width; c++) {
    steps.push(stepOf(new Float64Array(size).map((_, row) => values[row * width + c])));
    await progress.step();
  }
  const random = createRandom(seed);
  return steps.some(Boolean)
    ? space.with(space.toArray().map((value, at) => value + steps[at % width] * (random() - 0.5)))
    : space;
}
