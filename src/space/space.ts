import { pick } from '../base/arrays.ts';
import { invalid, show } from '../base/errors.ts';
import { rangeOf } from '../base/exact-sums.ts';
import type { Progress } from '../base/progress.ts';
import { isCondensed } from './condensed.ts';
import { cosine } from './cosine.ts';
import { euclidean } from './euclidean.ts';
import { type Geometry, isPlain } from './geometry.ts';
import { haversine } from './haversine.ts';
import { type Floats, type Matrix, readPoints } from './points.ts';
import { quadratic } from './quadratic.ts';

/**
 * Checked points under a metric, or the row numbers of a caller's matrix. Whatever a float32 kernel cannot decide is
 * decided in float64 from these values.
 */
export class Space {
  readonly size: number;
  readonly geometry: Geometry;
  readonly rows: Matrix;
  readonly vectors: Matrix;

  /** `rows` are normalised already. */
  constructor(geometry: Geometry, rows: Matrix) {
    this.size = rows.size;
    this.geometry = geometry;
    this.rows = rows;
    this.vectors = geometry.vectors(rows);
  }

  /** The float64 length from row `i` to row `j` of `other`. */
  length(i: number, j: number, other: Space = this): number {
    return this.geometry.length(this.rows, i, other.rows, j);
  }

  /** A space of these normalised rows, such as centres, under the same metric. */
  with(values: Floats): Space {
    const { width } = this.rows;
    return new Space(this.geometry, { size: values.length / width, width, values });
  }

  /** A copy of the given rows. */
  pick(rows: ArrayLike<number>): Space {
    return this.with(pick(this.rows.values, rows, this.rows.width));
  }

  /**
   * `pick` for many rows, yielding to the event loop. Returns this space itself if `rows` are all its rows in order.
   */
  async gather(rows: Int32Array, progress: Progress): Promise<Space> {
    const { width, values: all, range } = this.rows;
    if (rows.length === this.size && rows.every((row, i) => row === i)) return this;
    const values = new (all instanceof Float32Array ? Float32Array : Float64Array)(rows.length * width);
    await progress.each(rows.length, width, (first, end) =>
      values.set(pick(all, rows.subarray(first, end), width), first * width),
    );
    return new Space(this.geometry, { size: rows.length, width, values, range });
  }

  /** A float64 copy of the rows. */
  toArray(): Float64Array {
    return new Float64Array(this.rows.values);
  }

  /** Checks and copies more of the caller's points into a space with the same metric. */
  read(name: string, points: unknown): Space {
    const rows = readPoints(name, points);
    const { columns = this.rows.width } = this.geometry;
    if (rows.width !== columns)
      throw invalid(`${name} has ${rows.width} columns, where ${columns} are needed`);
    return normalized(this.geometry, rows, name);
  }
}

/** A space of the caller's checked rows, after the metric has normalised or encoded them. It may overwrite `rows`. */
export function normalized(geometry: Geometry, rows: Matrix, name: string): Space {
  if (!geometry.normalize) return new Space(geometry, geometry.encode?.(rows) ?? rows);
  const { size, width, values } = rows;
  const wide = { size, width, values: values instanceof Float64Array ? values : new Float64Array(values) };
  geometry.normalize(wide, name);
  return new Space(geometry, { ...wide, range: rangeOf(wide.values) });
}

function needsMeans(given: string): Error {
  return invalid(
    `this method needs means or coordinates, so it cannot take ${given}; cluster, leiden and referenceSets can`,
  );
}

export function readGeometry(metric: unknown, width: number): Geometry {
  if (metric === undefined || metric === 'euclidean') return euclidean(width);
  if (metric === 'cosine' || metric === 'correlation') return cosine(width, metric === 'correlation');
  if (metric === 'haversine') return haversine();
  if (typeof metric === 'object' && metric !== null && 'quadratic' in metric) {
    return quadratic(metric.quadratic, width);
  }
  if (isPlain(metric)) throw needsMeans(`the metric "${metric}"`);
  throw invalid(
    `metric must be "euclidean", "cosine", "correlation", "haversine", "manhattan", "hamming", "jaccard" or { quadratic }, not ${show(metric)}`,
  );
}

/** Points under a metric that has means. `readAnySpace` takes the others too. */
export function readSpace(points: unknown, metric: unknown, name = 'points'): Space {
  if (isCondensed(points)) throw needsMeans('a condensed matrix');
  const rows = readPoints(name, points);
  return normalized(readGeometry(metric, rows.width), rows, name);
}
