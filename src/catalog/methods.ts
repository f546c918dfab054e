import { CUT_FLOOR, K, maxIterations, SEARCH_BUDGET, SEED, SPHERE_MOVES, SPHERE_RADIUS } from './options.ts';
import type { MethodEntry, MetricName } from './types.ts';

export const METRICS: readonly MetricName[] = ['euclidean', 'cosine', 'correlation', 'haversine'];

/** The methods that the command line and the demo offer. Both build their options from these entries. */
export const METHODS: readonly MethodEntry[] = [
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
    metrics: METRICS,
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
    example: 'towns.csv --metric haversine --radius 200000',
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
  {
    name: 'kmeans',
    title: 'k-means',
    summary: 'Give each row to the nearest of k centres; suits round clusters',
    options: [
      K,
      {
        name: 'restarts',
        kind: 'integer',
        min: 1,
        default: 10,
        help: 'runs to try, of which the best is kept',
      },
      {
        name: 'update',
        kind: 'choice',
        choices: ['lloyd', 'jancey'],
        help: 'move a centre to its centroid, or as far again past it',
      },
      {
        name: 'emptyClusters',
        kind: 'choice',
        choices: ['reseed', 'drop'],
        help: 'give an emptied cluster the farthest row, or drop it',
      },
      maxIterations('most iterations of one run'),
      SEED,
    ],
    metrics: METRICS,
    weights: true,
    output: 'labels',
    example: 'shops.csv -k 5 --weights sales --json',
  },
  {
    name: 'spanningTree',
    title: 'Spanning tree',
    summary: 'Find the exact minimum spanning tree of the rows',
    options: [],
    metrics: METRICS,
    weights: false,
    output: 'edges',
    example: 'towns.csv --metric haversine --out tree.json',
  },
  {
    name: 'distances',
    title: 'Distances',
    summary: 'Measure the distance between every two rows',
    options: [{ name: 'to', kind: 'points', help: 'measure to the rows of this file instead' }],
    metrics: METRICS,
    weights: false,
    output: 'matrix',
    example: 'homes.csv --to shops.csv --metric haversine',
  },
];

/** Whether `values` holds a length, which scaling the columns would change the meaning of. */
export function givesLength(method: MethodEntry, values: Record<string, unknown>): boolean {
  return method.options.some(
    (option) => 'length' in option && option.length && values[option.name] !== undefined,
  );
}
