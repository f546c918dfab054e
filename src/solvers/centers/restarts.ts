import type { Pace } from '../../call/pace.ts';
import { Frame } from '../../filter/frame.ts';
import { part, type Run } from '../../run.ts';
import { NearestCenter } from '../../settle/nearest-center.ts';
import { seedCenters } from '../../settle/seeding.ts';
import type { Space } from '../../space/space.ts';
import type { Weights } from '../../space/weights.ts';
import { pick } from '../../structures/arrays.ts';
import { countSizes } from '../../structures/labels.ts';
import type { Centered, Iterated, StepListener } from '../../types.ts';
import {
  chancesOf,
  collapse,
  drawSample,
  sampleSize,
  sensitivities,
  type Weighted,
  wholeMasses,
} from './coreset.ts';
import { seedOnGrid } from './grid-seeding.ts';
import { type Fit, Lloyd, type LloydSettings } from './lloyd.ts';
import { Means } from './means.ts';
import type { Clusters } from './partition.ts';
import type { Start } from './start.ts';

export interface KmeansStep extends Centered {
  restart: number;
  /** 0 for the starting centres. */
  iteration: number;
  /** Each row's nearest of `centers`, and the inertia of that. */
  labels: Int32Array;
  objective: number;
}

export interface Restarts extends Omit<LloydSettings, 'onAssigned'> {
  /** A given start serves the first run. The others are seeded. */
  start: Start;
  restarts: number;
  /** Whether equal rows are collapsed, seeds are drawn on a grid, and restarts may run on a sample. */
  large: boolean;
  random: () => number;
  onStep?: StepListener<KmeansStep>;
}

/** A sample saves time only if the rows are this many times more. */
const WORTH_SAMPLING = 3;

type Measured = Fit & { inertia: number };

/** Keeps the first end of least inertia. */
async function bestOf(
  lloyd: Lloyd,
  restarts: number,
  pace: Pace,
  fitOf: (restart: number, pace: Pace) => Promise<Fit>,
): Promise<Measured & { restart: number }> {
  let best: (Measured & { restart: number }) | undefined;
  let restart = 0;
  do {
    const fit = await fitOf(restart, pace.part(restart / restarts, (restart + 1) / restarts));
    const inertia = fit.inertia ?? lloyd.inertia(fit.centers, fit.labels);
    if (!best || inertia < best.inertia) best = { ...fit, inertia, restart };
  } while (++restart < restarts);
  return best;
}

/** Seeds and restarts on a coreset of the rows that `all` holds. */
async function bestOfSample(
  all: NearestCenter,
  rows: Weighted,
  plan: Restarts,
  run: Run,
): Promise<Fit & { restart: number }> {
  const { start, restarts, random } = plan;
  const { k } = start;
  const size = sampleSize(k, all.frame.dimensions);
  const plain = drawSample(rows, chancesOf(rows.masses, size), random);
  const held = new NearestCenter(plain.space, all.frame, 1, run);
  const [rough] = await seedOnGrid(held, plain.masses, k, 1, random, part(run, 0, 0.1));
  held.release();
  const chances = await sensitivities(
    all,
    rows.masses,
    plain.space.pick(rough),
    size,
    run.pace.part(0.1, 0.2),
  );
  const { space, masses } = drawSample(rows, chances, random);
  const means = new Means(space, masses);
  const nearest = new NearestCenter(space, all.frame, k, run, means.terms);
  const lloyd = new Lloyd(nearest, means, plan);
  const seeds = await seedOnGrid(nearest, masses, k, restarts, random, part(run, 0.2, 0.5));
  const best = await bestOf(lloyd, restarts, run.pace.part(0.5, 1), (restart, pace) =>
    lloyd.run(space.pick(seeds[restart]), pace),
  );
  nearest.release();
  return best;
}

/** Runs k-means from each start, and keeps the first end of least inertia. */
export async function bestOfRestarts(
  given: Space,
  weights: Weights | undefined,
  plan: Restarts,
  run: Run,
): Promise<Clusters & Iterated & { inertia: number }> {
  const { start, restarts, large, random, onStep } = plan;
  const { space, masses, positions } = large
    ? collapse(given, weights?.masses)
    : { space: given, masses: weights?.masses };
  const settings: LloydSettings = { ...plan };
  const frame = start.centers ? new Frame(space, start.centers) : new Frame(space);
  const means = new Means(space, masses);
  const nearest = new NearestCenter(space, frame, start.k, run, means.terms);
  const lloyd = new Lloyd(nearest, means, settings);
  const report = (inertia: number): number => frame.report('inertia', inertia, weights?.unit);
  const ofAllRows = (labels: Int32Array): Int32Array =>
    positions ? pick(labels, positions) : labels.slice();
  let restart = 0;
  if (onStep) {
    settings.onAssigned = (iteration, centers, labels) => {
      const objective = report(lloyd.inertia(centers, labels));
      return onStep({ restart, iteration, centers: centers.toArray(), labels: ofAllRows(labels), objective });
    };
  }

  const finish = async (centers: Space, pace: Pace): Promise<Fit> =>
    lloyd.numberByFirstRow(await lloyd.run(centers, pace), pace.part(1, 1));
  const rows = (): Weighted => ({ space, masses: masses ?? new Float64Array(space.size).fill(1) });
  let best: Measured;
  if (large && space.size > WORTH_SAMPLING * sampleSize(start.k, frame.dimensions)) {
    const winner = await bestOfSample(nearest, rows(), plan, part(run, 0, 0.5));
    restart = winner.restart;
    best = await bestOf(lloyd, 1, run.pace.part(0.5, 1), (_, pace) => finish(winner.centers, pace));
  } else {
    const seeds =
      large &&
      (await seedOnGrid(nearest, wholeMasses(rows().masses), start.k, restarts, random, part(run, 0, 0.3)));
    best = await bestOf(lloyd, restarts, run.pace.part(large ? 0.3 : 0, 1), async (turn, pace) => {
      restart = turn;
      if (seeds) return finish(space.pick(seeds[turn]), pace);
      if (turn === 0 && start.centers) return lloyd.run(start.centers, pace);
      if (turn === 0 && start.labels) return lloyd.run(lloyd.centersOf(start.labels, start.k), pace);
      const drawn = await seedCenters(nearest, start.k, masses, random, pace.part(0, 0.4));
      return finish(space.pick(drawn), pace.part(0.4, 1));
    });
  }

  const { centers, iterations, converged } = best;
  const labels = ofAllRows(best.labels);
  const sizes = countSizes(labels, centers.size);
  return { labels, sizes, centers: centers.toArray(), inertia: report(best.inertia), iterations, converged };
}
