import type { Matrix } from './points.ts';

/** The metrics that have no means. */
export type PlainMetric = 'manhattan' | 'hamming' | 'jaccard';

export function isPlain(metric: unknown): metric is PlainMetric {
  return metric === 'manhattan' || metric === 'hamming' || metric === 'jaccard';
}

/** The metric, or for a plain one the default, under which its rows can be read, averaged and drawn. */
export function unlessPlain<T>(metric: T): T | undefined {
  return isPlain(metric) ? undefined : metric;
}

/**
 * A metric, seen two ways. `length` is the exact view, on the caller's own values. Kernels see a
 * *chord*, which rises with length: the Euclidean distance between two rows' vectors (after `transform`), or their `fold`.
 */
export interface Geometry {
  /** Set where there are no means, and so no use for `square` and `centerRow`: a kernel's fold, or `GIVEN`. */
  fold?: number;
  /** Set where rows are codes and not coordinates, and must reach a kernel unchanged: its chord for a length of 1. */
  gain?: number;
  /** Checks the caller's rows, and gives those that `length` takes. */
  encode?(rows: Matrix): Matrix;
  /** The caller's columns, where `encode` changes their number. */
  columns?: number;
  /** Whether vectors lie on the unit sphere. */
  spherical: boolean;
  /** Checks rows and rewrites them so that rows at length 0 are equal. Only a sphere needs it. */
  normalize?(rows: Matrix<Float64Array>, name: string): void;
  /** The vectors in which means are taken. */
  vectors(rows: Matrix): Matrix;
  /** A linear map to apply to differences of vectors, in place, and the factor that it leaves out. */
  transform?: { apply(vector: Float64Array): void; scale: number };
  /** The length between row `i` of `a` and row `j` of `b`. */
  length(a: Matrix, i: number, b: Matrix, j: number): number;
  /** Their squared chord, in units of `transform.scale / scale`. `scale` is a power of two. */
  square(a: Matrix, i: number, b: Matrix, j: number, scale: number): number;
  /** The row at the centre for a mean of vectors, which it may overwrite. A zero mean has none on a sphere. */
  centerRow(mean: Float64Array): Float64Array | undefined;
  toLength(chord: number): number;
  toChord(length: number): number;
  /** The shape of `toLength`. */
  curve: 'line' | 'square' | 'arc';
  /** Above this chord, `toLength` magnifies relative errors more than fourfold. */
  steepChord: number;
  /** How far float64 rounding can part `toChord(length)` from the chord: relative, and absolute. */
  error: number;
  floor: number;
}
