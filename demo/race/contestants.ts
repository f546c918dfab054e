/** Each contestant's way of doing each task. Its code is loaded only into its own worker. */
import type { Adapter, ContextOptions } from 'forel';
import type { Cloud } from '../../bench/workloads.ts';
import { CLUSTERS, ITERATIONS, type Lane, type TaskName } from './tasks.ts';

type Labels = ArrayLike<number>;
export type Run = () => Labels | Promise<Labels>;

export interface Contestant {
  adapter?: Adapter;
  /** Puts the points in the form that the contestant takes, which is not timed, and gives what is. */
  prepare(task: TaskName, points: Cloud): Run;
}

const k = CLUSTERS;
const SINGLE_LINKAGE = { k, criterion: 'longest', minClusterSize: 1 } as const;

/** The workloads' rows are in random order, so the first ones are a fair start. */
function lloydOptions({ data, dimensions }: Cloud): { init: Cloud; maxIterations: number } {
  return { init: { data: data.slice(0, k * dimensions), dimensions }, maxIterations: ITERATIONS };
}

function rowsOf({ data, dimensions }: Cloud): number[][] {
  return Array.from({ length: data.length / dimensions }, (_, row) =>
    Array.from(data.subarray(row * dimensions, (row + 1) * dimensions)),
  );
}

function cellsOf(map: Float64Array): Labels {
  const cell = (at: number): number => Math.floor(4 * map[at]) & 1023;
  return new Int32Array(map.length / 2).map((_, row) => 1024 * cell(2 * row) + cell(2 * row + 1));
}

async function library(options: ContextOptions): Promise<Contestant> {
  const { createContext, cutDendrogram, hdbscan, kmeans, linkage, treeCut, umap } = await import('forel');
  const context = await createContext(options);
  return {
    adapter: context.adapter,
    prepare: (task, points) => async () => {
      if (task === 'usual') return (await kmeans(points, { k, context })).labels;
      if (task === 'hdbscan') return (await hdbscan(points, { context })).labels;
      if (task === 'map') return cellsOf((await umap(points, { context })).data);
      if (task === 'kmeans') return (await kmeans(points, { ...lloydOptions(points), context })).labels;
      if (task === 'tree') return (await treeCut(points, { ...SINGLE_LINKAGE, context })).labels;
      return cutDendrogram(await linkage(points, { method: task, context }), { k }).labels;
    },
  };
}

async function reference(): Promise<Contestant> {
  const { cutDendrogram, hdbscan, kmeans, linkage, treeCut } = await import('forel/reference');
  return {
    prepare: (task, points) => () => {
      if (task === 'hdbscan') return hdbscan(points).labels;
      if (task === 'kmeans') return kmeans(points, lloydOptions(points)).labels;
      if (task === 'tree') return treeCut(points, SINGLE_LINKAGE).labels;
      return cutDendrogram(linkage(points, { method: task as 'ward' | 'average' }), { k }).labels;
    },
  };
}

async function peer(): Promise<Contestant> {
  const [{ kmeans }, { agnes }] = await Promise.all([import('ml-kmeans'), import('ml-hclust')]);
  return {
    prepare(task, points) {
      const rows = rowsOf(points);
      if (task === 'usual') return () => kmeans(rows, k, {}).clusters;
      if (task === 'kmeans') {
        // It counts assignments where the library counts the updates between them, hence one more.
        const options = { initialization: rows.slice(0, k), maxIterations: ITERATIONS + 1, tolerance: 0 };
        return () => kmeans(rows, k, options).clusters;
      }
      const method = ({ tree: 'single', ward: 'ward2', average: 'average' } as const)[
        task as 'tree' | 'ward' | 'average'
      ];
      return () => {
        const labels = new Int32Array(rows.length);
        for (const [label, cluster] of agnes(rows, { method }).group(k).children.entries()) {
          for (const row of cluster.indices()) labels[row] = label;
        }
        return labels;
      };
    },
  };
}

export function enter(lane: Lane): Promise<Contestant> {
  if (lane === 'reference') return reference();
  if (lane === 'single') return library({ backend: 'cpu', threads: 1 });
  return lane === 'peer' ? peer() : library({ backend: lane });
}
