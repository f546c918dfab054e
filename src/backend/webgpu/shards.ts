import { type Packed, padded } from '../contract.ts';
import { slicePacked, wholeStripes } from '../packed.ts';
import type { Session } from './session.ts';

/** The most points in a shard, so that its dispatches and rows of results stay within every device's limits. */
export const SHARD = 2 ** 20;

/** A range of points, from `start`, that fits in one buffer. */
export interface Shard {
  start: number;
  size: number;
  buffer: GPUBuffer;
}

/** Uploads points in shards that each fit the device's limit on buffers and have at most `most` points. */
export function putShards(session: Session, points: Packed, most = Infinity): Shard[] {
  const step = wholeStripes(Math.min(most, session.hardware.maxBytes / (4 * points.dimensions)));
  const shards: Shard[] = [];
  for (let start = 0; start < points.size; start += step) {
    const { size, values } = slicePacked(points, start, step);
    shards.push({ start, size, buffer: session.put('points', values) });
  }
  return shards;
}

/** Joins the columns that each shard computes for its own points, padded, into one table of `rows` rows. */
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
