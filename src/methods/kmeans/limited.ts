// k-means with limits on the clusters' sizes: Lloyd's steps, with an assignment that keeps within them.

import type { Call } from '../../backend/call.ts';
import { equal } from '../../base/arrays.ts';
import { invalid } from '../../base/errors.ts';
import type { Progress } from '../../base/progress.ts';
import type { Iterated } from '../../base/types.ts';
import { Quantizer } from '../../exact/filter/quantizer.ts';
import { NearestCenter } from '../../exact/settle/nearest-center.ts';
import type { Space } from '../../space/space.ts';
import type { Weights } from '../../space/weights.ts';
import { Costs, flatten } from './costs.ts';
import { Loads } from './loads.ts';
import { Means } from './means.ts';
import { type Clusters, numberClusters } from './partition.ts';
import { bestOfRestarts, type Restarts } from './restarts.ts';
import type { SizeLimits } from './size-limits.ts';
import { roughPrices, Transport } from './transport.ts';

/**
 * If a step lowers the inertia by more than this factor, the previous prices are a poor start and are estimated
 * again.
 */
const REPRICE_RATIO = 1.1;

interface Fit extends Iterated {
  centers: Space;
  labels: Int32Array;
  /** The inertia, in the unit of `Costs`. */
  cost: number;
}

class LimitedLloyd {
  private readonly means: Means;
  private readonly nearest: NearestCenter;
  private readonly limits: SizeLimits;
  private readonly rows: Float64Array;

  constructor(means: Means, nearest: NearestCenter, limits: SizeLimits) {
    this.means = means;
    this.nearest = nearest;
    this.limits = limits;
    this.rows = flatten(means.space, means.space, nearest.quantizer);
  }

  /** The mean of each cluster. A cluster with no mass keeps its centre from `before`. */
  async centersOf(labels: Int32Array, before: Space, progress: Progress): Promise<Space> {
    const { means } = this;
    const totals = await progress.through(means.totalsOf(labels, before.size));
    const values = before.toArray();
    for (let j = 0; j < before.size; j++)
      if (means.mass(totals, j) > 0)
        values.set(means.centers(totals, [j]).rows.values, j * before.rows.width);
    return before.with(values);
  }

  /** Iterates from `start`. Returns undefined if no labels were found that meet the limits on mass. */
  async run(
    start: Space,
    { maxIterations, tolerance }: Restarts,
    progress: Progress,
    onFit: (fit: Fit) => unknown,
  ): Promise<Fit | undefined> {
    const { masses, space } = this.means;
    const labels = (await this.nearest.assign(start, progress.at(0))).labels.slice();
    const prices = new Float64Array(start.size + 1);
    const [least, most] = [Math.max(1, this.limits.least), Math.min(labels.length, this.limits.most)].map(
      (rows) => new Int32Array(start.size).fill(rows),
    );
    const loads = masses && new Loads(masses, this.limits, labels, prices);
    let last: Fit | undefined;
    let unsettled = true;
    for (let centers = start, iterations = 0; ; iterations++) {
      const costs = new Costs(
        this.rows,
        flatten(centers, space, this.nearest.quantizer),
        space.vectors.width,
      );
      if (!loads && unsettled) await progress.through(roughPrices(costs, labels, prices, { least, most }));
      if (!loads) await progress.through(new Transport(costs, labels, prices).solve({ least, most }));
      const met = !loads || (await progress.through(loads.assign(costs)));
      const cost = costs.total(labels, masses);
      const same = last !== undefined && equal(labels, last.labels);
      // Only the heuristic for weighted rows can raise the cost. The previous step is then kept.
      if (!met || (last && !same && cost > last.cost)) return last && { ...last, converged: true };
      const converged = same || (last !== undefined && last.cost - cost <= tolerance * cost);
      unsettled = !last || last.cost > REPRICE_RATIO * cost;
      last = { centers, labels: labels.slice(), cost, iterations, converged };
      await onFit(last);
      if (converged || iterations === maxIterations) return last;
      centers = await this.centersOf(labels, centers, progress);
      await progress.step(iterations / (iterations + 20));
    }
  }

  inertia({ centers, labels }: Fit, progress: Progress): Promise<number> {
    return this.nearest.inertia(centers, labels, this.means.masses, progress);
  }
}

/**
 * The best of several runs within the size limits. The first starts from the given start, or else from the clusters
 * that `plan` finds without limits.
 */
export async function bestWithinLimits(
  space: Space,
  weights: Weights | undefined,
  limits: SizeLimits,
  plan: Restarts,
  call: Call,
): Promise<Clusters & Iterated & { inertia: number }> {
  const { start, large, onStep } = plan;
  const { k } = start;
  const quantizer = start.centers ? new Quantizer(space, start.centers) : new Quantizer(space);
  const means = new Means(space, weights?.masses);
  const lloyd = new LimitedLloyd(means, new NearestCenter(space, quantizer, k, call, means.summands), limits);
  const report = async (fit: Fit): Promise<number> =>
    quantizer.report('inertia', await lloyd.inertia(fit, call), weights?.unit);
  const startOf = async (restart: number, stage: Call): Promise<Space> => {
    if (restart === 0 && start.centers) return start.centers;
    // Placeholder centres, left in place if there are too few distinct rows or a given label is unused.
    const spare = space.pick(new Int32Array(k)).toArray();
    if (restart === 0 && start.labels) return lloyd.centersOf(start.labels, space.with(spare), stage);
    const free = {
      ...plan,
      start: { k },
      onStep: undefined,
      ...(restart > 0 && { restarts: 1, maxIterations: 1 }),
    };
    spare.set((await bestOfRestarts(space, weights, free, stage)).centers);
    return space.with(spare);
  };
  const runs = large ? 1 : plan.restarts;
  let best: (Fit & { given: boolean }) | undefined;
  for (let restart = 0; restart < runs; restart++) {
    const { seeding, iterating } = call.items(restart, runs).stages({ seeding: 1, iterating: 9 });
    const fit = await lloyd.run(await startOf(restart, seeding), plan, iterating, async (step) =>
      onStep?.({
        restart,
        iteration: step.iterations,
        centers: step.centers.toArray(),
        labels: step.labels.slice(),
        objective: await report(step),
      }),
    );
    if (fit && (!best || fit.cost < best.cost))
      best = { ...fit, given: restart === 0 && Boolean(start.centers ?? start.labels) };
  }
  if (!best)
    throw invalid(
      `no way was found to share these weights among ${k} clusters within the limits; widen minClusterSize or maxClusterSize`,
    );
  const { centers, labels, given, iterations, converged } = best;
  return { ...numberClusters(centers, labels, given), inertia: await report(best), iterations, converged };
}
