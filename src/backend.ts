import type { Pace } from './call/pace.ts';
import type { Terms } from './structures/exact-sums.ts';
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

/** The leaves of the targets' box tree, or 0 if they have none. */
export function leavesOf({ points, boxes }: Targets): number {
  return (boxes?.length ?? 0) / (4 * points.dimensions + 2);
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

/** The error bound of `Frame`: a kernel's chord c from point p is within `relative`·c + `slack[p]`. */
export interface Bounded extends Packed {
  relative: number;
  slack: Float64Array;
}

/** A verdict where the bound allows three centres or more. */
export const UNCLEAR = -1;
/** Where it allows just centres a and b, both under `PAIR`, the verdict is -2 - (a·`PAIR` + b). */
export const PAIR = 2 ** 15;

export interface Assignment {
  /** Each point's nearest centre, or a negative verdict for a close call. */
  verdicts: Int32Array;
  /** What `addTerms` gives, by centre, for the points that are not close calls. */
  sums: Float64Array;
}

/** Points held for passes against changing centres. */
export interface Assigner {
  /** Squared chords: a row for each of a few centres, `padded(size)` wide. */
  squaredChords(centers: Packed): Promise<Float32Array>;
  /** One read-back. The result is the caller's to change. */
  assign(centers: Packed, pace: Pace): Promise<Assignment>;
  release(): void;
}

/** How a length grows with y = chord·2⁻³²: as y, y² or asin y. */
export const CURVES = ['line', 'square', 'arc'] as const;
/** With x the curve's value times `scale`, the term is x, x again, sign(r)·x^r or (x^r - 1)/r. */
export const [PLAIN, GREATEST, POWER, BOX_COX] = [0, 1, 2, 3];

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
  reduce(sources: Packed, weights: Float32Array, ends: Int32Array): Promise<Float32Array>;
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

/** Flags of an event, which is 4·point + flags. */
export const CHANGED = 1;
export const CLOSE_CALL = 2;

/** One marking: each free or own point within the radius of `center` became the sphere's, and the others free. */
export interface SphereMove {
  sphere: number;
  center: Float32Array;
  band: number;
  /** Every point that entered or left, and every close call. */
  events: Int32Array;
}

export interface SphereRoller {
  /**
   * Marks from `place`, then may go on with FOREL by its own float32 guesses, for at most `most` moves in all.
   * The host replays them, and keeps those that it finds right.
   */
  roll(place: SpherePlace, most: number): Promise<SphereMove[]>;
  /** Undoes wrong guesses, from pairs of a point and its true owner. */
  correct(owners: Int32Array): void;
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
  /** `terms` has a row for each point; without it nothing is summed. */
  assigner(points: Bounded, mostCenters: number, terms?: Terms): Assigner;
  reducer(points: Packed, near: Float32Array, law: TermLaw): Reducer;
  spheres(field: SphereField): SphereRoller;
  /** Frees all that the call allocated. */
  close(): void;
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

/** Coordinates in the inner level of a two-level sum. */
export function sumChunk(dimensions: number): number {
  return Math.max(32, Math.ceil(Math.sqrt(dimensions)));
}
