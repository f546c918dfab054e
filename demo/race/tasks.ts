/** What is raced, on which data and by whom. */

export const LANES = ['cpu', 'single', 'webgpu', 'reference', 'peer'] as const;
export type Lane = (typeof LANES)[number];

export const CLUSTERS = 16;
export const ITERATIONS = 20;

interface Task {
  title: string;
  about: string;
  peer: string;
  /** Whether the reference and the peer keep every pair of points in memory. */
  allPairs: boolean;
}

export const TASKS = {
  kmeans: {
    title: 'k-means',
    about: `${CLUSTERS} clusters and at most ${ITERATIONS} iterations, all from the same starting centres.`,
    peer: 'ml-kmeans',
    allPairs: false,
  },
  tree: {
    title: 'Spanning tree',
    about: `The tree, cut at its longest edges into ${CLUSTERS} clusters. For the peer that is single linkage.`,
    peer: 'ml-hclust',
    allPairs: true,
  },
  ward: {
    title: 'Ward linkage',
    about: `The whole dendrogram, cut into ${CLUSTERS} clusters.`,
    peer: 'ml-hclust',
    allPairs: true,
  },
  average: {
    title: 'Average linkage',
    about: `The whole dendrogram, cut into ${CLUSTERS} clusters.`,
    peer: 'ml-hclust',
    allPairs: true,
  },
} satisfies Record<string, Task>;
export type TaskName = keyof typeof TASKS;

/** Two of the benchmark's workloads. */
export const DATA = { table: '50 blobs in 32 dimensions', plane: '30 blobs in 2 dimensions' };
export type DataName = keyof typeof DATA;

export const SIZES = Array.from({ length: 14 }, (_, doublings) => 125 * 2 ** doublings);

/** A worker that runs out of memory takes the whole page with it. */
const MOST_ROWS_FOR_ALL_PAIRS = 4000;

export function fitsInMemory(lane: Lane, task: TaskName, size: number): boolean {
  return (
    (lane !== 'reference' && lane !== 'peer') || !TASKS[task].allPairs || size <= MOST_ROWS_FOR_ALL_PAIRS
  );
}
