// The seam between methods and hardware: what each operation takes and gives. Operations compute in float32, in
// any order of summation; `Quantizer` bounds their error, and the host settles whatever that bound leaves open.
import type { Progress } from '../base/progress.ts';

/** Points are stored in *stripes* of this many, coordinate by coordinate, so that both backends load vectors. */
export const LANES = 16;

/** Float32 points. Coordinate `c` of point `p` is at `offsetOf(p, dimensions) + c * LANES`. */
export interface Packed {
  size: number;
  dimensions: number;
  values: Float32Array;
  /** `SQUARES` unless it says otherwise. Searches, sums and `squaredChords` take every fold. */
  fold?: number;
}

export function offsetOf(point: number, dimensions: number): number {
  return (point >> 4) * LANES * dimensions + (point & 15);
}

/** `size` rounded up to whole stripes. */
export function padded(size: number): number {
  return Math.ceil(size / LANES) * LANES;
}

/** The group of a box whose targets are in several. */
export const MIXED = -2;

export interface Targets {
  points: Packed;
  /** A `BoxTree`'s boxes over the points. With them a search skips what is far. */
  boxes?: Float32Array;
}

/** The leaves of the targets' box tree, or 0 if they have none. */
export function leavesOf({ points, boxes }: Targets): number {
  return (boxes?.length ?? 0) / (4 * points.dimensions + 2);
}

/**
 * Asks for each query's `count` targets of least key, among the groups other than its own.
 * With squared chord s and modifiers a and b, the key is max(s, a, b), or s / (a + b) under `ward`.
 */
export interface NearestRequest {
  count: number;
  ward: boolean;
  /** One entry a target, padded, then one a box: its common group, and its most favourable modifier. */
  groups: Int32Array;
  modifiers: Float32Array;
  /** Targets, or other points, whose group is `OUTSIDE` and whose modifier is 0. */
  queries: Int32Array | Packed;
  /** One entry a query. Only keys under its cutoff are wanted. */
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

/** The error bound of `Quantizer`: a kernel's chord c from point p is within `relative`·c + `slack[p]`. */
export interface Bounded extends Packed {
  relative: number;
  slack: Float64Array;
  /** The square from which a kernel's chord is only a lower bound. */
  horizon: number;
}

export interface Contenders {
  /** Pairs of targets. Each may be the shortest edge out of the first one's component. */
  edges: Int32Array;
  /** The targets that may have such an edge beyond their lists. */
  open: Int32Array;
}

/** Each target's nearest in other components, kept on the backend through Borůvka's rounds. */
export interface Links {
  /** `groups` are the components, as in a request; they only ever merge. The `resting` one needs no edge. */
  contenders(groups: Int32Array, resting: number, progress: Progress): Promise<Contenders>;
  release(): void;
}

export interface Search {
  nearest(request: NearestRequest, progress: Progress): Promise<Nearest>;
  /** Lists of `count` targets. There are none where the backend's memory is the host's, or has no room. */
  links?(points: Bounded, count: number): Links | undefined;
  /** Frees the targets before the call ends. */
  release(): void;
}

/** Clusters that are one placed point each, with the bound of `Rows`. */
export interface Centroids extends Pick<Rows, 'dimensions' | 'relative' | 'perNorm' | 'floor'> {
  /** Row-major. */
  values(): Float32Array;
  weights: Float64Array;
}

/** In place of a cluster's nearest, if its list cannot prove one, or if nothing on its list has changed. */
export const [OPEN, AS_BEFORE] = [-1, -2];

/** Each cluster's nearest under Ward's distance, kept on the backend while they merge. A cluster goes by its root. */
export interface CentroidLinks {
  /** Makes new lists for the clusters at the `open` places among the live `roots`. */
  search(roots: Int32Array, open: Int32Array, progress: Progress): Promise<void>;
  /** For each live root, its likely nearest. `rivals` are pairs of a root and another that may be nearer still. */
  nearest(roots: Int32Array): Promise<{ nearest: Int32Array; rivals: Int32Array }>;
  /** Joins each pair's second root to its first. `merged` has each one's height, then its centroid. Call `nearest` between two. */
  merge(pairs: Int32Array, merged: Float32Array): void;
  release(): void;
}

/**
 * Row-major points for a backend to pack: a coordinate is (value - shift)·scale. The bound is that of `Bounded`,
 * with a slack of `perNorm`·|point| + `floor`.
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

/** A verdict where the bound allows three centres or more. */
export const UNCLEAR = -1;

/** A point's label becomes its nearest centre, unless it is a close call. Labels start as -1. */
export interface Assignment {
  changed: boolean;
  /** Three numbers for each close call, in no order: the point, the label that it keeps, and its verdict. */
  closeCalls: Int32Array;
  /** By label: what `addTerms` gives for its points, and their copies. */
  sums: Float64Array;
  counts: Int32Array;
  /** By label: its first point that has copies and is no close call, or the number of points. */
  firsts: Int32Array;
  labels?: Int32Array;
}

/** Points held for passes against changing centres. Their labels and sums stay on the backend. */
export interface Assigner {
  /** Squared chords: a row for each of a few centres, `padded(size)` wide. They last until the next operation. */
  squaredChords(centers: Packed, progress: Progress): Promise<Float32Array>;
  /** The result is the caller's to change. It has a slot for each of the most centres. */
  assign(centers: Packed, withLabels: boolean, progress: Progress): Promise<Assignment>;
  /** Takes pairs of a point and its new label. */
  relabel(pairs: Int32Array): void;
  labels(): Promise<Int32Array>;
  release(): void;
}

/**
 * Greedy k-means++ in integers, and so the same on every backend. Each point's D² starts as `UNSEEDED`. A draw u
 * picks the first point at which the running Σ weight·D² passes ⌊total·u / 2¹⁶⌋. Of a centre's trials, the first
 * that leaves the least total is kept.
 */
export interface Seeding {
  size: number;
  /** Words a point: its squared norm, then its 16-bit coordinates two to a word. They are in stripes, like `Packed`. */
  words: number;
  points: Int32Array;
  /** Padded. Their sum is at most 2²⁴. */
  weights: Int32Array;
  k: number;
  /** At most 20. */
  trials: number;
  /** By restart, then centre, then trial. */
  draws: Int32Array;
}

export interface Seeds {
  /** `k` points for each restart. They mean nothing once the total is 0. */
  rows: Int32Array;
  /** Each restart's last total. */
  totals: Float64Array;
}

/**
 * Two blocks of points on an integer grid, row by row. A point is `words` words: its squared norm, then its 16-bit
 * coordinates two to a word. Norms are at most `COARSE_RADIUS`, so squares are exact and alike on every backend.
 */
export interface GridTile {
  /** They last until the next tile is drawn. */
  queries: Int32Array;
  targets: Int32Array;
  /** Gets the squared distances: a row for each query, `padded(targets)` wide. */
  take(squares: Int32Array): void;
}

export interface GridJob {
  words: number;
  /** Pairs of points in all the tiles, which are taken in any order. */
  pairs: number;
  tiles: IterableIterator<GridTile>;
}

/** In the order of `LINE`, `SQUARE` and `ARC`. */
export const CURVES = ['line', 'square', 'arc'] as const;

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
   * A row `padded(size)` wide for each piece of `sources`, which `ends` cut: every point's Σ weight·term over
   * the piece, or under `GREATEST` the greatest term. It is `FAR` where a term is out of the kernel's range:
   * an arc near the antipode, or a power of a squared chord under the point's `near`, or an extreme one.
   * The result lasts until the backend's next operation.
   */
  reduce(sources: Packed, weights: Float32Array, ends: Int32Array, progress: Progress): Promise<Float32Array>;
  release(): void;
}

