// The interface between methods and backends: each operation's inputs and results. Operations compute in float32, in
// any order of summation. `Quantizer` bounds their error, and the host decides in float64 whatever that bound leaves
// open. A *chord* is a distance as a kernel computes it, between packed points.
import type { Progress } from '../base/progress.ts';

/** Points are stored in *stripes* of this many, coordinate by coordinate, so that both backends load vectors. */
export const LANES = 16;

/** Float32 points. Coordinate `c` of point `p` is at `offsetOf(p, dimensions) + c * LANES`. */
export interface Packed {
  size: number;
  dimensions: number;
  values: Float32Array;
  /** How coordinates combine into a chord; `SQUARES` by default. Searches, sums and `squaredChords` take every fold. */
  fold?: number;
}

export function offsetOf(point: number, dimensions: number): number {
  return (point >> 4) * LANES * dimensions + (point & 15);
}

/** `size` rounded up to whole stripes. */
export function padded(size: number): number {
  return Math.ceil(size / LANES) * LANES;
}

/** The group number of a box whose targets belong to more than one group. */
export const MIXED = -2;

export interface Targets {
  points: Packed;
  /** The bounding boxes of a `BoxTree` over the points, with which a search skips far targets. */
  boxes?: Float32Array;
}

/** The number of leaves in the targets' box tree, or 0 if they have none. */
export function leavesOf({ points, boxes }: Targets): number {
  return (boxes?.length ?? 0) / (4 * points.dimensions + 2);
}

/**
 * A search for each query's `count` targets of least *key*, among the groups other than the query's own. With squared
 * chord s, and the two points' *modifiers* a and b, the key is max(s, a, b), or s / (a + b) under `ward`.
 */
export interface NearestRequest {
  count: number;
  ward: boolean;
  /**
   * One entry per target, padded, then one per box: its targets' common group, and the modifier that gives the least
   * key.
   */
  groups: Int32Array;
  modifiers: Float32Array;
  /** Indices of targets, or separate points. Separate points have the group `OUTSIDE` and the modifier 0. */
  queries: Int32Array | Packed;
  /** One entry per query. Only keys under the query's cutoff are listed. */
  cutoffs: Float32Array;
}

/**
 * A search's result: `count` slots per query, by ascending key. An empty slot holds target -1 and the cutoff, so no
 * unlisted target has a key under the last slot's.
 */
export interface Nearest {
  targets: Int32Array;
  keys: Float32Array;
}

/** Points with `Quantizer`'s error bound: a chord c from point p is in error by at most `relative`·c + `slack[p]`. */
export interface Bounded extends Packed {
  relative: number;
  slack: Float64Array;
  /** From this squared chord on, a kernel's result is only a lower bound. */
  horizon: number;
}

export interface Contenders {
  /** Pairs of targets: the edges that may be the shortest out of the first target's component. */
  edges: Int32Array;
  /** The targets that may have such an edge to a neighbour that is not on their list. */
  open: Int32Array;
}

/** Each target's nearest neighbours in other components, kept on the backend through Borůvka's rounds. */
export interface Links {
  /**
   * One round's candidate edges. `groups` are the components, laid out as in `NearestRequest`; between rounds they may
   * only merge. No edge is sought for the component `resting`.
   */
  contenders(groups: Int32Array, resting: number, progress: Progress): Promise<Contenders>;
  release(): void;
}

export interface Search {
  nearest(request: NearestRequest, progress: Progress): Promise<Nearest>;
  /** Makes `Links` with `count` neighbours per target. Only a GPU does, and only if the lists fit. */
  links?(points: Bounded, count: number): Links | undefined;
  /** Frees the targets before the call ends. */
  release(): void;
}

/** Clusters, each given by its centroid in the kernels' coordinates, with the error bound of `Rows`. */
export interface Centroids extends Pick<Rows, 'dimensions' | 'relative' | 'perNorm' | 'floor'> {
  /** Row-major. */
  values(): Float32Array;
  weights: Float64Array;
}

/** Stands for a cluster's nearest neighbour when its list of candidates cannot prove which that is. */
export const OPEN = -1;
/** Stands for a cluster's nearest neighbour when none of its candidates has changed since the last round. */
export const AS_BEFORE = -2;

/**
 * Each cluster's nearest under Ward's distance, kept on the backend while clusters merge. Its root identifies a
 * cluster.
 */
