import type { Progress } from '../../base/progress.ts';
import type { LengthSums } from '../../exact/pairs/length-sums.ts';
import { sumTo } from '../../exact/pairs/length-sums.ts';
import type { Space } from '../../space/space.ts';

function settle(source: Space, row: number, sets: Int32Array[]): number {
  let [best, least] = [0, Infinity];
  for (let set = 0; set < sets.length; set++) {
    const sum = sumTo(source, row, sets[set]);
    if (sum < least) [best, least] = [set, sum];
  }
  return best;
}

/**
 * For each row, the set with the least mean length to it, the lowest on a tie. A set's own rows get that set. All
 * sets must have the same size.
 */
export async function nearestSets(
  source: Space,
  sums: LengthSums,
  sets: Int32Array[],
  progress: Progress,
): Promise<Int32Array> {
  const labels = new Int32Array(source.size);
  const least = new Float64Array(source.size).fill(Infinity);
  const second = least.slice();
  await sums.forEach(sets, progress, (set, to) => {
    for (let row = 0; row < to.length; row++) {
      if (to[row] >= second[row]) continue;
      second[row] = Math.max(least[row], to[row]);
      if (to[row] < least[row]) [labels[row], least[row]] = [set, to[row]];
    }
  });
  for (let row = 0; row < labels.length; row++) {
    if (second[row] > least[row] * (1 + 3 * sums.error)) continue;
    labels[row] = settle(source, row, sets);
    if (progress.due) await progress.step();
  }
  for (const [set, rows] of sets.entries()) for (const row of rows) labels[row] = set;
  return labels;
}
