import type { Pace } from './call/pace.ts';
import type { BackendName } from './types.ts';

/** Points are stored in runs of this many, coordinate by coordinate, so that both backends load vectors. */
export const LANES = 16;

/** Float32 points. Coordinate `c` of point `p` is at `offsetOf(p, dimensions) + c * LANES`. */
export interface Packed {
  size: number;
  dimensions: number;
  values: Float32Array;
}

export function offsetOf(point: number, dimensions: number): number {
  return (point >> 4) * LANES * dimensions + (point & 15);
}

/** `size` rounded up to whole runs. */
export function padded(size: number): number {
  return Math.ceil(size / LANES) * LANES;
}

/** The group of a target, or of a box of targets, that no query may find. */
export const ABSENT = -1;
/** The group of a box whose targets are in several. */
export const MIXED = -2;
/** A key above every real one. Shaders may assume that there is no infinity. */
export const FAR = 1e38;

export interface Targets {
  points: Packed;
  /** A `BoxTree`'s boxes over the points. With them a search skips what is far. */
  boxes?: Float32Array;
}

/**
 * Asks for each query's `count` targets of least key, among the groups other than its own.
 * With squared chord s and traits a and b, the key is max(s, a, b), or s / (a + b) under `ward`.
 */
export interface NearestRequest {
  count: number;
  ward: boolean;
  /** One entry a target, padded, then one a box: its common group, and its most favourable trait. */
  groups: Int32Array;
  traits: Float32Array;
  queries: Packed;
  /** One entry a query, padded. Only keys under its cutoff are wanted. */
  queryGroups: Int32Array;
  queryTraits: Float32Array;
  cutoffs: Float32Array;
}

/**
 * `count` slots a query, by rising key. A slot that found nothing holds target -1 and the cutoff, so no
 * unlisted target has a key under the last slot's.
 */
export interface Nearest {
  targets: Int32Array;
  keys: Float32Array;
}

export interface Search {
  nearest(request: NearestRequest, pace: Pace): Promise<Nearest>;
  /** Frees the targets before the call ends. */
  release(): void;
}

/**
 * The seam between methods and hardware, open for one call. Operations compute in float32, in any order
 * of summation; `Frame` bounds their error, and the host settles whatever that bound leaves open.
 */
export interface Backend {
  readonly name: BackendName;
  /**
   * Squared chords: `a.size` rows, each `padded(b.size)` wide. Sums are taken in two levels, so that
   * their error grows with the root of the dimension. The caller keeps each array under 32 MB.
   */
  squaredChords(a: Packed, b: Packed): Promise<Float32Array>;
  search(targets: Targets): Search;
  /** Frees all that the call allocated. */
  close(): void;
}

/** Counted work, summed over a context's calls. */
export interface Work {
  /** Distances between two points computed by kernels. */
  pairs: number;
  /** Times the host waited for data from the GPU. */
  readBacks: number;
  /** The most memory that one call held on the GPU or in WebAssembly. */
  peakBytes: number;
}

/** Coordinates in the inner level of a two-level sum. */
export function sumChunk(dimensions: number): number {
  return Math.max(32, Math.ceil(Math.sqrt(dimensions)));
}