export interface CentroidLinks {
  /**
   * Makes new lists of candidates for some clusters. `roots` are all the live clusters, and `open` indexes into them.
   */
  search(roots: Int32Array, open: Int32Array, progress: Progress): Promise<void>;
  /** Each live cluster's likely nearest. `rivals` are pairs of a root and another cluster that may be nearer still. */
  nearest(roots: Int32Array): Promise<{ nearest: Int32Array; rivals: Int32Array }>;
  /**
   * Merges each pair's second root into its first. `merged` holds each merge's height, then its centroid. Call
   * `nearest` between two calls of this.
   */
  merge(pairs: Int32Array, merged: Float32Array): void;
  release(): void;
}

/**
 * Row-major points for a backend to pack: a packed coordinate is (value - shift)·scale. The error bound is that of
 * `Bounded`, with a slack of `perNorm`·|point| + `floor`.
 */
export interface Rows {
  size: number;
  dimensions: number;
  values: Float32Array;
  shift: Float32Array;
  scale: number;
  relative: number;
  perNorm: number;
  floor: number;
}

/** The verdict on a point for which the error bound leaves three or more centres. For two, see `PAIR`. */
export const UNCLEAR = -1;

/**
 * The result of one pass. Each point takes the label of its nearest centre, except a *close call*: a point whose
 * nearest centre float32 cannot determine, which keeps its label. Labels start as -1.
 */
export interface Assignment {
  changed: boolean;
  /** Three numbers for each close call, in no order: the point, the label that it keeps, and its verdict. */
  closeCalls: Int32Array;
  /** Per label: its points' exact sums, as `addTerms` gives them, and their count, with copies. */
  sums: Float64Array;
  counts: Int32Array;
  /** Per label: its first point, leaving out close calls and points with no copies. With none, the number of points. */
  firsts: Int32Array;
  labels?: Int32Array;
}

/** Points held for passes against changing centres. Their labels and sums stay on the backend. */
export interface Assigner {
  /** Squared chords from a few centres: one row per centre, `padded(size)` wide. Valid until the next operation. */
  squaredChords(centers: Packed, progress: Progress): Promise<Float32Array>;
  /** Assigns every point. The caller may change the result, whose arrays have room for `mostCenters` labels. */
  assign(centers: Packed, withLabels: boolean, progress: Progress): Promise<Assignment>;
  /** Sets labels, from pairs of a point and its new label. */
  relabel(pairs: Int32Array): void;
  labels(): Promise<Int32Array>;
  release(): void;
}

/**
 * The input of greedy k-means++, which runs in integers so that every backend gives the same result. Each point's D²
 * starts as `UNSEEDED`. A draw u picks the first point at which the running Σ weight·D² passes ⌊total·u / 2¹⁶⌋. Of a
 * centre's trials, the first that leaves the least total is kept.
 */
export interface Seeding {
  size: number;
  /**
   * 32-bit words per point: its squared norm, then its 16-bit coordinates in pairs. Stored in stripes, like `Packed`.
   */
  words: number;
  points: Int32Array;
  /** One per point, padded to whole stripes. Their sum is at most 2²⁴. */
  weights: Int32Array;
  k: number;
  /** Candidates tried for each centre; at most 20. */
  trials: number;
  /** Random 16-bit numbers, indexed by restart, then centre, then trial. */
  draws: Int32Array;
}

export interface Seeds {
  /** The `k` points chosen in each restart. Entries after the total has reached 0 are meaningless. */
  rows: Int32Array;
  /** Each restart's final Σ weight·D². */
  totals: Float64Array;
}

/**
 * Two blocks of points on an integer grid, row-major. A point takes `words` 32-bit words: its squared norm, then its
 * 16-bit coordinates in pairs. Norms are at most `COARSE_RADIUS`, so squared distances are exact on every backend.
 */
export interface GridTile {
  /** Both arrays are valid only until the next tile is taken from the iterator. */
  queries: Int32Array;
  targets: Int32Array;
  /** Called with the squared distances: one row per query, `padded(targets)` wide. */
  take(squares: Int32Array): void;
}

export interface GridJob {
  words: number;
  /** The number of pairs of points in all the tiles. Tiles may finish in any order. */
  pairs: number;
  tiles: IterableIterator<GridTile>;
}

/** In the order of `LINE`, `SQUARE` and `ARC`. */
export const CURVES = ['line', 'square', 'arc'] as const;

/** How a `Reducer` turns a chord into a term of its sum. See the curves and modes in base/kernel-constants.ts. */
export interface TermLaw {
  /** An index into `CURVES`. */
  curve: number;
  scale: number;
  mode: number;
  exponent: number;
}

