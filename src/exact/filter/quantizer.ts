// Rounds points to float32 for the kernels, after centring and scaling them, and bounds the error that this and a
// kernel's own arithmetic can bring to a distance.

import { type Bounded, LANES, offsetOf, padded, type Rows } from '../../backend/contract.ts';
import { invalid } from '../../base/errors.ts';
import type { Progress } from '../../base/progress.ts';
import { unitScale } from '../../space/euclidean.ts';
import type { Geometry } from '../../space/geometry.ts';
import type { Floats, Matrix } from '../../space/points.ts';
import type { Space } from '../../space/space.ts';

/** Float32's unit roundoff. */
const UNIT = 2 ** -24;
/** Coordinates are scaled to about this, which leaves room above for sums of squares and far more below. */
const EXTENT = 2 ** 32;
/** Float64 squares are taken of coordinates scaled to about this. */
const SQUARE_EXTENT = 2 ** 488;
/** Rows sampled to find the centre. */
const SAMPLE = 31;

/** Each column's median over a sample, halved. One outlier would drag a mean away from every point. */
function halfCenter({ size, width, values }: Matrix): Float64Array {
  const sample = new Float64Array(Math.min(size, SAMPLE));
  return Float64Array.from({ length: width }, (_, c) => {
    for (let s = 0; s < sample.length; s++) {
      sample[s] = values[Math.floor(((s + 0.5) * size) / sample.length) * width + c];
    }
    return sample.sort()[sample.length >> 1] / 2;
  });
}

/** Half the greatest distance of a coordinate from the centre, or an overestimate by at most 32 times. */
function halfExtent({ width, values, range }: Matrix, center: Float64Array): number {
  const most = range
    ? range[1] / 2 + center.reduce((far, half) => Math.max(far, Math.abs(half)), 0)
    : Infinity;
  let largest = 0;
  for (let at = 0; at < values.length; at += width) {
    if (32 * largest >= most) return most;
    for (let c = 0; c < width; c++) {
      const gap = Math.abs(values[at + c] * 0.5 - center[c]);
      if (gap > largest) largest = gap;
    }
  }
  return largest;
}

/** Shifts and scales a row as `Quantizer.place` does, but straight into a packed point, for speed. Returns the norm. */
function packRow(
  values: Floats,
  from: number,
  center: Float64Array,
  scale: number,
  out: Float32Array,
  to: number,
  step: number,
): number {
  let squares = 0;
  for (let c = 0, d = center.length; c < d; c++) {
    const x = (values[from + c] * 0.5 - center[c]) * scale;
    out[to + c * step] = x;
    squares += x * x;
  }
  return Math.sqrt(squares);
}

/**
 * The shift and power-of-two scale that fit points into float32, and the error bound that comes with it. A point so
 * mapped is *placed*. A *chord* is the distance that kernels compute between placed points, and a point's *slack* is
 * the absolute error that rounding it adds to its chords.
 *
 * Let c be the true chord between placed points a and b, and c̃ the root of a kernel's sum of squares.
 * - Storing a coordinate moves it by at most u = 2⁻²⁴ of itself, so c moves by u(|a| + |b|) ≤ 2u|a| + uc.
 * - WGSL may round each difference, product and sum either way, by 2u. The terms are never negative, so in
 *   any order, fused or not, the sum is within (d + 2)·2u of itself, and its root within (d + 2)u.
 * - Ward's division (2.5 ULP) and its modifiers add 4u to the root. Where a kernel takes the root itself (4.5 ULP)
 *   and compares bounds, that adds 15u instead.
 * - A square under 2⁻¹²⁶ may be flushed to zero, which moves the root by at most sqrt(d)·2⁻⁶³.
 *
 * So |c - c̃| ≤ `relative`·c̃ + slack(a), with either end as a. `relative` is (2d + 32)u where (d + 18)u is needed,
 * which covers the second-order terms and the host's own arithmetic on bounds.
 *
 * A Manhattan chord is a sum with no root to halve its error, so `relative` is doubled, and its norms are at most
 * sqrt(d) times the Euclidean ones. Hamming's and Jaccard's counts are exact, and only their division rounds.
 */
