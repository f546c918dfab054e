/** The calls that `forel doctor --check` makes on both backends. The tests load this file in a page too. */
import { equal } from '../../base/arrays.ts';
import { createRandom } from '../../base/random.ts';
import type { Job, Result } from '../backends/job.ts';
import { encode } from '../chrome/wire.ts';

export interface Trial {
  title: string;
  job: Job;
  /**
   * Forces the tiled or the register-blocked kernel for wide rows. By default the device times both and takes the
   * faster.
   */
  tiled?: boolean;
  /** A field that is summed in float32, so that its last digits depend on the backend. */
  inexact?: string;
}

/** Overlapping bell-shaped groups: row i belongs to group i mod `groups`. With `whole`, many distances are tied. */
function blobs(rows: number, dimensions: number, groups: number, whole = false): Job['points'] {
  const random = createRandom(1);
  const centers = new Float32Array(groups * dimensions).map(() => 4 * random());
  const data = new Float32Array(rows * dimensions).map(
    (_, at) => centers[at % centers.length] + random() + random() + random(),
  );
  return { data: whole ? data.map(Math.round) : data, dimensions };
}

function trial(title: string, method: string, points: Job['points'], options = {}, more = {}): Trial {
  return { title, job: { method, points, options }, ...more };
}

/** Small calls that together run every kernel. A test checks that they do. */
export function kernelTrials(): Trial[] {
  const [narrow, middling, wide] = [blobs(600, 2, 5), blobs(200, 9, 5), blobs(100, 70, 4)];
  // With no groups to skip, the search compares all pairs.
  const cloud = blobs(600, 70, 1);
  const metric = 'manhattan';
  return [
    trial('k-means of tied rows', 'kmeans', blobs(300, 2, 5, true), { k: 7, restarts: 1 }),
    trial('k-means with restarts', 'kmeans', blobs(5001, 2, 3), { k: 3, restarts: 2, maxIterations: 3 }),
    trial('k-means by tiles', 'kmeans', wide, { k: 5, restarts: 1 }, { tiled: true }),
    trial('tree of narrow rows', 'spanningTree', narrow),
    trial('tree of wide rows', 'spanningTree', cloud, {}, { tiled: false }),
    trial('tree by tiles', 'spanningTree', cloud, {}, { tiled: true }),
    trial('Manhattan tree', 'spanningTree', wide, { metric }),
    trial('FOREL', 'forel', narrow, { radius: 2 }),
    trial('Ward linkage', 'linkage', middling),
    trial('Manhattan average linkage', 'linkage', wide, { metric, method: 'average' }, { inexact: 'merges' }),
    trial('Thorndike', 'thorndike', wide, { k: 2 }, { tiled: false, inexact: 'objective' }),
    trial('Manhattan cliques', 'thresholdClasses', blobs(40, 9, 5), {
      metric,
      thresholds: [5],
      overlap: true,
    }),
    trial('approximate neighbours', 'nearestNeighbors', blobs(8192, 24, 200), {
      count: 2,
      approximate: true,
    }),
    trial('UMAP', 'umap', blobs(40, 5, 2)),
  ];
}

/** Calls with default options, on any number of rows. */
export const TIMED_TRIALS: ((rows: number) => Trial)[] = [
  (rows) => trial(`kmeans, k=32, ${rows} x 64`, 'kmeans', blobs(rows, 64, 32), { k: 32 }),
  (rows) => trial(`hdbscan, ${rows} x 64`, 'hdbscan', blobs(rows, 64, 32)),
  (rows) => trial(`umap, ${rows} x 64`, 'umap', blobs(rows, 64, 32)),
  (rows) => trial(`cluster, ${rows} x 64`, 'cluster', blobs(rows, 64, 32)),
];

function isClose(got: unknown, expected: unknown): boolean {
  const [a, b] = [got, expected].map((value) =>
    typeof value === 'number' ? [value] : [...(value as Float64Array)],
  );
  return a.length === b.length && b.every((x, at) => Math.abs(a[at] - x) <= 1e-5 * Math.abs(x));
}

/** The fields in which WebGPU's result is not the CPU's: bit for bit, or for the inexact one to a relative 1e-5. */
export function differences({ inexact }: Trial, gpu: Result, cpu: Result): string[] {
  const agrees = (field: string): boolean =>
    field === inexact ? isClose(gpu[field], cpu[field]) : equal(encode(gpu[field]), encode(cpu[field]));
  return Object.keys(cpu).filter((field) => field !== 'backend' && !agrees(field));
}
