import { everyMethod } from './every-method.ts';
import type { Cloud, Workload } from './workloads.ts';

/** The public functions, of the library or of the reference. */
export type Library = Record<string, (...args: unknown[]) => unknown>;

export interface Task {
  name: string;
  /** The function to call. */
  method: string;
  options(points: Cloud): object;
  /** Its arguments before the options, made outside the timing. By default the points. */
  inputs?(points: Cloud, library: Library): Promise<unknown[]>;
}

export type Peer =
  | 'ml-kmeans'
  | 'kmeans-wasm'
  | 'fastcluster'
  | 'scikit-learn'
  | 'faiss'
  | 'umap-learn'
  | 'pynndescent'
  | 'umap-js'
  | 'embedding-atlas';

export interface Job extends Task {
  title: string;
  workload: Workload;
  size: number;
  /** Other libraries that do the same job. */
  peers: Peer[];
}

const task = (name: string, method: string, options: object = {}): Task => ({
  name,
  method,
  options: () => options,
});

export const TASKS = {
  tree: task('Spanning tree', 'spanningTree'),
  cut: (k: number): Task => ({
    ...task(`Cut of a tree, k=${k}`, 'treeCut', { k }),
    inputs: async (points, library) => [await library.spanningTree(points)],
  }),
  /** 20 iterations from the first rows, a start that every peer but kmeans-wasm accepts. */
  lloyd: (k: number): Task => ({
    name: `20 k-means iterations, k=${k}`,
    method: 'kmeans',
    options: ({ data, dimensions }) => ({
      init: { data: data.slice(0, k * dimensions), dimensions },
      maxIterations: 20,
    }),
  }),
  forel: (radius: number): Task => task(`FOREL, radius ${radius}`, 'forel', { radius }),
  linkage: (method: string): Task =>
    task(`Linkage, ${method}`, 'linkage', { method, exponent: method === 'power' ? 2 : undefined }),
  dbscan: (radius: number): Task => task('DBSCAN', 'dbscan', { radius, minPoints: 10 }),
  hdbscan: task('HDBSCAN', 'hdbscan', { minClusterSize: 15 }),
  silhouette: {
    ...task('Silhouette', 'silhouette'),
    inputs: async (points) => [
      points,
      Int32Array.from({ length: points.data.length / points.dimensions }, (_, i) => i % 10),
    ],
  } satisfies Task,
  /** A method with its defaults but for these options. */
  plain: (method: string, options: Record<string, unknown>): Task =>
    task([method, ...Object.entries(options).map((entry) => entry.join('='))].join(', '), method, options),
};

export function job(what: Task, workload: Workload, size: number, ...peers: Peer[]): Job {
  return { ...what, title: `${what.name}; ${workload}, ${size.toLocaleString('en')}`, workload, size, peers };
}

const { tree, cut, lloyd, forel, linkage, dbscan, hdbscan, silhouette, plain } = TASKS;
const sizes = (what: Task, workload: Workload, ...all: number[]): Job[] =>
  all.map((size) => job(what, workload, size));

/** Pairs of an ordinary job and one of its size on data that is hard for the engine. */
const hard = (what: Task, size: number, ordinary: Workload, ...others: Workload[]): Job[] =>
  others.flatMap((workload) => [job(what, ordinary, size), job(what, workload, size)]);
const manhattanTree = task('Manhattan tree', 'spanningTree', { metric: 'manhattan' });
const kmeans = (k: number): Task => plain('kmeans', { k });

/** From the first rows, until no label changes. */
const zones = (maxClusterSize?: number): Task => ({
  name: `k-means, k=100, ${maxClusterSize ? 'equal zones' : 'free'}`,
  method: 'kmeans',
  options: ({ data }) => ({
    init: { data: data.slice(0, 200), dimensions: 2 },
    metric: 'haversine',
    maxClusterSize,
  }),
});

