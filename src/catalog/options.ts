/** Options that several families of methods share. */
import type { MetricName, NumberOption } from './types.ts';

export const METRICS: readonly MetricName[] = ['euclidean', 'cosine', 'correlation', 'haversine'];

export const K: NumberOption = {
  name: 'k',
  kind: 'integer',
  min: 1,
  required: true,
  auto: true,
  help: 'number of clusters',
};

export const K_RANGE: readonly NumberOption[] = [
  { name: 'minK', kind: 'integer', min: 2, default: 2, help: 'least k that auto tries' },
  { name: 'maxK', kind: 'integer', min: 2, default: 10, help: 'greatest k that auto tries' },
];

export const SEED: NumberOption = {
  name: 'seed',
  kind: 'integer',
  default: 0,
  help: 'seed of the random draws',
};

export function maxIterations(help: string): NumberOption {
  return { name: 'maxIterations', kind: 'integer', min: 1, default: 300, help };
}
