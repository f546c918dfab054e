import {
  CUT_FLOOR,
  K,
  MERGE_DISTANCE,
  maxIterations,
  RESTARTS,
  SEARCH_BUDGET,
  SEED,
  SPHERE_MOVES,
  SPHERE_RADIUS,
  threshold,
} from './options.ts';
import type { MethodEntry, MetricName } from './types.ts';

export const METRICS: readonly MetricName[] = ['euclidean', 'cosine', 'correlation', 'haversine'];

/** For methods whose steps need straight lines. They also take a quadratic form. */
const FLAT: readonly MetricName[] = ['euclidean'];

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
      RESTARTS,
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
    start: 'init',
    output: 'labels',
    example: 'shops.csv -k 5 --weights sales --json',
  },
  {
    name: 'minSum',
    title: 'Min-sum',
    summary: 'Move rows one at a time to lower the sum of squared distances within clusters',
    options: [K, maxIterations('most passes over the rows'), SEED],
    metrics: METRICS,
    weights: true,
    start: 'initialLabels',
    output: 'labels',
    example: 'survey.csv -k 4 --seed 7',
  },
  {
    name: 'transfer',
    title: 'Transfer of points',
    summary: 'Move rows one at a time to improve a criterion; suits slanted clusters, or an unknown k',
    options: [
      { ...K, required: false, help: 'number of clusters, which concentration does not need' },
      {
        name: 'criterion',
        kind: 'choice',
        choices: ['scatter', 'determinant', 'trace', 'concentration'],
        help: 'what the moves improve',
      },
      {
        name: 'alpha',
        kind: 'number',
        min: 0,
        default: 1,
        help: 'under concentration, the weight of the spread',
      },
      {
        name: 'beta',
        kind: 'number',
        min: 0,
        default: 0.03,
        help: 'under concentration, the cost of more clusters',
      },
      {
        name: 'r',
        kind: 'number',
        min: 0,
        default: 2,
        help: 'under concentration, the exponent of distances',
      },
      {
        name: 's',
        kind: 'number',
        default: -1,
        help: "under concentration, the exponent of the clusters' shares",
      },
      RESTARTS,
      { name: 'exhaustive', kind: 'flag', help: 'try every partition, of at most 12 rows' },
      maxIterations('most passes over the rows in one run'),
      SEED,
    ],
    metrics: FLAT,
    weights: true,
    start: 'initialLabels',
    output: 'labels',
    example: 'survey.csv -k 3 --criterion determinant',
  },
  {
    name: 'thorndike',
    title: 'Thorndike',
    summary: 'Move each row to the cluster whose members are nearest to it on average',
    options: [K, maxIterations('most iterations, each of as many moves as there are rows'), SEED],
    metrics: METRICS,
    weights: false,
    start: 'initialLabels',
    output: 'labels',
    example: 'survey.csv -k 4',
  },
  {
    name: 'macqueen',
    title: 'MacQueen',
    summary: 'Move centres row by row, merging close ones and starting new ones at far rows',
    options: [
      { ...K, help: 'number of clusters at the start' },
      MERGE_DISTANCE,
      threshold('newClusterDistance', 'a row farther than this from every centre starts a cluster'),
      maxIterations('most passes over the rows'),
      SEED,
    ],
    metrics: FLAT,
    weights: true,
    start: 'init',
    output: 'labels',
    example: 'readings.csv -k 4 --merge-distance 2',
  },
  {
    name: 'isodata',
    title: 'ISODATA',
    summary: 'Run k-means while splitting wide clusters and merging close ones',
    options: [
      { ...K, help: 'number of clusters to aim at' },
      {
        name: 'minClusterSize',
        kind: 'integer',
        min: 1,
        help: 'a cluster of fewer rows, or less weight, is deleted',
      },
      threshold('splitDeviation', 'a cluster may split when its deviation along an axis is above this'),
      MERGE_DISTANCE,
      { name: 'maxMerges', kind: 'integer', min: 0, default: 2, help: 'most merges in one iteration' },
      maxIterations('most iterations'),
      SEED,
    ],
    metrics: FLAT,
    weights: true,
    start: 'init',
    output: 'labels',
    example: 'pixels.csv -k 8 --min-cluster-size 50',
  },
  {
    name: 'referenceSets',
    title: 'Reference sets',
    summary: 'Stand for each cluster by a few of its own rows; one row each gives k-medoids',
    options: [
      K,
      {
        name: 'setSize',
        kind: 'integer',
        min: 1,
        default: 3,
        help: 'reference rows of each cluster; by default fewer if rows are short',
      },
      maxIterations('most iterations'),
      SEED,
    ],
    metrics: METRICS,
    weights: false,
    output: 'labels',
    example: 'survey.csv -k 4 --set-size 1 --json',
  },
  {
    name: 'linkage',
    title: 'Hierarchical linkage',
    summary: 'Merge the closest two clusters until one is left, then cut the dendrogram',
    options: [
      { ...K, required: false, cuts: true, help: 'cut into this many clusters' },
      {
        name: 'method',
        kind: 'choice',
        choices: ['ward', 'single', 'complete', 'average', 'power'],
        help: 'how the distance between clusters is measured',
      },
      { name: 'exponent', kind: 'number', help: 'exponent of the power mean, for the power method' },
      {
        name: 'height',
        kind: 'number',
        min: 0,
        length: 'diameter',
        cuts: true,
        help: 'cut at this height, in place of k',
      },
    ],
    metrics: METRICS,
    weights: false,
    output: 'dendrogram',
    example: 'survey.csv --method average -k 5',
  },
  {
    name: 'cappedLinkage',
    title: 'Capped linkage',
    summary: 'Merge the closest clusters for as long as none grows wider than a limit',
    options: [
      {
        name: 'maxDiameter',
        kind: 'number',
        min: 0,
        required: true,
        length: 'diameter',
        help: 'greatest distance within a cluster',
      },
      { ...K, required: false, help: 'stop merging at this many clusters' },
    ],
    metrics: METRICS,
    weights: false,
    output: 'labels',
    example: 'stops.csv --metric haversine --max-diameter 500',
  },
  {
    name: 'densityLinkage',
    title: 'Density-ordered linkage',
    summary: 'Group each row with its neighbours, densest first, then join the groups into k',
    options: [
      { ...K, required: false, help: 'join the groups into this many clusters' },
      {
        name: 'neighbors',
        kind: 'integer',
        min: 1,
        default: 5,
        help: 'nearest rows that set the reach of a row',
      },
    ],
    metrics: METRICS,
    weights: false,
    output: 'labels',
    example: 'survey.csv --neighbors 10 -k 4',
  },
  {
    name: 'thresholdClasses',
    title: 'Threshold classes',
    summary: 'Join the rows that lie within a threshold of each other',
    options: [
      {
        name: 'thresholds',
        kind: 'numbers',
        min: 0,
        required: true,
        length: 'neighbors',
        help: 'rising distances, one for each level',
      },
      {
        name: 'overlap',
        kind: 'flag',
        help: 'give classes in which every two rows are within the threshold; they may share rows',
      },
    ],
    metrics: METRICS,
    weights: false,
    output: 'levels',
    example: 'samples.csv --thresholds 1,2,3',
  },
  {
    name: 'dbscan',
    title: 'DBSCAN',
    summary: 'Join the rows of dense regions, and leave the rest as noise',
    options: [
      {
        name: 'radius',
        kind: 'number',
        min: 0,
        required: true,
        length: 'neighbors',
        help: 'radius of a neighbourhood',
      },
      {
        name: 'minPoints',
        kind: 'integer',
        min: 1,
        default: 5,
        help: 'rows, or weight, in the neighbourhood of a core row, itself included',
      },
    ],
    metrics: METRICS,
    weights: true,
    output: 'labels',
    example: 'sightings.csv --metric haversine --radius 300',
  },
  {
    name: 'hdbscan',
    title: 'HDBSCAN',
    summary: 'Find the most stable dense clusters, of any density, and leave the rest as noise',
    options: [
      { name: 'minClusterSize', kind: 'integer', min: 2, default: 5, help: 'fewest rows in a cluster' },
      {
        name: 'minPoints',
        kind: 'integer',
        min: 1,
        default: 'the least cluster size',
        help: 'rows in the neighbourhood that measures density, its own row included',
      },
    ],
    metrics: METRICS,
    weights: false,
    output: 'labels',
    example: 'embeddings.csv --metric cosine --min-cluster-size 20',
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

/** The method's own options that `values` holds: those for its function, and any that cuts its dendrogram. */
export function splitOptions(
  method: MethodEntry,
  values: Record<string, unknown>,
): { options: Record<string, unknown>; cut?: Record<string, unknown> } {
  const options: Record<string, unknown> = {};
  let cut: Record<string, unknown> | undefined;
  for (const { name, cuts } of method.options) {
    if (values[name] === undefined) continue;
    if (cuts) cut = { ...cut, [name]: values[name] };
    else options[name] = values[name];
  }
  return { options, cut };
}

/** A method's options as `chooseK` takes them, where `method` names the function and not a kind of linkage. */
export function choiceOptions(name: string, options: Record<string, unknown>): Record<string, unknown> {
  return { ...options, k: undefined, method: name, linkage: options.method };
}
