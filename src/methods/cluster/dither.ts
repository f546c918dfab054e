// A rounded value stands for an interval. Whole years, marks out of ten and flags leave gaps between their values that
// would pass for gaps between clusters, so each is spread evenly over its step.

import type { Progress } from '../../base/progress.ts';
import { createRandom } from '../../base/random.ts';
import type { Space } from '../../space/space.ts';

/** With this many levels a column is a rounded measurement, whatever its step. */
const MEASURED = 5;
/** With fewer, a step of over this many times the other columns' joint deviation is a real gap. */
const REAL_GAP = 3;
/** Among more rounded columns than this no one gap matters, so they share this many columns' noise. */
const FULLY_SPREAD = 6;

/** The step of a sorted column whose values repeat and mostly lie one step apart, or 0; and its number of levels. */
function stepOf(column: Float64Array): { step: number; levels: number } {
  const gaps = column
    .map((value, at) => value - column[at - 1])
    .filter((gap) => gap > 0)
    .sort();
  const rounded = gaps.length < column.length / 5 && gaps[gaps.length >> 1] < 1.01 * gaps[0];
  return { step: rounded ? gaps[0] : 0, levels: gaps.length + 1 };
}

/** The rows with their rounded columns spread. It is `space` if there is none. */
export async function dithered(space: Space, progress: Progress): Promise<Space> {
  const { size, width, values } = space.rows;
  if (space.geometry.spherical || space.geometry.gain) return space;
  const columns: { step: number; levels: number; variance: number }[] = [];
  for (let c = 0; c < width; c++) {
    const probed = Math.min(size, 2000);
    const column = new Float64Array(probed)
      .map((_, at) => values[Math.floor((at * size) / probed) * width + c])
      .sort();
    const mean = column.reduce((sum, value) => sum + value / probed, 0);
    columns.push({
      ...stepOf(column),
      variance: column.reduce((sum, value) => sum + (value - mean) ** 2 / probed, 0),
    });
    if (progress.due) await progress.step();
  }
  const total = columns.reduce((sum, { variance }) => sum + variance, 0);
  const steps = columns.map(({ step, levels, variance }) =>
    levels >= MEASURED || step <= REAL_GAP * Math.sqrt(total - variance) ? step : 0,
  );
  const count = steps.filter(Boolean).length;
  if (count === 0) return space;
  const share = Math.min(1, Math.sqrt(FULLY_SPREAD / count));
  const random = createRandom(0);
  const spread = space.toArray();
  await progress.each(size, 4 * width, (first, end) => {
    for (let at = first * width; at < end * width; at++)
      spread[at] += share * steps[at % width] * (random() - 0.5);
  });
  return space.with(spread);
}
