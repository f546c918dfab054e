import program from '../../../assembly/programs/layout.ts?wasm';
import type { Progress } from '../../base/progress.ts';
import type { Layout, LayoutPlan } from '../contract.ts';
import { type Code, type Core, shardsOf } from './core.ts';
import type { Machine } from './machine.ts';

/** Coordinate pairs that take as long as one edge in one epoch. */
const EDGE_COST = 128;
/** The fewest points per thread. With fewer, sending it all positions on each epoch costs more than it saves. */
const FEWEST_POINTS = 2048;

interface Shard {
  core: Core;
  code: Code<'runEpoch' | 'setLayout'>;
  first: number;
  count: number;
  at: Record<'starts' | 'edges' | 'forces' | 'before' | 'after', number>;
}

/** The CPU's `Layout`. Each core moves its own range of the points. */
export function layout(machine: Machine, plan: LayoutPlan): Layout {
  const { size, dimensions, starts, edges, forces, widest, seed } = plan;
  let positions = plan.positions;
  let shards: Shard[] = [];

  async function makeShards(progress: Progress): Promise<Shard[]> {
    const cores = await machine.cores(plan.epochs * starts[size] * EDGE_COST, size / FEWEST_POINTS);
    return shardsOf(cores, size, async (core, first, count) => ({
      core,
      code: await core.load(program),
      first,
      count,
      at: {
        starts: core.put(starts.subarray(first, first + count + 1)),
        edges: await core.upload(edges.subarray(2 * starts[first], 2 * starts[first + count]), progress),
        forces: core.put(forces),
        before: core.allocate(positions.byteLength),
        after: core.allocate(4 * count * dimensions),
      },
    }));
  }

  return {
    async advance(epoch, rate, progress) {
      if (shards.length === 0) shards = await makeShards(progress);
      const next = new Int32Array(positions.length);
      const move = async ({ core, code, first, count, at }: Shard): Promise<void> => {
        const step = Math.ceil((core.slice * size) / (starts[size] * EDGE_COST * dimensions));
        core.write(at.before, positions);
        for (let from = 0; from < count; from += step) {
          const some = Math.min(step, count - from);
          const ownEdges = at.edges + 8 * (starts[first + from] - starts[first]);
          code.setLayout(size, dimensions, at.starts + 4 * from, ownEdges, at.forces, widest, seed);
          code.runEpoch(at.before, first + from, some, epoch, rate, at.after);
          const moved = await core.view(Int32Array, at.after, 4 * some * dimensions);
          for (let c = 0; c < dimensions; c++)
            next.set(moved.subarray(c * some, (c + 1) * some), c * size + first + from);
          if (progress.due) await progress.step();
        }
      };
      await Promise.all(shards.map(move));
      positions = next;
    },
    positions: async () => positions,
    release() {
      for (const { core, at } of shards) core.free(...Object.values(at));
    },
  };
}
