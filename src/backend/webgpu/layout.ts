import kernel from '../../../shaders/layout.wgsl';
import { type Layout, type LayoutPlan, MOST_EDGES } from '../contract.ts';
import type { Session } from './session.ts';

/** Coordinate pairs that take as long as one edge along one axis. */
const EDGE_COST = 64;
/** The most points in one dispatch, within every device's limit on workgroups. */
const MOST_POINTS = 2 ** 21;

/** The GPU's `Layout`. Epochs alternate between two buffers, and only `positions` reads anything back. */
export function layout(session: Session, plan: LayoutPlan): Layout {
  const { size, dimensions, widest, seed, starts, positions } = plan;
  const fixed = {
    starts: session.put('starts', starts),
    edges: session.put('edges', plan.edges),
    forces: session.put('forces', plan.forces),
  };
  let [before, after] = [session.put('map', positions), session.allocate('map', positions.byteLength)];
  const perPoint = (starts[size] / size) * dimensions * EDGE_COST;
  return {
    async advance(epoch, rate, progress) {
      const step = Math.min(
        MOST_POINTS,
        Math.max(session.hardware.threads, Math.floor(session.hardware.budget / perPoint)),
      );
      for (let first = 0; first < size; first += step) {
        const end = Math.min(size, first + step);
        session.record({
          kernel,
          params: { size, dimensions, widest, seed, epoch, rate, first, end },
          buffers: { ...fixed, before, after },
          threads: end - first,
          turns: (MOST_EDGES + 1) * (1 + 2 * Math.max(0, dimensions - 2)) + 2,
          cost: (end - first) * perPoint,
          mayEndEarly: true,
        });
        await session.throttle();
        await progress.step();
      }
      [before, after] = [after, before];
    },
    positions: async () => new Int32Array((await session.read([before, positions.byteLength]))[0]),
    release: () => session.free(...Object.values(fixed), before, after),
  };
}
