// Runs Lloyd's algorithm from several k-means++ starts and keeps the best. A large job compares its starts on a
// sample, and goes on over all rows with the winner alone.

import type { Call } from '../../backend/call.ts';
import { pick } from '../../base/arrays.ts';
import { countSizes } from '../../base/labels.ts';
import type { Progress } from '../../base/progress.ts';
import type { Centered, Iterated, StepListener } from '../../base/types.ts';
import { Quantizer } from '../../exact/filter/quantizer.ts';
import { NearestCenter } from '../../exact/settle/nearest-center.ts';
import { seedCenters } from '../../exact/settle/seeding.ts';
import type { Space } from '../../space/space.ts';
import type { Weights } from '../../space/weights.ts';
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
  /** Each row's nearest of `centers`. */
  labels: Int32Array;
  /** The inertia of these labels and centres. */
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

/** Sampling saves time only if there are over this many times more rows than the sample would have. */
const WORTH_SAMPLING = 3;

type Measured = Fit & { inertia: number };

/** The result of one restart on the sample. */
interface End {
  centers: Space;
  inertia: number;
  restart: number;
}

/** Runs the restarts and keeps the fit of least inertia, the first on a tie. */
async function bestOf(
  lloyd: Lloyd,
  restarts: number,
  progress: Progress,
  fitOf: (restart: number, progress: Progress) => Promise<Fit>,
): Promise<Measured> {
  let best: Measured | undefined;
  let restart = 0;
  do {
    const fit = await fitOf(restart, progress.items(restart, restarts));
    const inertia = fit.inertia ?? (await lloyd.inertia(fit.centers, fit.labels, progress));
    if (!best || inertia < best.inertia) best = { ...fit, inertia };
  } while (++restart < restarts);
  return best;
}

/** Seeds and restarts on a coreset of the rows that `all` holds. On a GPU the restarts run together. */
async function bestOfSample(all: NearestCenter, rows: Weighted, plan: Restarts, call: Call): Promise<End> {
  const { start, restarts, random } = plan;
  const { k } = start;
  const size = sampleSize(k, all.quantizer.dimensions);
  const { draft, weigh, seed, run } = call.stages({ draft: 1, weigh: 1, seed: 3, run: 5 });
  const plain = await drawSample(rows, chancesOf(rows.masses, size), random, call);
  const held = new NearestCenter(plain.space, all.quantizer, 1, call);
  const [rough] = await seedOnGrid(held, plain.masses, k, 1, random, draft);
  held.release();
  const chances = await sensitivities(all, rows.masses, plain.space.pick(rough), size, weigh);
  const { space, masses } = await drawSample(rows, chances, random, call);
  const means = new Means(space, masses);
  const nearest = new NearestCenter(space, all.quantizer, k, call, means.summands);
  const seeds = await seedOnGrid(nearest, masses, k, restarts, random, seed);
  const runs = await nearest.together(restarts);
  const ends: End[] = [];
  let next = 0;
  const runRestarts = async (own: NearestCenter): Promise<void> => {
    const lloyd = new Lloyd(own, means, plan);
    while (next < restarts) {
      const restart = next++;
      const from = Math.max(0, next - runs.length) / restarts;
      const progress = run.part(from, next / restarts);
      const { centers, labels, inertia } = await lloyd.run(space.pick(seeds[restart]), progress);
      ends[restart] = {
        centers,
        restart,
        inertia: inertia ?? (await lloyd.inertia(centers, labels, progress)),
      };
    }
    own.release();
  };
  await Promise.all(runs.map(runRestarts));
  return ends.reduce((best, end) => (end.inertia < best.inertia ? end : best));
}

/**
 * Runs k-means from each start and keeps the least inertia, the first on a tie. The inertia comes as a function
 * because it throws on overflow, and not every caller needs it.
 */
export async function bestOfRestarts(
  given: Space,
  weights: Weights | undefined,
  plan: Restarts,
  call: Call,
): Promise<Clusters & Iterated & { measureInertia(): number }> {
  const { start, restarts, large, random, onStep } = plan;
  const { space, masses, positions } = large
    ? await collapse(given, weights?.masses, call)
    : { space: given, masses: weights?.masses };
  const settings: LloydSettings = { ...plan };
  const quantizer = start.centers ? new Quantizer(space, start.centers) : new Quantizer(space);
  const means = new Means(space, masses);
  const nearest = new NearestCenter(space, quantizer, start.k, call, means.summands);
  const lloyd = new Lloyd(nearest, means, settings);
  const report = (inertia: number): number => quantizer.report('inertia', inertia, weights?.unit);
  const ofAllRows = (labels: Int32Array): Int32Array =>
    positions ? pick(labels, positions) : labels.slice();
  let restart = 0;
  if (onStep) {
    settings.onAssigned = async (iteration, centers, labels) => {
      const objective = report(await lloyd.inertia(centers, labels, call));
      return onStep({ restart, iteration, centers: centers.toArray(), labels: ofAllRows(labels), objective });
    };
  }

  const finish = async (centers: Space, progress: Progress): Promise<Fit> =>
    lloyd.numberByFirstRow(await lloyd.run(centers, progress), progress.at(1));
  const rows = (): Weighted => ({ space, masses: masses ?? new Float64Array(space.size).fill(1) });
  let best: Measured;
  if (large && space.size > WORTH_SAMPLING * sampleSize(start.k, quantizer.dimensions)) {
    const { sample, run } = call.stages({ sample: 1, run: 1 });
    const winner = await bestOfSample(nearest, rows(), plan, sample);
    restart = winner.restart;
    best = await bestOf(lloyd, 1, run, (_, progress) => finish(winner.centers, progress));
  } else {
    const { seed, run } = call.stages({ seed: large ? 3 : 0, run: 7 });
    const seeds =
      large && (await seedOnGrid(nearest, wholeMasses(rows().masses), start.k, restarts, random, seed));
    best = await bestOf(lloyd, restarts, run, async (index, progress) => {
      restart = index;
      if (seeds) return finish(space.pick(seeds[index]), progress);
      if (index === 0 && start.centers) return lloyd.run(start.centers, progress);
      if (index === 0 && start.labels)
        return lloyd.run(await lloyd.centersOf(start.labels, start.k, progress), progress);
      const stages = progress.stages({ seed: 2, run: 3 });
      const drawn = await seedCenters(nearest, start.k, masses, random, stages.seed);
      return finish(space.pick(drawn), stages.run);
    });
  }

  const { centers, iterations, converged } = best;
  const labels = ofAllRows(best.labels);
  const sizes = countSizes(labels, centers.size);
  return {
    labels,
    sizes,
    centers: centers.toArray(),
    measureInertia: () => report(best.inertia),
    iterations,
    converged,
  };
}