export const SUITES = {
  peers: [
    job(kmeans(64), 'table', 50_000, 'scikit-learn'),
    job(kmeans(100), 'embeddings', 20_000, 'scikit-learn'),
    job(kmeans(1024), '16-D', 200_000, 'faiss'),
    job(lloyd(64), 'table', 50_000, 'scikit-learn', 'kmeans-wasm', 'ml-kmeans'),
    job(plain('gaussianMixture', { k: 16, covariance: 'full' }), '16-D', 50_000, 'scikit-learn'),
    job(tree, 'plane', 50_000, 'fastcluster'),
    ...[tree, manhattanTree, linkage('ward'), linkage('average')].map((what) =>
      job(what, 'table', 20_000, 'fastcluster'),
    ),
    job(hdbscan, 'plane', 50_000, 'scikit-learn'),
    job(dbscan(0.3), 'plane', 50_000, 'scikit-learn'),
    job(task('15 neighbours', 'nearestNeighbors', { count: 15 }), 'embeddings', 20_000, 'scikit-learn'),
    job(
      task('15 approximate neighbours', 'nearestNeighbors', { count: 15, approximate: true }),
      'images',
      70_000,
      'pynndescent',
    ),
    job(plain('umap', {}), 'embeddings', 20_000, 'umap-js', 'embedding-atlas'),
    job(plain('umap', {}), 'images', 70_000, 'umap-learn'),
    job(plain('leiden', {}), 'images', 70_000),
    job(plain('cluster', {}), 'images', 70_000),
    job(plain('cluster', {}), 'table', 20_000),
  ],
  backends: [
    job(lloyd(64), 'table', 50_000),
    job(lloyd(100), 'embeddings', 20_000),
    ...[tree, linkage('ward'), hdbscan, dbscan(0.3)].map((what) => job(what, 'plane', 50_000)),
    ...[tree, linkage('ward'), linkage('average')].map((what) => job(what, 'table', 20_000)),
  ],
  threads: [
    ...[tree, linkage('ward'), hdbscan].map((what) => job(what, 'table', 30_000)),
    job(linkage('average'), 'table', 20_000),
    job(lloyd(64), 'table', 50_000, 'scikit-learn'),
    job(lloyd(100), 'embeddings', 20_000, 'scikit-learn'),
    job(plain('hdbscan', {}), '1,536-D', 10_000),
  ],
  calls: [
    job(kmeans(16), 'pixels', 270_000, 'scikit-learn'),
    ...sizes(plain('cluster', {}), 'plane', 100_000, 1_000_000),
    ...sizes(plain('umap', {}), '128-D', 30_000, 300_000),
    job(plain('chooseK', {}), '8-D', 50_000),
    job(plain('gaussianMixture', { k: 16 }), '16-D', 50_000),
    job(zones(), 'places', 50_000),
    job(zones(500), 'places', 50_000),
  ],
  growth: [
    ...sizes(tree, 'plane', 10_000, 100_000),
    ...sizes(lloyd(64), 'table', 10_000, 100_000),
    ...sizes(plain('forelTree', { k: 10 }), 'plane', 100_000, 1_000_000),
    ...sizes(tree, 'noise', 5000, 10_000),
    ...sizes(linkage('ward'), 'table', 5000, 10_000),
    ...sizes(linkage('average'), 'table', 5000, 10_000),
    ...sizes(linkage('ward'), 'chain', 10_000, 20_000),
    ...sizes(linkage('average'), 'chain', 10_000, 20_000),
  ],
  methods: [
    job(tree, 'grid', 40_000),
    job(tree, 'repeats', 50_000),
    job(cut(30), 'plane', 50_000),
    job(forel(25), 'plane', 100_000),
    job(forel(0.4), 'plane', 100_000),
    job(forel(8), 'table', 20_000),
    ...everyMethod(10, 8).flatMap(([name, options]) =>
      'k' in options ? job(plain(name, options), 'table', 20_000) : [],
    ),
    job(silhouette, 'table', 20_000),
  ],
  linkages: (['plane', 'table'] as const).flatMap((workload) =>
    ['complete', 'average', 'power'].map((method) => job(linkage(method), workload, 50_000)),
  ),
  host: [
    job(kmeans(64), 'table', 50_000),
    job(plain('kmeans', { k: 256, restarts: 1, maxIterations: 20 }), '128-D', 200_000),
    job(plain('cluster', {}), 'embeddings', 20_000),
    job(plain('umap', {}), 'embeddings', 20_000),
    job(manhattanTree, 'table', 30_000),
    job(linkage('ward'), 'table', 50_000),
  ],
  cliffs: [
    ...hard(linkage('ward'), 800, '400-D', 'one-hot'),
    ...hard(linkage('ward'), 2000, '500-D', 'three ones'),
    ...hard(plain('linkage', { method: 'average', metric: 'cosine' }), 2000, '500-D', 'three ones'),
    ...[tree, hdbscan].flatMap((what) => hard(what, 100_000, 'plane', 'bursts', 'whole bursts')),
    ...[tree, hdbscan, dbscan(0.3), forel(2)].flatMap((what) =>
      hard(what, 20_000, 'plane', 'plane, one fill', 'plane, 5% fill'),
    ),
    ...hard(tree, 20_000, 'table', 'table, one fill'),
    ...['referenceSets', 'thorndike'].map((method) => job(plain(method, { k: 10 }), 'table', 20_000)),
  ],
  /** The jobs with targets for a hardware GPU. */
  gpu: [
    job(tree, 'table', 50_000),
    job(linkage('ward'), 'table', 50_000),
    job(lloyd(64), 'table', 50_000),
    job(kmeans(1024), '128-D', 1_000_000),
  ],
};

export type Suite = keyof typeof SUITES;

export function jobTitled(title: string): Job {
  const found = Object.values(SUITES)
    .flat()
    .find((each) => each.title === title);
  if (!found) throw new Error(`there is no job "${title}"`);
  return found;
}
