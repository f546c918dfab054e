import { type Packed, padded } from '../contract.ts';
import { slicePacked, wholeStripes } from '../packed.ts';
import type { Session } from './session.ts';

/** Points in a shard whose dispatches and rows of results stay within any device's limits. */
export const SHARD = 2 ** 20;

/** The points from `start` on that fit in one buffer. */
export interface Shard {
  start: number;
  size: number;
  buffer: GPUBuffer;
}

/** Uploads points in as many buffers as the device's limit needs, or of at most `most` points each. */
export function putShards(session: Session, points: Packed, most = Infinity): Shard[] {
  const step = wholeStripes(Math.min(most, session.hardware.maxBytes / (4 * points.dimensions)));
  const shards: Shard[] = [];
  for (let start = 0; start < points.size; start += step) {
    const { size, values } = slicePacked(points, start, step);
    shards.push({ start, size, buffer: session.put('points', values) });
  }
  return shards;
}

/** Joins `rows` rows that each shard computes for its own points, `padded` wide, into rows for all points. */
export async function acrossShards<S extends Omit<Shard, 'buffer'>>(
  shards: S[],
  rows: number,
  compute: (shard: S) => Promise<Float32Array>,
): Promise<Float32Array> {
  if (shards.length === 1) return compute(shards[0]);
  const width = shards.reduce((total, { size }) => total + padded(size), 0);
  const all = new Float32Array(rows * width);
  for (const shard of shards) {
    const values = await compute(shard);
    const own = padded(shard.size);
    for (let row = 0; row < rows; row++)
      all.set(values.subarray(row * own, (row + 1) * own), row * width + shard.start);
  }
  return all;
}
