import seedPick from '../../../shaders/seed-pick.wgsl';
import seedTry from '../../../shaders/seed-try.wgsl';
import type { Progress } from '../../base/progress.ts';
import type { Seeding, Seeds } from '../contract.ts';
import type { Step } from './recording.ts';
import type { Session } from './session.ts';
import { toFloats } from './wide.ts';

// Points per block, and the size of a `Seeder`, in shaders/lib/seeding.wgsl.
const BLOCK = 64;
const STATE_BYTES = 4 * 22;

/** The GPU's k-means++. All restarts advance together, with two dispatches per centre and one read-back at the end. */
export async function seed(session: Session, seeding: Seeding, progress: Progress): Promise<Seeds> {
  const { size, words, k, trials, draws } = seeding;
  const restarts = draws.length / (k * trials);
  const blocks = Math.ceil(size / BLOCK);
  const fours = Math.ceil(trials / 4);
  const buffers = {
    points: session.put('grid', seeding.points),
    weights: session.put('weights', seeding.weights),
    draws: session.put('draws', draws),
    states: session.allocate('seeders', STATE_BYTES * restarts),
    tried: session.allocate('squares', 2 * 16 * restarts * fours * size),
    blockTotals: session.allocate('block totals', 8 * 4 * restarts * fours * blocks),
    rows: session.allocate('seeds', 4 * restarts * k),
    totals: session.allocate('totals', 8 * restarts),
  };
  const params = { size, words, k, trials, fours, blocks, restarts };
  const steps: Step[] = [
    // A word holds two coordinates, and each costs about 8 coordinate pairs of the register-blocked kernels.
    {
      kernel: seedTry,
      params,
      buffers,
      threads: size,
      slices: restarts * fours,
      turns: words + BLOCK + 8,
      cost: 64 * restarts * fours * size * words,
    },
    {
      kernel: seedPick,
      params,
      buffers,
      threads: 1,
      slices: restarts,
      turns: (trials + 1) * (blocks / BLOCK + 3) + 3 * BLOCK,
    },
  ];
  for (let round = 0; round <= k; round++) {
    session.record(...steps);
    await session.throttle();
    await progress.step(round / (k + 1));
  }
  session.work.pairs += draws.length * size;
  const [rows, totals] = await session.read([buffers.rows, 4 * restarts * k], [buffers.totals, 8 * restarts]);
  session.free(...Object.values(buffers));
  return { rows: new Int32Array(rows), totals: toFloats(totals) };
}