/** Points held for sums over all pairs. */
export interface Reducer {
  /**
   * `ends` cut `sources` into pieces. Returns one row per piece, `padded(size)` wide, with every point's Σ weight·term
   * over the piece, or under `GREATEST` its greatest term. An entry is `FAR` if the kernel cannot compute one of its
   * terms accurately: an arc near the antipode, a power of a squared chord under the point's `near`, or an extreme
   * power. The result is valid until the backend's next operation.
   */
  reduce(sources: Packed, weights: Float32Array, ends: Int32Array, progress: Progress): Promise<Float32Array>;
  release(): void;
}

/** FOREL's points and its spheres' `radius`. Each point is free (owner 0) or belongs to one sphere. */
export interface SphereField extends Targets {
  radius: number;
  /** A point within `bandBase` + `bandScale`·|centre| of the surface is a close call. */
  bandBase: number;
  bandScale: number;
  /** The points' weights, and the order in which free points start new spheres. The GPU needs them to guess moves. */
  weights: Float32Array;
  seeds: Int32Array;
  /** Set if centres must stay on the surface of a globe: that globe's centre and radius. */
  globe?: { origin: Float64Array; radius: number };
}

export interface SpherePlace {
  /** The sphere's number, from 1. */
  sphere: number;
  center: Float64Array;
  /** How far the sphere has just moved, or -1 if it is new. */
  shift: number;
  /**
   * The mean and total weight of the sphere's points, and the first index of `seeds` that may be free. The GPU needs
   * them to guess moves.
   */
  mean: Float64Array;
  mass: number;
  cursor: number;
}

/** One move of a sphere. Of the points that were free or its own, it now has those within the radius of `center`. */
export interface SphereMove {
  sphere: number;
  center: Float32Array;
  band: number;
  /** Every point that entered or left, and every close call, as 4·point + flags. */
  events: Int32Array;
}

export interface SphereMover {
  /**
   * Moves the sphere to `place`. The backend may then guess FOREL's next moves in float32, up to `most` moves in all.
   * The host replays the moves exactly, and keeps those that were right.
   */
  advance(place: SpherePlace, most: number, progress: Progress): Promise<SphereMove[]>;
  /** Undoes wrong guesses, from pairs of a point and its true owner. */
  correct(owners: Int32Array): void;
  release(): void;
}

/** The most edges that one point of a layout may have. */
export const MOST_EDGES = 400;

/**
 * A graph to lay out in integers, so that every backend gives the same map. In an epoch each point goes through its
 * edges, and reads the other points' positions from the previous epoch. An edge with probability c / 2¹⁶ is used in the
 * epochs in which epoch·c / 2¹⁶ passes a whole number. It pulls the point towards that neighbour, and pushes it from
 * three other points, taken in sequence from a random start. The step is Σ (difference·force / 2¹²)·rate / 2¹⁰.
 */
export interface LayoutPlan {
  /** The number of points; at least 4. */
  size: number;
  dimensions: number;
  /** The starting positions: all points' first coordinates, then all their second, and so on. */
  positions: Int32Array;
  /**
   * Where each point's edges start, then where the last point's end. An edge is the other point and its probability.
   */
  starts: Int32Array;
  edges: Int32Array;
  /** `FORCES` attractions, then as many repulsions, indexed by the squared distance's exponent and next four bits. */
  forces: Int32Array;
  /** Differences along each axis are clamped to this, so that squared distances do not overflow. */
  widest: number;
  seed: number;
  epochs: number;
}

export interface Layout {
  advance(epoch: number, rate: number, progress: Progress): Promise<void>;
  positions(): Promise<Int32Array>;
  release(): void;
}

/** Counted work, summed over a context's calls. */
export interface Work {
  /** Distances between two points computed by kernels. */
  pairs: number;
  /** Times the host waited for data from the GPU. */
  readBacks: number;
  /** Bytes read back from the GPU. */
  bytesRead: number;
  /** The most memory that one call held on the GPU or in WebAssembly. */
  peakBytes: number;
}

export function noWork(): Work {
  return { pairs: 0, readBacks: 0, bytesRead: 0, peakBytes: 0 };
}

/** Coordinates per partial sum. Adding in two levels keeps the rounding error small in many dimensions. */
export function sumChunk(dimensions: number): number {
  return Math.max(32, Math.ceil(Math.sqrt(dimensions)));
}

/** A GPU's measured speed. */
export interface Speed {
  /** Coordinate pairs per millisecond. */
  rate: number;
  /** The milliseconds of one read-back, and of compiling one kernel. */
  wait: number;
  compile: number;
}
