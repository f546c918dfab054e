import { Frame } from '../../filter/frame.ts';
import type { Run } from '../../run.ts';
import type { Space } from '../../space/space.ts';
import type { Weights } from '../../space/weights.ts';
import { countSizes } from '../../structures/labels.ts';
import type { Centered, Iterated, StepListener } from '../../types.ts';
import { type Fit, Lloyd, type LloydSettings } from './lloyd.ts';
import { Means } from './means.ts';
import { NearestCenter } from './nearest-center.ts';
import type { Clusters } from './partition.ts';
import { seedCenters } from './seeding.ts';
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
  random: () => number;
  onStep?: StepListener<KmeansStep>;
}

/** Runs k-means from each start, and keeps the first end of least inertia. */
export async function bestOfRestarts(
  space: Space,
  weights: Weights | undefined,
  plan: Restarts,
  run: Run,
): Promise<Clusters & Iterated & { inertia: number }> {
  const { start, restarts, random, onStep, jancey, reseed, maxIterations } = plan;
  const settings: LloydSettings = { jancey, reseed, maxIterations };
  const frame = start.centers ? new Frame(space, start.centers) : new Frame(space);
  const means = new Means(space, weights?.masses);
  const nearest = new NearestCenter(space, frame, start.k, run, means.terms);
  const lloyd = new Lloyd(nearest, means, settings);
  const report = (inertia: number): number => frame.report('inertia', inertia, weights?.unit);
  let best: { fit: Fit; inertia: number } | undefined;
  let restart = 0;
  if (onStep) {
    settings.onAssigned = (iteration, centers, labels) => {
      const objective = report(lloyd.inertia(centers, labels));
      return onStep({
        restart,
        iteration,
        centers: centers.toArray(),
        labels: labels.slice(),
        objective,
      });
    };
  }

  do {
    const pace = run.pace.part(restart / restarts, (restart + 1) / restarts);
    let centers =
      restart > 0 ? undefined : (start.centers ?? (start.labels && lloyd.centersOf(start.labels, start.k)));
    const seeded = !centers;
    centers ??= space.pick(await seedCenters(nearest, start.k, weights?.masses, random, pace.part(0, 0.4)));
    let fit = await lloyd.run(centers, pace.part(seeded ? 0.4 : 0, 1));
    if (seeded) fit = await lloyd.numberByFirstRow(fit, pace.part(1, 1));
    const inertia = lloyd.inertia(fit.centers, fit.labels);
    if (!best || inertia < best.inertia) best = { fit, inertia };
  } while (++restart < restarts);

  const { labels, centers, iterations, converged } = best.fit;
  const sizes = countSizes(labels, centers.size);
  const inertia = report(best.inertia);
  return { labels, sizes, centers: centers.toArray(), inertia, iterations, converged };
}
