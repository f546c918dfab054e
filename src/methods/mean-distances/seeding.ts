import type { Call } from '../../backend/call.ts';
import type { Progress } from '../../base/progress.ts';
import { Quantizer } from '../../exact/filter/quantizer.ts';
import { NearestCenter } from '../../exact/settle/nearest-center.ts';
import { seedCenters, trialsFor } from '../../exact/settle/seeding.ts';
import { hasMeans } from '../../space/any-space.ts';
import type { Space } from '../../space/space.ts';

/** A greedy k-means++ seeding: the seed rows, each row's nearest seed, and the sum of squared distances to those. */
export interface Seeding {
  seeds: Int32Array;
  labels: Int32Array;
  cost: number;
}

async function seedPoints(
  nearest: NearestCenter,
  k: number,
  random: () => number,
  progress: Progress,
): Promise<Seeding> {
  const { drawing, assigning } = progress.stages({ drawing: 4, assigning: 1 });
  const seeds = await seedCenters(nearest, k, undefined, random, drawing);
  const centers = nearest.space.pick(seeds);
  const { labels } = await nearest.assign(centers, assigning);
  const cost = await nearest.inertia(centers, labels, undefined, progress);
  return { seeds, labels, cost };
}

const total = (values: Float64Array): number => values.reduce((sum, value) => sum + value, 0);

function draw(chances: Float64Array, random: () => number): number {
  const goal = random() * total(chances);
  let row = 0;
  for (let running = chances[0]; running <= goal && row < chances.length - 1; ) running += chances[++row];
  return row;
}

/** Greedy k-means++ from lengths alone, for spaces without means. It makes the same random draws as `seedCenters`. */
async function seedLengths(
  lengths: Space,
  k: number,
  random: () => number,
  progress: Progress,
): Promise<Seeding> {
  // Chords are lengths in a unit that keeps their squares in range.
  const quantizer = new Quantizer(lengths);
  const squaresTo = (seed: number): Float64Array =>
    Float64Array.from(
      { length: lengths.size },
      (_, row) => (quantizer.toChord(lengths.length(seed, row)) * 2 ** 400) ** 2,
    );
  const seeds = [draw(new Float64Array(lengths.size).fill(1), random)];
  const squares = squaresTo(seeds[0]);
  const labels = new Int32Array(lengths.size);
  while (seeds.length < k && total(squares) > 0) {
    const trials = Array.from({ length: trialsFor(k) }, () => draw(squares, random));
    const tried = trials.map(squaresTo);
    const gains = tried.map((to) => total(to.map((square, row) => Math.max(0, squares[row] - square))));
    const best = gains.indexOf(Math.max(...gains));
    for (const [row, square] of tried[best].entries()) {
      if (square < squares[row]) [squares[row], labels[row]] = [square, seeds.length];
    }
    seeds.push(trials[best]);
    await progress.step(seeds.length / k);
  }
  return { seeds: Int32Array.from(seeds), labels, cost: total(squares) };
}

/**
 * The best of up to five seedings, fewer as k grows. A single seeding sometimes misses a cluster, and methods that
 * move rows between neighbouring clusters cannot repair that.
 */
export async function bestSeeding(
  source: Space,
  k: number,
  random: () => number,
  call: Call,
): Promise<Seeding> {
  const nearest = hasMeans(source) ? new NearestCenter(source, new Quantizer(source), k, call) : undefined;
  const draws = Math.min(5, Math.ceil(100 / k));
  let best: Seeding | undefined;
  let drawn = 0;
  do {
    const progress = call.items(drawn, draws);
    const next = await (nearest
      ? seedPoints(nearest, k, random, progress)
      : seedLengths(source, k, random, progress));
    if (!best || next.cost < best.cost) best = next;
  } while (++drawn < draws);
  nearest?.release();
  return best;
}
