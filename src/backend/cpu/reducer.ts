import program from '../../../assembly/programs/reduce.ts?wasm';
import { SQUARES } from '../../base/kernel-constants.ts';
import type { Progress } from '../../base/progress.ts';
import { LANES, type Packed, padded, type Reducer, sumChunk, type TermLaw } from '../contract.ts';
import { slicePacked } from '../packed.ts';
import { type Code, type Core, shardsOf, sideBySide } from './core.ts';
import type { Machine } from './machine.ts';

/** A coordinate pair in float32 takes about this many times as long as one in 16-bit integers. */
const FLOAT32_COST = 4;
const FEWEST_POINTS = 512;

interface Shard {
  core: Core;
  code: Code<'reduce' | 'setFold' | 'setLaw'>;
  /** The shard's number of points, padded to whole stripes. */
  width: number;
  points: number;
  near: number;
}

/** The CPU's `Reducer`. Each core holds a range of the points, and sums over all sources for those. */
export function reducer(machine: Machine, points: Packed, near: Float32Array, law: TermLaw): Reducer {
  const { size, dimensions } = points;
  const perPair = FLOAT32_COST * (dimensions + 8);
  let shards: Shard[] = [];

  async function makeShards(sources: number, progress: Progress): Promise<Shard[]> {
    // More batches of sources usually follow the first, so assume at least size/16 sources.
    const cores = await machine.cores(Math.max(sources, size / 16) * size * perPair, size / FEWEST_POINTS);
    return shardsOf(cores, size, async (core, first, count) => ({
      core,
      code: await core.load(program),
      width: padded(count),
      points: await core.upload(slicePacked(points, first, count).values, progress),
      near: core.put(near.subarray(first, first + padded(count))),
    }));
  }

  return {
    async reduce(sources, weights, ends, progress) {
      if (shards.length === 0) shards = await makeShards(sources.size, progress);
      const sumsOf = async ({ core, code, width, ...at }: Shard): Promise<Float32Array> => {
        const given = [sources.values, weights, ends].map((array) => core.put(array));
        const out = core.allocate(4 * ends.length * width);
        const stripes = width / LANES;
        const step = Math.ceil(core.slice / (LANES * sources.size * perPair));
        const common = [
          at.points,
          stripes,
          dimensions,
          sumChunk(dimensions),
          at.near,
          ...given,
          ends.length,
          out,
        ];
        code.setFold(points.fold ?? SQUARES);
        code.setLaw(law.curve, law.scale, law.mode, law.exponent);
        for (let stripe = 0; stripe < stripes; stripe += step) {
          code.reduce(...common, stripe, Math.min(stripes, stripe + step));
          if (progress.due) await progress.step();
        }
        core.free(...given, out);
        return core.view(Float32Array, out, 4 * ends.length * width);
      };
      machine.work.pairs += sources.size * size;
      return sideBySide(machine.scratch, shards, ends.length, sumsOf);
    },
    release() {
      for (const shard of shards) shard.core.free(shard.points, shard.near);
    },
  };
}
