import type { Packed } from '../backend.ts';
import { slicePacked, wholeRuns } from '../filter/packed.ts';
import type { Session } from './session.ts';

/** The points from `start` on that fit in one buffer. */
export interface Shard {
  start: number;
  size: number;
  buffer: GPUBuffer;
}

/** Uploads points in as many buffers as the device's limit needs, or of at most `most` points each. */
export function putShards(session: Session, points: Packed, most = Infinity): Shard[] {
  const step = wholeRuns(Math.min(most, session.hardware.maxBytes / (4 * points.dimensions)));
  const shards: Shard[] = [];
  for (let start = 0; start < points.size; start += step) {
    const { size, values } = slicePacked(points, start, step);
    shards.push({ start, size, buffer: session.put('points', values) });
  }
  return shards;
}
