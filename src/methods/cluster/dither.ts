// Adds uniform noise to rounded columns. Whole years, marks out of ten and flags have gaps between their values that
// would be mistaken for gaps between clusters, so each value is spread evenly over its rounding step.

import type { Progress } from '../../base/progress.ts';
import { createRandom } from '../../base/random.ts';
import type { Space } from '../../space/space.ts';

/** An evenly stepped column with at least this many distinct values is always dithered. */
const MIN_LEVELS = 5;
/** With fewer values, a step over this many times the other columns' joint deviation is a real gap, and is kept. */
const REAL_GAP_DEVIATIONS = 3;
/**
 * With more rounded columns than this no single gap matters, so the total noise is limited to this many columns'
 * worth.
 */
const MAX_NOISE_COLUMNS = 6;

/**
 * A sorted column's rounding step and number of distinct values. The step is 0 unless values repeat and are mostly
 * evenly spaced.
 */
function stepOf(column: Float64Array): { step: number; levels: number } {
  const gaps = column
    .map((value, at) => value - column[at - 1])
    .filter((gap) => gap > 0)
    .sort();
  const rounded = gaps.length < column.length / 5 && gaps[gaps.length >> 1] < 1.01 * gaps[0];
  return { step: rounded ? gaps[0] : 0, levels: gaps.length + 1 };
}

/** The rows with noise added to their rounded columns, or `space` itself if there are none. */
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
    levels >= MIN_LEVELS || step <= REAL_GAP_DEVIATIONS * Math.sqrt(total - variance) ? step : 0,
  );
  const count = steps.filter(Boolean).length;
  if (count === 0) return space;
  const share = Math.min(1, Math.sqrt(MAX_NOISE_COLUMNS / count));
  const random = createRandom(0);
  const spread = space.toArray();
  await progress.each(size, 4 * width, (first, end) => {
    for (let at = first * width; at < end * width; at++)
      spread[at] += share * steps[at % width] * (random() - 0.5);
  });
  return space.with(spread);
}
