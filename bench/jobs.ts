import * as forel from '../src/index.ts';
import type { Cloud, Workload } from './workloads.ts';

export type Call = (context: forel.Context) => Promise<object>;

export interface Job {
  name: string;
  workload: Workload;
  size: number;
  /** Does what is not timed, and returns what is. */
  prepare(points: Cloud): Call | Promise<Call>;
}

function tree(workload: Workload, size: number): Job {
  return {
    name: 'tree',
    workload,
    size,
    prepare: (points) => (context) => forel.spanningTree(points, { context }),
  };
}

export const JOBS: Job[] = [
  tree('plane', 10_000),
  tree('plane', 50_000),
  tree('plane', 100_000),
  tree('grid', 40_000),
  tree('repeats', 50_000),
  tree('table', 20_000),
  tree('table', 50_000),
  tree('noise', 20_000),
  {
    name: 'cut k=30',
    workload: 'plane',
    size: 50_000,
    async prepare(points) {
      const edges = await forel.spanningTree(points);
      return (context) => forel.treeCut(edges, { k: 30, context });
    },
  },
];