/** A sphere of `radius` over points that are each free (owner 0) or owned by one sphere. */
export interface SphereField extends Targets {
  radius: number;
  /** A point within `bandBase` + `bandScale`·|centre| of the surface is a close call. */
  bandBase: number;
  bandScale: number;
  /** For guessing later moves: masses, and the order in which free points start spheres. */
  weights: Float32Array;
  seeds: Int32Array;
  /** If centres lie on a sphere themselves: its centre and radius. */
  globe?: { origin: Float64Array; radius: number };
}

export interface SpherePlace {
  /** Its number, from 1. */
  sphere: number;
  center: Float64Array;
  /** How far it has just moved, or -1 when it is new. */
  shift: number;
  /** For guessing later moves: its points' mean and mass, and the first seed that may be free. */
  mean: Float64Array;
  mass: number;
  cursor: number;
}

/** One marking: each free or own point within the radius of `center` became the sphere's, and the others free. */
export interface SphereMove {
  sphere: number;
  center: Float32Array;
  band: number;
  /** Every point that entered or left, and every close call. */
  events: Int32Array;
}

export interface SphereMover {
  /**
   * Marks from `place`, then may go on with FOREL by its own float32 guesses, for at most `most` moves in all.
   * The host replays them, and keeps those that it finds right.
   */
  advance(place: SpherePlace, most: number, progress: Progress): Promise<SphereMove[]>;
  /** Undoes wrong guesses, from pairs of a point and its true owner. */
  correct(owners: Int32Array): void;
  release(): void;
}

/** The most edges of one point of a layout. */
export const MOST_EDGES = 400;

/**
 * A graph to lay out in integers, and so alike on every backend. In an epoch each point goes through its edges, and
 * sees the others where the last epoch left them. An edge of chance c, in 2¹⁶ths, counts when epoch·c passes a whole
 * number. It then moves the point by its gaps to that neighbour and to the next three of a run of points, each times its
 * force, over 2¹², times the rate in 1,024ths.
 */
export interface LayoutPlan {
  /** At least 4. */
  size: number;
  dimensions: number;
  /** Axis by axis. */
  positions: Int32Array;
  /** Where each point's edges start, and where the last end. An edge is the other point and its chance. */
  starts: Int32Array;
  edges: Int32Array;
  /** `FORCES` pulls, then as many pushes, by the exponent and the next four bits of the squared gap. */
  forces: Int32Array;
  /** Gaps are cut to this along each axis, so that squares stay in range. */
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
  /** The bytes of that data. */
  bytesRead: number;
  /** The most memory that one call held on the GPU or in WebAssembly. */
  peakBytes: number;
}

export function noWork(): Work {
  return { pairs: 0, readBacks: 0, bytesRead: 0, peakBytes: 0 };
}

/** Coordinates in the inner level of a two-level sum. */
export function sumChunk(dimensions: number): number {
  return Math.max(32, Math.ceil(Math.sqrt(dimensions)));
}

/** What timing a GPU shows. */
export interface Speed {
  /** Coordinate pairs a millisecond. */
  rate: number;
  /** The milliseconds of one read-back, and of compiling one kernel. */
  wait: number;
  compile: number;
}
