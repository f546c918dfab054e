import { oneOf, readMaxIterations, readSeed, wholeNumber } from '../call/options.ts';
import { originOf } from '../call/origin.ts';
import { Frame } from '../filter/frame.ts';
import { type CallOptions, checkCallback, checkOptions, perform } from '../run.ts';
import { type Fit, Lloyd, type LloydSettings } from '../solvers/centers/lloyd.ts';
import { Means } from '../solvers/centers/means.ts';
import { NearestCenter } from '../solvers/centers/nearest-center.ts';
import { seedCenters } from '../solvers/centers/seeding.ts';
import { readStart } from '../solvers/centers/start.ts';
import { readSpace } from '../space/space.ts';
import { readWeights } from '../space/weights.ts';
import { countSizes } from '../structures/labels.ts';
import { createRandom } from '../structures/random.ts';
import type { Centered, Clustering, Iterated, Metric, Origin, Points, StepListener } from '../types.ts';

export interface KmeansStep extends Centered {
  restart: number;
  /** 0 for the starting centres. */
  iteration: number;
  /** Each row's nearest of `centers`, and the inertia of that. */
  labels: Int32Array;
  objective: number;
}

export interface KmeansOptions extends CallOptions {
  /** The number of clusters. It may be left out when a start is given. */
  k?: number;
  /** Starting centres. */
  init?: Points;
  initialLabels?: ArrayLike<number>;
  /** Runs to try: by default 10, or 1 from a given start. Runs after a given start are seeded. */
  restarts?: number;
  update?: 'lloyd' | 'jancey';
  /** A cluster that empties takes the row farthest from its centre (the default), or is dropped. */
  emptyClusters?: 'reseed' | 'drop';
  maxIterations?: number;
  metric?: Metric;
  weights?: ArrayLike<number>;
  seed?: number;
  onStep?: StepListener<KmeansStep>;
}

export interface Kmeans extends Clustering, Centered, Iterated, Origin {
  /** Σ weight·d² from each row to its centre; d is the chord under the spherical metrics. */
  inertia: number;
}

const OWN = ['k', 'init', 'initialLabels', 'restarts', 'update', 'emptyClusters', 'maxIterations'];

/**
 * k-means, the centroid method: assign each row to its nearest centre, move each centre to its rows' weighted
 * mean, and repeat until no label changes. Each step lowers Σ w·d²(x, centre). Of the restarts, the one of
 * least inertia is kept. There are fewer than `k` clusters when there are fewer distinct rows.
 */
export async function kmeans(points: Points, options: KmeansOptions): Promise<Kmeans> {
  checkOptions('kmeans', options, [...OWN, 'metric', 'weights', 'seed', 'onStep']);
  const { onStep } = options;
  checkCallback('onStep', onStep);
  const space = readSpace(points, options.metric);
  const origin = originOf('kmeans', options.metric);
  const weights = readWeights(options.weights, space.size);
  const start = readStart(space, options);
  const given = Boolean(start.centers ?? start.labels);
  const restarts = wholeNumber('restarts', options.restarts ?? (given ? 1 : 10), 1);
  const random = createRandom(readSeed(options.seed));
  const settings: LloydSettings = {
    jancey: oneOf('update', options.update, ['lloyd', 'jancey']) === 'jancey',
    reseed: oneOf('emptyClusters', options.emptyClusters, ['reseed', 'drop']) === 'reseed',
    maxIterations: readMaxIterations(options.maxIterations),
  };

  // Every iteration waits on a read-back, so it is one iteration's work that must repay a GPU.
  return perform(options, 10 * space.vectors.values.length * start.k, async (run) => {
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
          centers: centers.rows.values.slice(),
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
    return { ...origin, labels, sizes, centers: centers.rows.values, inertia, iterations, converged };
  });
}
