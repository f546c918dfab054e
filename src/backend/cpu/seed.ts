import program from '../../../assembly/programs/seed.ts?wasm';
import type { Progress } from '../../base/progress.ts';
import { LANES, padded, type Seeding, type Seeds } from '../contract.ts';
import type { Core } from './core.ts';
import type { Machine } from './machine.ts';

/** The CPU's k-means++. Each core holds all the points, and takes the next restart when it is free. */
export async function seed(machine: Machine, seeding: Seeding, progress: Progress): Promise<Seeds> {
  const { words, k, trials, draws } = seeding;
  const size = padded(seeding.size);
  const rows = new Int32Array(draws.length / trials);
  const totals = new Float64Array(rows.length / k);
  let [next, done] = [0, 0];

  async function takeRestarts(core: Core): Promise<void> {
    const code = await core.load<'restartSeeding' | 'seedNext' | 'setSeeding' | 'storeTotal'>(program);
    const points = await core.upload(seeding.points, progress);
    const [weights, drawsAt] = [core.put(seeding.weights), core.put(draws)];
    const room = [4 * size, (8 * size) / LANES, 4 * words * (trials + 1), 8 * size * trials].map((bytes) =>
      core.allocate(bytes),
    );
    const [total, chosen] = [core.allocate(8), core.allocate(4 * k)];
    const step = Math.ceil(core.slice / (2 * words * size * trials));
    code.setSeeding(points, size / LANES, words, weights, trials, ...room);
    for (let restart = next++; restart < totals.length; restart = next++) {
      core.write(chosen, new Int32Array(k));
      code.restartSeeding();
      for (let center = 0; center < k; center++, done++) {
        code.seedNext(drawsAt + 4 * (restart * k + center) * trials, chosen + 4 * center);
        if (center % step === step - 1) await core.read(0, 0);
        if (progress.due) await progress.step(done / rows.length);
      }
      code.storeTotal(total);
      const [found, left] = await Promise.all([
        core.view(Int32Array, chosen, 4 * k),
        core.view(Float64Array, total, 8),
      ]);
      rows.set(found, restart * k);
      totals.set(left, restart);
    }
    core.free(points, weights, drawsAt, total, chosen, ...room);
  }

  const cores = await machine.cores(draws.length * size * (2 * words + 8), totals.length);
  await Promise.all(cores.map(takeRestarts));
  machine.work.pairs += draws.length * seeding.size;
  return { rows, totals };
}
