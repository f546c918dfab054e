import { type CallOptions, checkOptions, perform } from '../backend/call.ts';
import { costOf, PASS } from '../backend/costs.ts';
import type { Computed, Points } from '../base/types.ts';
import { modelOf, type Predictor } from './from-result.ts';
import { type Labelled, labellerOf, readQueries } from './labeller.ts';
import type { Model } from './model.ts';

export type { Predictor };

export interface PredictOptions extends CallOptions {
  /** The rows that a method without centres ran on, unless a model holds them. */
  points?: Points;
}

export interface Prediction extends Labelled, Computed {}

/**
 * Labels new points from a result or a loaded model, under its metric and after any scaling that it has.
 * - `gaussianMixture`: the likeliest component, and `memberships`.
 * - With centres: the nearest centre.
 * - `forel`, and `forelTree` without `points`: the first sphere, in order of removal, that holds the point, else -1.
 * - `dbscan`: the cluster of the nearest core row of `points` within the radius, else -1.
 * - Otherwise: the label of the nearest of `points`; under `hdbscan`, -1 if that is beyond its cluster's reach.
 */
export async function predict(
  result: Predictor | Model,
  newPoints: Points,
  options: PredictOptions = {},
): Promise<Prediction> {
  checkOptions('predict', options, ['points']);
  const model = modelOf('predict', result, { points: options.points });
  const queries = readQueries(newPoints, model);
  const { targets, label } = labellerOf(model, queries, options.points);
  return perform(options, costOf(PASS, targets.size * queries.vectors.values.length), label);
}
