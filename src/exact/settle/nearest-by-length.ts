import type { Call } from '../../backend/call.ts';
import type { Shortlist } from '../../base/shortlist.ts';
import type { Space } from '../../space/space.ts';
import type { Neighbors } from '../filter/neighbors.ts';
import { type ExactDistance, kNearest } from './k-nearest.ts';

/** `kNearest` by the metric's own lengths. */
export function nearestByLength(
  space: Space,
  index: Neighbors,
  positions: Int32Array,
  count: number,
  groups: Int32Array,
  call: Call,
  sink: (row: number, nearest: Shortlist) => void,
): Promise<void> {
  const exactDistance: ExactDistance = {
    measure: (a, b) => space.length(a, b),
    toChord: (length) => index.quantizer.toChord(length),
  };
  return kNearest(index, positions, count, { groups }, exactDistance, call, sink);
}
