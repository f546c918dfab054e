/** What is raced, on which data and by whom. */

/** The contestants, in the order in which they run. */
export const LANES = ['cpu', 'single', 'webgpu', 'reference', 'peer'] as const;
export type Lane = (typeof LANES)[number];

export const CLUSTERS = 16;
export const ITERATIONS = 20;

interface Task {
  title: string;
  about: string;
  peer?: string;
  /** The contestants that cannot do this task. */
  absent?: Lane[];
  /** Whether the reference and the peer keep every pair of points in memory. */
  allPairs: boolean;
}

const ALL = {
  usual: {
    title: 'k-means, no options',
    about: `${CLUSTERS} clusters, with each library's own defaults. The peer draws other starts, so its labels are not compared.`,
    peer: 'ml-kmeans',
    absent: ['reference'],
    allPairs: false,
  },
  hdbscan: { title: 'HDBSCAN', about: 'With no options.', absent: ['peer'], allPairs: true },
  map: {
    title: 'Map (UMAP)',
    about: 'With no options. Maps are compared by the cell of a fine grid that each point lands in.',
    absent: ['reference', 'peer'],
    allPairs: false,
  },
  kmeans: {
    title: 'k-means, given start',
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
export type TaskName = keyof typeof ALL;
export const TASKS: Record<TaskName, Task> = ALL;

export function lanesOf(task: TaskName): Lane[] {
  return LANES.filter((lane) => !TASKS[task].absent?.includes(lane));
}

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
