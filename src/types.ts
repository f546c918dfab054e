/** An array of rows, or one row-major typed array. */
export type Points = readonly ArrayLike<number>[] | { data: ArrayLike<number>; dimensions: number };

export type Metric =
  'euclidean' | 'cosine' | 'correlation' | 'haversine' | { quadratic: readonly ArrayLike<number>[] };

export type BackendName = 'webgpu' | 'cpu';

export interface Clustering {
  /** Each row's cluster, or -1 for noise. */
  labels: Int32Array;
  /** Rows in each cluster. */
  sizes: Int32Array;
  backend: BackendName;
}

/** Edge `e` joins rows `from[e] < to[e]`. Edges are ordered by length, then `from`, then `to`. */
export interface Edges {
  from: Int32Array;
  to: Int32Array;
  lengths: Float64Array;
}

export interface SpanningTree extends Edges {
  backend: BackendName;
}

export interface Adapter {
  name: string;
  /** Whether it is emulated on the CPU, as SwiftShader and lavapipe are. */
  software: boolean;
}
