import type { Nearest } from '../../backend.ts';
import type { Neighbors } from '../../filter/neighbors.ts';
import { part, type Run } from '../../run.ts';

/** Candidates in one search, over all its queries. */
const BATCH = 2 ** 21;

export interface ListRequest {
  positions: Int32Array;
  slots: number;
  groups: Int32Array;
  /** The chord within which a list that is not full holds every target. */
  reach?: number;
}

/**
 * Gives `sink` each position's float32 candidates, which start at slot `at`. Only a batch of lists is held at
 * a time, so memory does not grow with their length.
 */
export async function forEachList(
  index: Neighbors,
  { positions, slots, groups, reach = Infinity }: ListRequest,
  run: Run,
  sink: (position: number, lists: Nearest, at: number) => void,
): Promise<void> {
  const { slack } = index.points;
  const step = Math.ceil(BATCH / slots);
  for (let start = 0; start < positions.length; start += step) {
    const batch = positions.subarray(start, start + step);
    const share = part(run, start / positions.length, (start + batch.length) / positions.length);
    const cutoff = (i: number): number => 1.05 * (reach + 2 * slack[batch[i]]);
    const lists = await index.find(batch, slots, { groups }, share, cutoff);
    for (let i = 0; i < batch.length; i++) {
      sink(batch[i], lists, i * slots);
      if (i % 256 === 255 && share.pace.due) await share.pace.step();
    }
  }
}