export class Quantizer {
  readonly dimensions: number;
  /** Roughly the operations needed to place or measure one row. */
  readonly rowCost: number;
  /** The relative part of the bound on a kernel's chord. */
  readonly relative: number;
  /** The error bound of a float64 chord between placed points, relative to the chord and to the norm of one end. */
  readonly fine: number;
  /** The slack per unit of a point's norm when the backend does the shift, which may round either way. */
  readonly perNorm: number;
  /** The absolute part of the bound, on a kernel's chord and on a float64 one. */
  floor: number;
  readonly exactFloor: number;
  /** A power of two. A kernel's chord of this size or more is only a lower bound on the true one; see gaps.ts. */
  horizon = 2 ** 63;
  /** About the farthest that a coordinate lies from the centre, before scaling. */
  readonly extent: number;
  /** The power of two by which `square` scales coordinates. */
  readonly squareScale: number;
  readonly geometry: Geometry;
  private readonly center: Float64Array;
  private readonly scale: number;
  private readonly chordScale: number;
  /** The greatest ratio of a point's norm under the metric to its Euclidean norm. */
  private readonly normWeight: number;

  /** A quantizer that covers all of `spaces`, centred on the first. */
  constructor(...spaces: Space[]) {
    const { geometry, vectors } = spaces[0];
    this.geometry = geometry;
    this.dimensions = vectors.width;
    this.rowCost = vectors.width * (geometry.transform ? vectors.width : 1);
    const { fold, gain } = geometry;
    this.center = gain ? new Float64Array(vectors.width) : halfCenter(vectors);
    const extent = geometry.spherical
      ? 1
      : Math.max(...spaces.map((space) => halfExtent(space.vectors, this.center)));
    this.squareScale = unitScale(Math.max(extent, 1e-150)) * SQUARE_EXTENT;
    this.scale = gain ? 2 : unitScale(Math.max(extent, 1e-280)) * EXTENT;
    this.chordScale = gain ? 2 / gain : 2 * (geometry.transform?.scale ?? 1);
    this.normWeight = gain ? 0 : fold ? Math.sqrt(vectors.width) : 1;
    this.fine = 4 * geometry.error;
    this.relative = (vectors.width + 16) * (fold ? 4 : 2) * UNIT + this.fine;
    this.perNorm = 3.1 * UNIT + this.fine;
    this.extent = 2 * extent;
    this.exactFloor = 1e-300 + 4 * (geometry.floor / this.chordScale) * this.scale;
    this.floor = 2 ** -54 + this.exactFloor;
  }

  /** Sets the horizon for rows whose gaps were closed to `gap`. Returns false if rounding could hide such a gap. */
  limitTo(gap: number): boolean {
    const farthest = 2 * EXTENT * Math.sqrt(this.dimensions);
    // Closing gaps adds a float64 rounding error in proportion to the column's extent.
    this.floor += 8 * Number.EPSILON * farthest;
    this.horizon = 1 / unitScale(this.toChord(gap) / 2);
    return this.slackAt(farthest) < this.horizon / 2;
  }

  /** A length as a chord between placed points. */
  toChord(length: number): number {
    return (this.geometry.toChord(length) / this.chordScale) * this.scale;
  }

  /** Converts a chord between placed points back to the geometry's units. */
  unscale(chord: number): number {
    return (chord / this.scale) * this.chordScale;
  }

  /** A float64 squared chord, scaled so that neither it nor a sum of such squares overflows. */
  square(a: Space, i: number, b: Space, j: number): number {
    return this.geometry.square(a.rows, i, b.rows, j, this.squareScale);
  }

  /** The chord between placed points that a `square` stands for. */
  chordOf(square: number): number {
    return Math.sqrt(square) * (this.scale / 2 / this.squareScale);
  }

  /** A sum of `square`s, times `factor`, in the geometry's units. `name` is for the error if it overflows. */
  report(name: string, sum: number, factor = 1): number {
    const unit = this.chordScale / 2 / this.squareScale;
    const value = sum * unit * factor * unit;
    if (!Number.isFinite(value)) throw invalid(`the ${name} overflows float64; rescale the points`);
    return value;
  }

  /** The error that a placed point of this norm brings to its chords. */
  slackAt(norm: number): number {
    return norm * this.normWeight * (2.01 * UNIT + this.fine) + this.floor;
  }

  /** The least that the true chord can be, given a kernel's. */
  lower(chord: number, slack: number): number {
    return chord * (1 - this.relative) - slack;
  }

  /** The most that the true chord can be, given a kernel's. */
  upper(chord: number, slack: number): number {
    return chord < this.horizon ? chord * (1 + this.relative) + slack : Infinity;
  }

