/** Options that several methods share. */
import type { ChoiceOption, NumberOption } from './types.ts';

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

export const RESTARTS: NumberOption = {
  name: 'restarts',
  kind: 'integer',
  min: 1,
  default: 10,
  help: 'runs to try, of which the best is kept; a given start runs once unless this is set',
};

export const SEED: NumberOption = {
  name: 'seed',
  kind: 'integer',
  default: 0,
  help: 'seed of the random draws',
};

export const CUT_FLOOR: NumberOption = {
  name: 'minClusterSize',
  kind: 'integer',
  min: 1,
  default: 'a fifth of the mean size',
  help: 'fewest rows in a cluster',
};

export const SEARCH_BUDGET: NumberOption = {
  name: 'searchBudget',
  kind: 'number',
  min: 0,
  default: 'enough for small inputs',
  help: 'steps to spend on proving the best cut; Infinity searches to the end',
};

export const SPHERE_RADIUS: NumberOption = {
  name: 'radius',
  kind: 'number',
  min: 0,
  length: 'radius',
  help: 'radius of a sphere',
};

/** A threshold of MacQueen's method or ISODATA. */
export function threshold(name: string, help: string): NumberOption {
  return { name, kind: 'number', min: 0, length: 'radius', default: 'chosen from the data', help };
}

export const MERGE_DISTANCE = threshold('mergeDistance', 'centres closer than this merge');

export function maxIterations(help: string): NumberOption {
  return { name: 'maxIterations', kind: 'integer', min: 1, default: 300, help };
}

export const SPHERE_MOVES: readonly (ChoiceOption | NumberOption)[] = [
  {
    name: 'start',
    kind: 'choice',
    choices: ['first', 'random'],
    help: 'the remaining row on which each sphere starts',
  },
  maxIterations('most moves of one sphere'),
  SEED,
];
