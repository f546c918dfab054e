import assign from '../../shaders/assign.wgsl';
import moveSums from '../../shaders/move-sums.wgsl';
import { type Assigner, type Bounded, padded } from '../backend.ts';
import type { Terms } from '../structures/exact-sums.ts';
import type { Session, Step } from './session.ts';
import { acrossShards, putShards, SHARD } from './shards.ts';
import { squaredChordsTo } from './squared-chords.ts';

/** Terms moved in one submit. Their atomics contend, so they are slow even on a GPU. */
const MOST_TERMS = 2 ** 22;

function toFloats(pairs: Int32Array): Float64Array {
  const sums = new Float64Array(pairs.length / 2);
  for (let i = 0; i < sums.length; i++) sums[i] = pairs[2 * i + 1] * 2 ** 32 + (pairs[2 * i] >>> 0);
  return sums;
}

function moveAll(session: Session, terms: Terms, size: number, buffers: Step['buffers']): void {
  const { width, lowest, places } = terms;
  const step = Math.ceil(MOST_TERMS / width);
  for (let first = 0; first < size; first += step) {
    const end = Math.min(size, first + step);
    const params = { first, end, width, lowest, places };
    session.dispatch([{ kernel: moveSums, params, buffers, threads: end - first }]);
  }
}

export function assigner(session: Session, points: Bounded, mostCenters: number, terms?: Terms): Assigner {
  const { dimensions, relative } = points;
  const { hardware } = session;
  const termWords = 2 * (terms?.width ?? 0);
  const shards = putShards(session, points, Math.min(SHARD, hardware.maxBytes / (4 * termWords))).map(
    ({ start, size, buffer }) => ({
      start,
      size,
      buffers: {
        queries: buffer,
        slacks: session.put('slacks', new Float32Array(points.slack.subarray(start, start + size))),
        verdicts: session.allocate('verdicts', 4 * size),
        ...(terms && {
          terms: session.put('terms', terms.words.subarray(start * termWords, (start + size) * termWords)),
          summed: session.allocate('summed', 4 * size),
        }),
      },
    }),
  );
  const sumBytes = 4 * mostCenters * termWords * (terms?.places ?? 0);
  const sums = session.allocate('sums', sumBytes);
  const centersBuffer = session.allocate('centres', 4 * padded(mostCenters) * dimensions);

  return {
    squaredChords: (centers) =>
      acrossShards(shards, centers.size, ({ size, buffers }) =>
        squaredChordsTo(session, centers, buffers.queries, size),
      ),

    async assign(centers, pace) {
      session.write(centersBuffer, centers.values);
      const quadCost = 4 * padded(centers.size) * dimensions;
      for (const { start, size, buffers: own } of shards) {
        const buffers = { ...own, points: centersBuffer, sums };
        const quads = Math.ceil(size / 4);
        for (let firstQuad = 0, endQuad = 0; firstQuad < quads; firstQuad = endQuad) {
          await session.throttle();
          await pace.step((start + 4 * firstQuad) / points.size);
          endQuad = Math.min(quads, firstQuad + Math.ceil(hardware.budget / quadCost));
          const params = { firstQuad, endQuad, dimensions, centers: centers.size, relative };
          const threads = endQuad - firstQuad;
          session.dispatch([{ kernel: assign, params, buffers, threads }], threads * quadCost);
        }
        if (terms) moveAll(session, terms, size, buffers);
      }
      session.work.pairs += points.size * centers.size;

      const parts = shards.map(({ size, buffers }): [GPUBuffer, number] => [buffers.verdicts, 4 * size]);
      const [pairs, ...read] = await session.read([sums, sumBytes], ...parts);
      const verdicts = new Int32Array(points.size);
      for (const [i, { start }] of shards.entries()) verdicts.set(new Int32Array(read[i]), start);
      return { verdicts, sums: toFloats(new Int32Array(pairs)) };
    },

    release: () =>
      session.free(sums, centersBuffer, ...shards.flatMap(({ buffers }) => Object.values(buffers))),
  };
}
