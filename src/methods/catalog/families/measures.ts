/** What is measured between rows, with no clusters. */
import { METRICS } from '../options.ts';
import type { MethodEntry } from '../types.ts';

export const MEASURES: readonly MethodEntry[] = [
  {
    name: 'spanningTree',
    title: 'Spanning tree',
    summary: 'Find the exact minimum spanning tree of the rows',
    options: [],
    metrics: METRICS,
    weights: false,
    output: 'edges',
    example: 'towns.csv --out tree.json',
  },
  {
    name: 'distances',
    title: 'Distances',
    summary: 'Measure the distance between every two rows',
    options: [{ name: 'to', kind: 'points', help: 'measure to the rows of this file instead' }],
    metrics: METRICS,
    weights: false,
    output: 'matrix',
    example: 'homes.csv --to shops.csv',
  },
];
