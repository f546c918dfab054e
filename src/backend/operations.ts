// Each operation of `contract.ts`, on whichever backend a call has. They are functions, not methods, so that a
// bundler can leave out those that an application never reaches.

import type { Summands } from '../base/exact-sums.ts';
import type { Progress } from '../base/progress.ts';
import type { BackendName } from '../base/types.ts';
import type {
  Assigner,
  CentroidLinks,
  Centroids,
  GridJob,
  Layout,
  LayoutPlan,
  Packed,
  Reducer,
  Rows,
  Search,
  Seeding,
  Seeds,
  SphereField,
  SphereMover,
  Targets,
  TermLaw,
} from './contract.ts';
import { assigner as cpuAssigner } from './cpu/assigner.ts';
import { gridSquares as cpuGridSquares } from './cpu/grid-squares.ts';
import { layout as cpuLayout } from './cpu/layout.ts';
import type { Machine } from './cpu/machine.ts';
import { reducer as cpuReducer } from './cpu/reducer.ts';
import { search as cpuSearch } from './cpu/search.ts';
import { seed as cpuSeed } from './cpu/seed.ts';
import { spheres as cpuSpheres } from './cpu/spheres.ts';
import { squaredChords as cpuSquaredChords } from './cpu/squared-chords.ts';
import { assigner as gpuAssigner } from './webgpu/assigner.ts';
import { centroidLinks as gpuCentroidLinks } from './webgpu/centroid-links.ts';
import { gridSquares as gpuGridSquares } from './webgpu/grid-squares.ts';
import { layout as gpuLayout } from './webgpu/layout.ts';
import { reducer as gpuReducer } from './webgpu/reducer.ts';
import { assigners as gpuAssigners } from './webgpu/runs.ts';
import { search as gpuSearch } from './webgpu/search.ts';
import { seed as gpuSeed } from './webgpu/seed.ts';
import type { Session } from './webgpu/session.ts';
import { spheres as gpuSpheres } from './webgpu/spheres.ts';
import { squaredChords as gpuSquaredChords } from './webgpu/squared-chords.ts';

/**
 * A backend that is open for one call: a `Machine` (CPU) or a `Session` (GPU). It does not name those classes, because
 * the published types must not depend on WebGPU's.
 */
export interface Backend {
  readonly name: BackendName;
  /** On a GPU: the most coordinate pairs to ask for at once, where an operation is one dispatch. */
  readonly mostPairs?: number;
  /** Whether an error came from the GPU, and not from the input, a callback or an abort. */
  raised?(error: unknown): boolean;
  /** Frees all that the call allocated. */
  close(): void;
}

function dispatch<Inputs extends unknown[], Output>(
  on: Backend,
  cpu: (machine: Machine, ...inputs: Inputs) => Output,
  gpu: (session: Session, ...inputs: Inputs) => Output,
  ...inputs: Inputs
): Output {
  return on.name === 'cpu' ? cpu(on as Machine, ...inputs) : gpu(on as Session, ...inputs);
}

/**
 * All squared chords from `a` to `b`: `a.size` rows, each `padded(b.size)` wide. Sums are taken in two levels, so that
 * their error grows with the square root of the dimension. The caller must keep each array under 32 MB.
 */
export function squaredChords(on: Backend, a: Packed, b: Packed, progress: Progress): Promise<Float32Array> {
  return dispatch(on, cpuSquaredChords, gpuSquaredChords, a, b, progress);
}

export function search(on: Backend, targets: Targets): Search {
  return dispatch(on, cpuSearch, gpuSearch, targets);
}

/** Returns undefined on the CPU, and when the lists do not fit the GPU. */
export function centroidLinks(on: Backend, centroids: Centroids): CentroidLinks | undefined {
  return on.name === 'cpu' ? undefined : gpuCentroidLinks(on as Session, centroids);
}

/** `summands` has one row per point. Without it nothing is summed, and each point counts once. */
export function assigner(on: Backend, rows: Rows, mostCenters: number, summands?: Summands): Assigner {
  return dispatch(on, cpuAssigner, gpuAssigner, rows, mostCenters, summands);
}

/**
 * `count` assigners of the same rows, for the GPU only. Their passes run together, so each `assign` waits until every
 * assigner that is not yet released has called it.
 */
export function assigners(
  on: Backend,
  rows: Rows,
  mostCenters: number,
  summands: Summands,
  count: number,
): Omit<Assigner, 'squaredChords'>[] {
  return gpuAssigners(on as Session, rows, mostCenters, summands, count);
}

export function seed(on: Backend, seeding: Seeding, progress: Progress): Promise<Seeds> {
  return dispatch(on, cpuSeed, gpuSeed, seeding, progress);
}

export function gridSquares(on: Backend, job: GridJob, progress: Progress): Promise<void> {
  return dispatch(on, cpuGridSquares, gpuGridSquares, job, progress);
}

export function reducer(on: Backend, points: Packed, near: Float32Array, law: TermLaw): Reducer {
  return dispatch(on, cpuReducer, gpuReducer, points, near, law);
}

export function spheres(on: Backend, field: SphereField): SphereMover {
  return dispatch(on, cpuSpheres, gpuSpheres, field);
}

export function layout(on: Backend, plan: LayoutPlan): Layout {
  return dispatch(on, cpuLayout, gpuLayout, plan);
}
