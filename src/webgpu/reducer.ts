import kernel from '../../shaders/reduce.wgsl';
import { type Packed, padded, type Reducer, sumChunk, type TermLaw } from '../backend.ts';
import type { Session } from './session.ts';
import { acrossShards, putShards, SHARD } from './shards.ts';

/** The `Source` structs of the shader. */
function sourcesOf(weights: Float32Array, ends: Int32Array): Int32Array {
  const sources = new Int32Array(2 * weights.length).fill(-1);
  const floats = new Float32Array(sources.buffer);
  for (let s = 0; s < weights.length; s++) floats[2 * s] = weights[s];
  for (let piece = 0; piece < ends.length; piece++) sources[2 * ends[piece] - 1] = piece;
  return sources;
}

export function reducer(session: Session, points: Packed, near: Float32Array, law: TermLaw): Reducer {
  const { dimensions } = points;
  const shards = putShards(session, points, SHARD).map((shard) => ({
    ...shard,
    near: session.put('near', near.subarray(shard.start, shard.start + padded(shard.size))),
  }));
  return {
    async reduce(sources, weights, ends) {
      const given = {
        points: session.put('sources', sources.values),
        sources: session.put('pieces', sourcesOf(weights, ends)),
      };
      const all = await acrossShards(shards, ends.length, async ({ size, buffer, near }) => {
        const quads = padded(size) / 4;
        const bytes = 16 * quads * ends.length;
        const sums = session.allocate('sums', bytes);
        const params = { ...law, quads, dimensions, chunk: sumChunk(dimensions), sources: sources.size };
        session.dispatch([
          { kernel, params, buffers: { ...given, queries: buffer, near, sums }, threads: quads },
        ]);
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
