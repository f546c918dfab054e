import kernel from '../../../shaders/reduce.wgsl';
import folded from '../../../shaders/reduce-folded.wgsl';
import { SQUARES } from '../../base/kernel-constants.ts';
import { LANES, type Packed, padded, type Reducer, sumChunk, type TermLaw } from '../contract.ts';
import type { Session } from './session.ts';
import { acrossShards, putShards, SHARD } from './shards.ts';

export function reducer(session: Session, points: Packed, near: Float32Array, law: TermLaw): Reducer {
  const { dimensions, fold = SQUARES } = points;
  const { hardware } = session;
  const shards = putShards(session, points, SHARD).map((shard) => ({
    ...shard,
    near: session.put('near', near.subarray(shard.start, shard.start + padded(shard.size))),
  }));
  return {
    async reduce(sources, weights, ends) {
      const given = {
        points: session.put('sources', sources.values),
        weights: session.put('weights', weights),
        ends: session.put('ends', ends),
      };
      const longest = ends.reduce((most, end, piece) => Math.max(most, end - (ends[piece - 1] ?? 0)), 0);
      // Pieces need not start on a stripe, so a slice may measure one stripe more than it holds.
      const runTurns = 1.1 * dimensions + 2 * LANES;
      const all = await acrossShards(shards, ends.length, async ({ size, buffer, near }) => {
        const quads = padded(size) / 4;
        const bytes = 16 * quads * ends.length;
        const sums = session.allocate('sums', bytes);
        const each = Math.max(
          1,
          Math.min(
            // Give each slice at least one stripe of sources.
            Math.ceil(ends.length * Math.max(quads / hardware.threads, LANES / sources.size)),
            Math.floor(((hardware.maxTurns / runTurns - 2) * LANES) / longest),
          ),
        );
        session.record({
          kernel: fold ? folded : kernel,
          params: { ...law, quads, dimensions, fold, chunk: sumChunk(dimensions), pieces: ends.length, each },
          buffers: { ...given, queries: buffer, near, sums },
          threads: quads,
          slices: Math.ceil(ends.length / each),
          turns: (Math.min(each * longest, sources.size) / LANES + 2) * runTurns,
        });
        const [read] = await session.read([sums, bytes]);
        session.free(sums);
        return new Float32Array(read);
      });
      session.work.pairs += sources.size * points.size;
      session.free(...Object.values(given));
      return all;
    },
    release: () => session.free(...shards.flatMap(({ buffer, near }) => [buffer, near])),
  };
}
