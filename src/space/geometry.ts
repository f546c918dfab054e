import type { Matrix } from './points.ts';

/** The metrics that have no means. */
export type PlainMetric = 'manhattan' | 'hamming' | 'jaccard';

export function isPlain(metric: unknown): metric is PlainMetric {
  return metric === 'manhattan' || metric === 'hamming' || metric === 'jaccard';
}

/**
 * The metric, or undefined (Euclidean) in place of one without means, so that the rows can still be averaged and drawn.
 */
export function unlessPlain<T>(metric: T): T | undefined {
  return isPlain(metric) ? undefined : metric;
}

/**
 * A metric in two forms. `length` is the exact distance, on the caller's own values. Kernels compute a *chord*, which
 * rises with the length: the Euclidean distance between two rows' vectors (after `transform`), or else the metric's
 * `fold`.
 */
export interface Geometry {
  /**
   * For a metric without means, its *fold*: the rule by which a kernel combines coordinates into a distance, or `GIVEN`
   * for a matrix. `square` and `centerRow` are then unused.
   */
  fold?: number;
  /**
   * The kernel's chord for a length of 1. Set only where rows are codes and not coordinates, and must reach the kernel
   * unscaled.
   */
  gain?: number;
  /** Checks the caller's rows, and converts them to the form that `length` takes. */
  encode?(rows: Matrix): Matrix;
  /** The number of the caller's columns, if `encode` changes it. */
  columns?: number;
  /** Whether vectors lie on the unit sphere. */
  spherical: boolean;
  /** Checks rows and rewrites them in place, so that rows at distance 0 are equal. Only spherical metrics need it. */
  normalize?(rows: Matrix<Float64Array>, name: string): void;
  /** The vectors in which means are taken. */
  vectors(rows: Matrix): Matrix;
  /** A linear map to apply to differences of vectors, in place, and the factor that it leaves out. */
  transform?: { apply(vector: Float64Array): void; scale: number };
  /** The length between row `i` of `a` and row `j` of `b`. */
  length(a: Matrix, i: number, b: Matrix, j: number): number;
  /**
   * The squared chord between those rows, with the chord in units of `transform.scale / scale`. `scale` is a power of
   * two.
   */
  square(a: Matrix, i: number, b: Matrix, j: number, scale: number): number;
  /** Converts a mean of vectors to a row, and may overwrite the mean. Undefined for a zero mean on a sphere. */
  centerRow(mean: Float64Array): Float64Array | undefined;
  toLength(chord: number): number;
  toChord(length: number): number;
  /** The shape of `toLength`. */
  curve: 'line' | 'square' | 'arc';
  /** Above this chord, `toLength` magnifies relative errors more than fourfold. */
  steepChord: number;
  /**
   * Bounds on the float64 rounding error between `toChord(length)` and the chord: `error` is relative, and `floor` is
   * absolute.
   */
  error: number;
  floor: number;
}
