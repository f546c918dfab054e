import type { MethodEntry, MetricName, NumberOption } from './types.ts';

export const METRICS: readonly MetricName[] = ['euclidean', 'cosine', 'correlation', 'haversine'];

const K: NumberOption = { name: 'k', kind: 'integer', min: 1, required: true, help: 'number of clusters' };

/** The methods that the command line and the demo offer. Both build their options from these entries. */
export const METHODS: readonly MethodEntry[] = [
  {
    name: 'treeCut',
    title: 'Tree cut',
    summary: 'Cut the minimum spanning tree into k clusters; suits rings, bands and other odd shapes',
    options: [
      K,
      {
        name: 'minClusterSize',
        kind: 'integer',
        min: 1,
        default: 'a fifth of the mean size',
        help: 'fewest rows in a cluster',
      },
      {
        name: 'criterion',
        kind: 'choice',
        choices: ['spread', 'longest'],
        help: 'cut for tight clusters far apart, or cut the longest edges',
      },
      {
        name: 'searchBudget',
        kind: 'number',
        min: 0,
        default: 'enough for small inputs',
        help: 'steps to spend on proving the best cut; Infinity searches to the end',
      },
    ],
    metrics: METRICS,
    weights: false,
    output: 'labels',
    example: 'survey.csv -k 4 --out clustered.csv',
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
