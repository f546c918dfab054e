/** Options that several families of methods share. */
import * as DEFAULTS from '../../base/defaults.ts';
import type { MetricName, NumberOption } from './types.ts';

export const METRICS: readonly MetricName[] = ['euclidean', 'cosine', 'correlation', 'haversine'];

/** For the methods that need only distances. */
export const ALL_METRICS: readonly MetricName[] = [...METRICS, 'manhattan', 'hamming', 'jaccard'];

export const K: NumberOption = {
  name: 'k',
  kind: 'integer',
  min: 1,
  required: true,
  auto: true,
  help: 'number of clusters',
};

export const K_RANGE: readonly NumberOption[] = [
  { name: 'minK', kind: 'integer', min: 2, default: DEFAULTS.minK, help: 'least k that auto tries' },
  {
    name: 'maxK',
    kind: 'integer',
    min: 2,
    default: `${DEFAULTS.maxK}, and up to ${DEFAULTS.farthestK} while the greatest is best`,
    help: 'greatest k that auto tries',
  },
];

export const SEED: NumberOption = {
  name: 'seed',
  kind: 'integer',
  default: DEFAULTS.seed,
  help: 'seed of the random draws',
};

export function maxIterations(help: string): NumberOption {
  return { name: 'maxIterations', kind: 'integer', min: 1, default: DEFAULTS.maxIterations, help };
}
