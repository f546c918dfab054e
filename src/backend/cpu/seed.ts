import type { Progress } from '../../base/progress.ts';
import { LANES, padded, type Seeding, type Seeds } from '../contract.ts';
import type { Machine } from './machine.ts';

export async function seed(machine: Machine, seeding: Seeding, progress: Progress): Promise<Seeds> {
  const { words, k, trials, draws } = seeding;
  const { code } = machine;
  const size = padded(seeding.size);
  const [points, weights, drawsAt] = [seeding.points, seeding.weights, draws].map((array) =>
    machine.put(array),
  );
  const room = [4 * size, (8 * size) / LANES, 4 * words * (trials + 1), 8 * size * trials].map((bytes) =>
    machine.allocate(bytes),
  );
  code.setSeeding(points, size / LANES, words, weights, trials, ...room);
  const rows = new Int32Array(draws.length / trials);
  const totals = new Float64Array(rows.length / k);
  for (let restart = 0; restart < totals.length; restart++) {
    code.restartSeeding();
    for (let at = restart * k; at < (restart + 1) * k && code.seedingTotal() > 0; at++) {
      rows[at] = code.seedNext(drawsAt + 4 * at * trials);
      if (progress.due) await progress.step(at / rows.length);
    }
    totals[restart] = code.seedingTotal();
  }
  machine.work.pairs += draws.length * seeding.size;
  machine.free(points, weights, drawsAt, ...room);
  return { rows, totals };
}
