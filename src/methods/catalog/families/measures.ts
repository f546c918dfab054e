/** Functions that measure or map the rows and give no clusters. */
import * as DEFAULTS from '../../../base/defaults.ts';
import { ALL_METRICS, METRICS, SEED } from '../options.ts';
import type { MethodEntry, NumberOption } from '../types.ts';

const DIMENSIONS: NumberOption = {
  name: 'dimensions',
  kind: 'integer',
  min: 1,
  default: DEFAULTS.dimensions,
  help: 'coordinates to add',
};

export const MEASURES: readonly MethodEntry[] = [
  {
    name: 'spanningTree',
    title: 'Spanning tree',
    summary: 'Find the exact minimum spanning tree of the rows',
    options: [],
    metrics: ALL_METRICS,
    weights: false,
    output: 'edges',
    example: 'towns.csv --out tree.json',
  },
  {
    name: 'distances',
    title: 'Distances',
    summary: 'Measure the distance between every two rows',
    options: [{ name: 'to', kind: 'points', help: 'measure to the rows of this file instead' }],
    metrics: ALL_METRICS,
    weights: false,
    output: 'matrix',
    example: 'homes.csv --to shops.csv',
  },
  {
    name: 'nearestNeighbors',
    title: 'Nearest neighbours',
    summary: "Find each row's nearest rows",
    options: [
      { name: 'count', kind: 'integer', min: 1, default: DEFAULTS.nearest, help: 'neighbours of each row' },
      { name: 'to', kind: 'points', help: 'look among the rows of this file instead' },
      {
        name: 'approximate',
        kind: 'flag',
        help: 'miss about 3% of the neighbours where that is much faster',
      },
      SEED,
    ],
    metrics: ALL_METRICS,
    weights: false,
    output: 'matrix',
    example: 'homes.csv --to shops.csv --count 3',
  },
  {
    name: 'pca',
    title: 'Principal components',
    summary: "Add each row's place along the directions of greatest variance",
    options: [DIMENSIONS],
    metrics: METRICS,
    weights: false,
    output: 'points',
    axis: 'pc',
    example: 'survey.csv --dimensions 3 --out components.csv',
  },
  {
    name: 'umap',
    title: 'UMAP',
    summary: "Add each row's place on a map that keeps near rows near; suits embeddings",
    options: [
      DIMENSIONS,
      {
        name: 'neighbors',
        kind: 'integer',
        min: 2,
        default: DEFAULTS.nearest,
        help: 'rows that each is tied to; more keep more of the overall shape',
      },
      {
        name: 'minDistance',
        kind: 'number',
        min: 0,
        default: DEFAULTS.minDistance,
        help: 'how tightly neighbours may pack on the map, up to 1',
      },
      SEED,
    ],
    metrics: ALL_METRICS,
    weights: false,
    output: 'points',
    axis: 'umap',
    example: 'embeddings.parquet --out mapped.parquet',
  },
];