  /** If a kernel's squared chord exceeds the result, the true chord surely exceeds `chord`. */
  squareLimit(chord: number, slack: number): number {
    const root = (chord + slack) / (1 - this.relative);
    return root * root;
  }

  /** Writes a row's float64 position under this quantizer to `out`, and returns its norm. */
  place({ values, placed }: Matrix, row: number, out: Float64Array): number {
    const { center, scale, dimensions: d } = this;
    if (placed) for (let c = 0, at = row * d; c < d; c++) out[c] = values[at + c];
    else {
      // Halves, because the difference of two finite numbers may overflow.
      for (let c = 0, at = row * d; c < d; c++) out[c] = (values[at + c] * 0.5 - center[c]) * scale;
      this.geometry.transform?.apply(out);
    }
    let squares = 0;
    for (let c = 0; c < d; c++) squares += out[c] * out[c];
    return Math.sqrt(squares);
  }

  /** Where the unit sphere lies under this quantizer, if the vectors are on it. */
  globe(): { origin: Float64Array; radius: number } | undefined {
    if (!this.geometry.spherical) return undefined;
    return { origin: this.center.map((half) => -half * this.scale), radius: this.scale / 2 };
  }

  /** The float64 positions of `rows`, row-major. */
  async placeAll(vectors: Matrix, rows: Int32Array, progress: Progress): Promise<Matrix<Float64Array>> {
    const width = this.dimensions;
    const values = new Float64Array(rows.length * width);
    const point = new Float64Array(width);
    await progress.each(rows.length, this.rowCost, (first, end) => {
      for (let p = first; p < end; p++) {
        this.place(vectors, rows[p], point);
        for (let c = 0; c < width; c++) values[p * width + c] = point[c];
      }
    });
    return { size: rows.length, width, values, placed: true };
  }

  /** The given rows, or all, as kernels read them. */
  async pack(vectors: Matrix, progress: Progress, rows?: Int32Array): Promise<Bounded> {
    const { dimensions } = this;
    const size = rows ? rows.length : vectors.size;
    const values = new Float32Array(padded(size) * dimensions);
    const slack = new Float64Array(size);
    const round = this.rounder(vectors, values, LANES);
    await progress.each(size, this.rowCost, (first, end) => {
      for (let p = first; p < end; p++)
        slack[p] = this.slackAt(round(rows ? rows[p] : p, offsetOf(p, dimensions)));
    });
    return {
      size,
      dimensions,
      values,
      fold: this.geometry.fold,
      slack,
      relative: this.relative,
      horizon: this.horizon ** 2,
    };
  }

  /**
   * All rows, for a backend to pack. Float32 values are passed unchanged if the backend can shift and scale them
   * without overflow, and without underflow beyond what `floor` allows.
   */
  async rowsOf(vectors: Matrix, progress: Progress): Promise<Rows> {
    const { center, dimensions, relative, floor } = this;
    const { size, values } = vectors;
    const common = { size, dimensions, relative, floor, perNorm: this.perNorm };
    const shift = Float32Array.from(center, (half) => 2 * half);
    const scale = this.scale / 2;
    const safe =
      Math.abs(Math.log2(scale)) < 60 &&
      shift.every((x, c) => x === 2 * center[c] && Math.abs(x) * scale < 2 ** 100);
    if (values instanceof Float32Array && !this.geometry.transform && safe)
      return { ...common, values, shift, scale };
    const placed = new Float32Array(values.length);
    const round = this.rounder(vectors, placed, 1);
    await progress.each(size, this.rowCost, (first, end) => {
      for (let row = first; row < end; row++) round(row, row * dimensions);
    });
    return { ...common, values: placed, shift: shift.fill(0), scale: 1 };
  }

  /** A function that writes a placed row to `out`, starting at `to` with stride `step`, and returns its norm. */
  private rounder(vectors: Matrix, out: Float32Array, step: number): (row: number, to: number) => number {
    const { dimensions } = this;
    const origin = new Float64Array(dimensions);
    if (this.geometry.transform && !vectors.placed) {
      const point = new Float64Array(dimensions);
      return (row, to) => {
        this.place(vectors, row, point);
        return packRow(point, 0, origin, 2, out, to, step);
      };
    }
    const [center, scale] = vectors.placed ? [origin, 2] : [this.center, this.scale];
    return (row, to) => packRow(vectors.values, row * dimensions, center, scale, out, to, step);
  }
}
