/** Methods that leave sparse rows as noise. */
import * as DEFAULTS from '../../../base/defaults.ts';
import { ALL_METRICS } from '../options.ts';
import type { MethodEntry } from '../types.ts';

export const DENSITY: readonly MethodEntry[] = [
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
        default: DEFAULTS.minPoints,
        help: 'rows, or weight, in the neighbourhood of a core row, itself included',
      },
    ],
    metrics: ALL_METRICS,
    weights: true,
    output: 'labels',
    example: 'sightings.csv --radius 300m',
  },
  {
    name: 'hdbscan',
    title: 'HDBSCAN',
    summary: 'Find the most stable dense clusters, of any density, and leave the rest as noise',
    options: [
      {
        name: 'minClusterSize',
        kind: 'integer',
        min: 2,
        default: DEFAULTS.minClusterSize,
        help: 'fewest rows in a cluster',
      },
      {
        name: 'minPoints',
        kind: 'integer',
        min: 1,
        default: 'the least cluster size',
        help: 'rows in the neighbourhood that measures density, its own row included',
      },
      {
        name: 'selection',
        kind: 'choice',
        choices: ['mass', 'leaf'],
        help: 'keep the most stable clusters, or the smallest ones, such as hot spots',
      },
      {
        name: 'mergeDistance',
        kind: 'number',
        min: 0,
        length: 'neighbors',
        help: 'clusters that part at less than this length stay together',
      },
      { name: 'allowSingleCluster', kind: 'flag', help: 'let the whole set be the one cluster' },
      { name: 'assignNoise', kind: 'flag', help: 'give each row of noise the nearest cluster' },
      { name: 'distinct', kind: 'flag', help: 'count equal rows once, so that repeats make no cluster' },
    ],
    metrics: ALL_METRICS,
    weights: false,
    output: 'labels',
    example: 'embeddings.csv --min-cluster-size 20',
  },
];
