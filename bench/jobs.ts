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

function kmeans(workload: Workload, size: number, k: number): Job {
  return {
    name: `k-means k=${k}`,
    workload,
    size,
    prepare(points) {
      const init = { ...points, data: points.data.slice(0, k * points.dimensions) };
      return (context) => forel.kmeans(points, { init, maxIterations: 20, context });
    },
  };
}

function spheres(workload: Workload, size: number, radius: number): Job {
  const name = `FOREL R=${radius}`;
  return { name, workload, size, prepare: (points) => (context) => forel.forel(points, { radius, context }) };
}

function twoStages(size: number): Job {
  const prepare: Job['prepare'] = (points) => (context) => forel.forelTree(points, { k: 10, context });
  return { name: 'forelTree k=10', workload: 'plane', size, prepare };
}

function linkage(
  workload: Workload,
  size: number,
  method: forel.LinkageOptions['method'],
  exponent?: number,
): Job {
  const prepare: Job['prepare'] = (points) => async (context) => {
    const { merges } = await forel.linkage(points, { method, exponent, context });
    // Mean heights may differ between backends in their last digits.
    return { merges: merges.filter((_, at) => at % 4 !== 2) };
  };
  return { name: `linkage ${method}`, workload, size, prepare };
}

export const JOBS: Job[] = [
  {
    name: 'DBSCAN',
    workload: 'plane',
    size: 50_000,
    prepare: (points) => (context) => forel.dbscan(points, { radius: 0.3, minPoints: 10, context }),
  },
  {
    name: 'HDBSCAN',
    workload: 'plane',
    size: 50_000,
    prepare: (points) => (context) => forel.hdbscan(points, { minClusterSize: 15, context }),
  },
  ...(['plane', 'table'] as const).flatMap((workload) => [
    ...(['single', 'ward', 'complete', 'average'] as const).map((method) =>
      linkage(workload, 50_000, method),
    ),
    linkage(workload, 50_000, 'power', 2),
  ]),
  linkage('table', 20_000, 'ward'),
  linkage('table', 20_000, 'average'),
  linkage('noise', 20_000, 'average'),
  ...[10_000, 20_000].flatMap((size) => [linkage('chain', size, 'ward'), linkage('chain', size, 'average')]),
  kmeans('table', 50_000, 64),
  kmeans('embeddings', 20_000, 100),
  {
    name: 'k-means defaults k=50',
    workload: 'table',
    size: 20_000,
    prepare: (points) => (context) => forel.kmeans(points, { k: 50, context }),
  },
  spheres('plane', 100_000, 25),
  spheres('plane', 100_000, 0.4),
  spheres('table', 20_000, 8),
  twoStages(100_000),
  twoStages(1_000_000),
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
