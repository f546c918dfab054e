/** The tree cut, FOREL, and the method that combines them. */
import { ALL_METRICS, K, METRICS, maxIterations, SEED } from '../options.ts';
import type { ChoiceOption, MethodEntry, NumberOption } from '../types.ts';

const CUT_FLOOR: NumberOption = {
  name: 'minClusterSize',
  kind: 'integer',
  min: 1,
  default: 'a fifth of the mean size',
  help: 'fewest rows in a cluster',
};

const SEARCH_BUDGET: NumberOption = {
  name: 'searchBudget',
  kind: 'number',
  min: 0,
  default: 'enough for small inputs',
  help: 'steps to spend on proving the best cut; Infinity searches to the end',
};

const SPHERE_RADIUS: NumberOption = {
  name: 'radius',
  kind: 'number',
  min: 0,
  length: 'radius',
  help: 'radius of a sphere',
};

const SPHERE_MOVES: readonly (ChoiceOption | NumberOption)[] = [
  {
    name: 'start',
    kind: 'choice',
    choices: ['first', 'random'],
    help: 'the remaining row on which each sphere starts',
  },
  maxIterations('most moves of one sphere'),
  SEED,
];

export const CUTS: readonly MethodEntry[] = [
  {
    name: 'treeCut',
    title: 'Tree cut',
    summary: 'Cut the minimum spanning tree into k clusters; suits rings, bands and other odd shapes',
    options: [
      K,
      CUT_FLOOR,
      {
        name: 'criterion',
        kind: 'choice',
        choices: ['spread', 'longest'],
        help: 'cut for tight clusters far apart, or cut the longest edges',
      },
      SEARCH_BUDGET,
    ],
    metrics: ALL_METRICS,
    weights: false,
    output: 'labels',
    example: 'survey.csv -k 4 --out clustered.csv',
  },
  {
    name: 'forel',
    title: 'FOREL',
    summary: 'Cover the rows with spheres of one radius, each moved to the centroid of what it holds',
    options: [{ ...SPHERE_RADIUS, required: true }, ...SPHERE_MOVES],
    metrics: METRICS,
    weights: true,
    output: 'labels',
    example: 'towns.csv --radius 200km',
  },
  {
    name: 'forelTree',
    title: 'FOREL, then tree cut',
    summary: 'Gather the rows into small spheres, then cut the tree of their centres; suits large inputs',
    options: [
      K,
      { ...SPHERE_RADIUS, default: 'chosen from the data' },
      { ...CUT_FLOOR, help: 'fewest rows, or least weight, in a cluster' },
      SEARCH_BUDGET,
      ...SPHERE_MOVES,
    ],
    metrics: METRICS,
    weights: true,
    output: 'labels',
    example: 'readings.csv -k 6',
  },
];
