/** An array of rows, or one row-major typed array. The latter's `metric` applies when a call's options give none. */
export type Points =
  readonly ArrayLike<number>[] | { data: ArrayLike<number>; dimensions: number; metric?: Metric };

export type Metric =
  | 'euclidean'
  | 'cosine'
  | 'correlation'
  | 'haversine'
  | 'manhattan'
  | 'hamming'
  | 'jaccard'
  | { quadratic: readonly ArrayLike<number>[] };

/** The instance type of a global class, or `object` in a project that has no types for that class. */
type Instance<Name extends string> =
  typeof globalThis extends Record<Name, { prototype: infer T }> ? T : object;
/** `GPUDevice` and `GPU`, which TypeScript 5 does not declare. */
export type Device = Instance<'GPUDevice'>;
export type AdapterSource = Instance<'GPU'>;

export type BackendName = 'webgpu' | 'cpu';

/** Where a result was computed. */
export interface Computed {
  backend: BackendName;
  /** Under `'auto'`, the message of the GPU failure that made this job run on the CPU. */
  fallback?: string;
}

export interface Clustering extends Computed {
  /** Each row's cluster, or -1 for noise. */
  labels: Int32Array;
  /** Rows in each cluster. */
  sizes: Int32Array;
}

/** Edge `e` joins rows `from[e] < to[e]`. Edges are ordered by length, then `from`, then `to`. */
export interface Edges {
  from: Int32Array;
  to: Int32Array;
  lengths: Float64Array;
}

export interface SpanningTree extends Edges, Origin, Computed {}

export interface Adapter {
  name: string;
  /** Whether the adapter is emulated on the CPU, as SwiftShader and lavapipe are. */
  software: boolean;
}

/** What `predict` needs to know of how a result was made. */
export interface Origin {
  /** The name of the function that made the result. */
  method: string;
  metric: Metric;
}

export interface Iterated {
  iterations: number;
  /** False if the method stopped at `maxIterations`. */
  converged: boolean;
}

export interface Centered {
  /** One row per cluster, row-major, in the caller's units. */
  centers: Float64Array;
}

/** Called with each step of a method as it happens. If it returns a promise, the method waits for that. */
export type StepListener<Step> = (step: Step) => unknown;

/** The caller's own dissimilarities between `size` rows, in SciPy's order: (0,1), (0,2), ..., (1,2), ... */
export interface Condensed {
  condensed: ArrayLike<number>;
  size: number;
}
