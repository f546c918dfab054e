import type { Neighbors } from '../filter/neighbors.ts';
import type { Run } from '../run.ts';
import type { Space } from '../space/space.ts';
import type { Shortlist } from '../structures/shortlist.ts';
import { kNearest, type Yardstick } from './k-nearest.ts';

/** `kNearest` by the metric's own lengths. */
export function nearestByLength(
  space: Space,
  index: Neighbors,
  positions: Int32Array,
  count: number,
  groups: Int32Array,
  run: Run,
  sink: (row: number, nearest: Shortlist) => void,
): Promise<void> {
  const yardstick: Yardstick = {
    measure: (a, b) => space.length(a, b),
    toChord: (length) => index.frame.toChord(length),
  };
  return kNearest(index, positions, count, { groups }, yardstick, run, sink);
}
