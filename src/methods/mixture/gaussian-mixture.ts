import { type CallOptions, checkOptions, perform } from '../../backend/call.ts';
import * as DEFAULTS from '../../base/defaults.ts';
import { invalid, show } from '../../base/errors.ts';
import { countSizes } from '../../base/labels.ts';
import { nonNegative, oneOf, readMaxIterations, readSeed } from '../../base/options.ts';
import { originOf } from '../../base/origin.ts';
import type { Clustering, Iterated, Metric, Origin, Points } from '../../base/types.ts';
import { metricOf } from '../../space/points.ts';
import { readSpace } from '../../space/space.ts';
import { readWeights } from '../../space/weights.ts';
import { LARGE, usualKmeans } from '../kmeans/kmeans.ts';
import { readStart } from '../kmeans/start.ts';
import { type FitSettings, Fitter } from './fitter.ts';
import { COVARIANCES, type Covariance } from './gaussians.ts';
import type { MixtureModel } from './mixture-model.ts';
import { modelOfFit } from './mixture-model.ts';

export interface GaussianMixtureOptions extends CallOptions {
  /** The number of components. It may be left out when a start is given. */
  k?: number;
  /** By default `'auto'`, which keeps the covariance type of least BIC. */
  covariance?: Covariance | 'auto';
  /** Starting labels: by default those of `kmeans`. */
  initialLabels?: ArrayLike<number>;
  /** Stops once an iteration raises the log-likelihood by at most this much per row: 1e-6, or over 5,000 rows 1e-3. */
  tolerance?: number;
  maxIterations?: number;
  /** Only `'euclidean'`. */
  metric?: Metric;
  weights?: ArrayLike<number>;
  seed?: number;
}

export interface GaussianMixture extends Clustering, MixtureModel, Iterated, Origin {
  /** Each row's probability of each component, row-major. */
  memberships: Float64Array;
  /** Summed over the rows. */
  logLikelihood: number;
  bic: number;
}

/**
 * A mixture of Gaussians, by expectation and maximisation. Each iteration raises Σ w·ln Σ proportion·N(x; centre,
 * covariance). A row's label is its likeliest component. The BIC is parameters·ln n - 2·log-likelihood.
 */
export async function gaussianMixture(
  points: Points,
  options: GaussianMixtureOptions,
): Promise<GaussianMixture> {
  checkOptions('gaussianMixture', options, [
    'k',
    'covariance',
    'initialLabels',
    'tolerance',
    'maxIterations',
    'metric',
    'weights',
    'seed',
  ]);
  const metric = metricOf(points, options);
  if ((metric ?? 'euclidean') !== 'euclidean') {
    throw invalid(
      `gaussianMixture learns its own distances, so its metric is "euclidean", not ${show(metric)}; kmeans and cluster take others`,
    );
  }
  const space = readSpace(points, undefined);
  const weights = readWeights(options.weights, space.size);
  const { k, labels: given } = readStart(space, options);
  const seed = readSeed(options.seed);
  const settings: FitSettings = {
    covariance: oneOf('covariance', options.covariance, ['auto', ...COVARIANCES]),
    tolerance: nonNegative(
      'tolerance',
      options.tolerance ?? (space.size > LARGE ? DEFAULTS.largeMixtureTolerance : DEFAULTS.mixtureTolerance),
    ),
    maxIterations: readMaxIterations(options.maxIterations),
  };

  // Only the start could run on a GPU, and the rest is quicker with the CPU's workers.
  return perform(options, 0, async (call) => {
    const { starting, fitting, labelling } = call.stages({ starting: 4, fitting: 15, labelling: 1 });
    const start = given ?? (await usualKmeans(space, k, weights, seed, starting)).labels;
    const fitter = await Fitter.of(space, weights, k, call);
    const found = await fitter.fit(start, k, settings, fitting);
    const { fit, memberships, labels } = await fitter.label(found, Boolean(given), labelling);
    fitter.release();
    const { logLikelihood, bic, iterations, converged } = fit;
    return {
      ...originOf('gaussianMixture'),
      labels,
      sizes: countSizes(labels, fit.proportions.length),
      ...modelOfFit(fitter.rows, fit),
      memberships,
      logLikelihood,
      bic,
      iterations,
      converged,
    };
  });
}
