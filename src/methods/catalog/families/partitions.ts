/** Methods that improve a partition step by step. */
import * as DEFAULTS from '../../../base/defaults.ts';
import { ALL_METRICS, K, METRICS, maxIterations, SEED } from '../options.ts';
import type { MethodEntry, MetricName, NumberOption } from '../types.ts';

/** The metrics of the methods that need a Euclidean space. All but `gaussianMixture` also take a quadratic form. */
const FLAT: readonly MetricName[] = ['euclidean'];

const RESTARTS: NumberOption = {
  name: 'restarts',
  kind: 'integer',
  min: 1,
  default: DEFAULTS.restarts,
  help: 'runs to try, of which the best is kept; a given start runs once unless this is set',
};

/** A threshold of MacQueen's method or ISODATA. */
function threshold(name: string, help: string): NumberOption {
  return { name, kind: 'number', min: 0, length: 'radius', default: 'chosen from the data', help };
}

const MERGE_DISTANCE = threshold('mergeDistance', 'centres closer than this merge');

export const PARTITIONS: readonly MethodEntry[] = [
  {
    name: 'kmeans',
    title: 'k-means',
    summary: 'Give each row to the nearest of k centres; suits round clusters',
    options: [
      K,
      { ...RESTARTS, default: `${DEFAULTS.restarts}, or fewer in a large job` },
      {
        name: 'tolerance',
        kind: 'number',
        min: 0,
        default: `${DEFAULTS.tolerance} over 5,000 rows with no given start, else 0`,
        help: 'stop once an iteration gains at most this share of the inertia; 0 runs until no label changes',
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
      { name: 'minClusterSize', kind: 'number', min: 0, help: 'fewest rows, or least weight, in a cluster' },
      { name: 'maxClusterSize', kind: 'number', min: 0, help: 'most rows, or most weight, in a cluster' },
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
    name: 'gaussianMixture',
    title: 'Gaussian mixture',
    summary: 'Fit k Gaussians, with a chance of each for every row; suits long or overlapping clusters',
    options: [
      K,
      {
        name: 'covariance',
        kind: 'choice',
        choices: ['auto', 'spherical', 'diagonal', 'tied', 'full'],
        help: 'shape of the Gaussians; auto keeps the one of least BIC',
      },
      {
        name: 'tolerance',
        kind: 'number',
        min: 0,
        default: `${DEFAULTS.largeMixtureTolerance} over 5,000 rows, else ${DEFAULTS.mixtureTolerance}`,
        help: 'stop once an iteration raises the log-likelihood by at most this much a row',
      },
      maxIterations('most iterations'),
      SEED,
    ],
    metrics: FLAT,
    weights: true,
    start: 'initialLabels',
    output: 'labels',
    example: 'flowers.csv -k 3 --json',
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
        default: DEFAULTS.alpha,
        help: 'under concentration, the weight of the spread',
      },
      {
        name: 'beta',
        kind: 'number',
        min: 0,
        default: DEFAULTS.beta,
        help: 'under concentration, the cost of more clusters',
      },
      {
        name: 'r',
        kind: 'number',
        min: 0,
        default: DEFAULTS.r,
        help: 'under concentration, the exponent of distances',
      },
      {
        name: 's',
        kind: 'number',
        default: DEFAULTS.s,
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
      {
        name: 'maxMerges',
        kind: 'integer',
        min: 0,
        default: DEFAULTS.maxMerges,
        help: 'most merges in one iteration',
      },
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
        default: DEFAULTS.setSize,
        help: 'reference rows of each cluster; by default fewer if rows are short',
      },
      maxIterations('most iterations'),
      SEED,
    ],
    metrics: ALL_METRICS,
    weights: false,
    output: 'labels',
    example: 'survey.csv -k 4 --set-size 1 --json',
  },
];
