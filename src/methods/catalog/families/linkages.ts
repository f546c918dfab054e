/** Methods that join near rows or clusters. */
import * as DEFAULTS from '../../../base/defaults.ts';
import { ALL_METRICS, K, METRICS } from '../options.ts';
import type { MethodEntry } from '../types.ts';

export const LINKAGES: readonly MethodEntry[] = [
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
    metrics: ALL_METRICS,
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
    example: 'stops.csv --max-diameter 500m',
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
        default: DEFAULTS.neighbors,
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
    metrics: ALL_METRICS,
    weights: false,
    output: 'levels',
    example: 'samples.csv --thresholds 1,2,3',
  },
];
