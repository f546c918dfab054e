// Streams float32 candidate lists in batches.

import type { Call } from '../../backend/call.ts';
import type { Nearest } from '../../backend/contract.ts';
import type { Space } from '../../space/space.ts';
import type { Neighbors } from '../filter/neighbors.ts';

/** The most candidates in one search, summed over its queries. */
const BATCH_CANDIDATES = 2 ** 21;

export interface ListRequest {
  positions: Int32Array;
  slots: number;
  groups: Int32Array;
  /** The search radius, as a chord. A list that is not full has every target within it. */
  reach?: number;
}

/**
 * Gives `sink` each position's float32 candidates, which start at slot `at`. Only a batch of lists is held at
 * a time, so memory does not grow with their length.
 */
export async function forEachList(
  index: Neighbors,
  { positions, slots, groups, reach = Infinity }: ListRequest,
  call: Call,
  sink: (position: number, lists: Nearest, at: number) => void,
): Promise<void> {
  const { slack } = index.points;
  const step = Math.ceil(BATCH_CANDIDATES / slots);
  for (let start = 0; start < positions.length; start += step) {
    const batch = positions.subarray(start, start + step);
    const share = call.items(start, positions.length, batch.length);
    const cutoff = (i: number): number => 1.05 * (reach + 2 * slack[batch[i]]);
    const lists = await index.find(batch, slots, { groups }, share, cutoff);
    for (let i = 0; i < batch.length; i++) {
      sink(batch[i], lists, i * slots);
      if (i % 32 === 31 && share.due) await share.step();
    }
  }
}

/**
 * Gives `sink` the positions within `radius` of each query, boundary included, as the first `count` of `members`. If
 * the list was `full`, there may be more. Only candidates near the boundary are measured in float64.
 */
export function forEachBall(
  space: Space,
  index: Neighbors,
  request: Omit<ListRequest, 'reach'> & { radius: number },
  call: Call,
  sink: (position: number, members: Int32Array, count: number, full: boolean) => void,
): Promise<void> {
  const { quantizer, rows, points } = index;
  const { slots, radius } = request;
  const reach = quantizer.toChord(radius);
  const members = new Int32Array(slots);
  return forEachList(index, { ...request, reach }, call, (p, { targets, keys }, start) => {
    const slack = points.slack[p];
    let count = 0;
    let at = start;
    for (; at < start + slots && targets[at] >= 0; at++) {
      const chord = Math.sqrt(keys[at]);
      const inside =
        quantizer.upper(chord, slack) < reach ||
        (quantizer.lower(chord, slack) <= reach && space.length(rows[p], rows[targets[at]]) <= radius);
      if (inside) members[count++] = targets[at];
    }
    sink(p, members, count, at === start + slots);
  });
}
