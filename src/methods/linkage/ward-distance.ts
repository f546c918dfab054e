// The distance between two clusters in Ward's linkage, in float64.

import { identity } from '../../base/arrays.ts';
import type { Progress } from '../../base/progress.ts';
import type { Quantizer } from '../../exact/filter/quantizer.ts';
import { inRange, squaredDistance, unitScale } from '../../space/euclidean.ts';
import type { Geometry } from '../../space/geometry.ts';
import type { Matrix } from '../../space/points.ts';
import type { Space } from '../../space/space.ts';
import type { Linkage } from './candidates.ts';
import type { Forest } from './forest.ts';

/**
 * Ward's distance, sqrt(2·wa·wb/(wa + wb))·|ca - cb|. A cluster is stored as its root's vector and the sum of offsets
 * from it. That keeps precision for a tight cluster far from the origin, and keeps ties exact on integer data.
 */
export class Ward implements Linkage {
  /** Each root's centroid, in the quantizer's coordinates. */
  readonly centroids: Matrix<Float64Array>;
  private readonly forest: Forest;
  private readonly quantizer: Quantizer;
  private readonly vectors: Matrix;
  private readonly transform: Geometry['transform'];
  private readonly shrink: number;
  private readonly offsets: Float64Array;
  private readonly gap: Float64Array;
  private readonly point: Float64Array;

  private constructor(
    { vectors, geometry }: Space,
    quantizer: Quantizer,
    forest: Forest,
    centroids: Matrix<Float64Array>,
  ) {
    this.forest = forest;
    this.quantizer = quantizer;
    this.vectors = vectors;
    this.transform = geometry.transform;
    this.shrink = quantizer.unscale(1) / (geometry.transform?.scale ?? 1) > 1e250 ? 2 ** -60 : 1;
    this.centroids = centroids;
    this.offsets = new Float64Array(vectors.values.length);
    this.gap = new Float64Array(vectors.width);
    this.point = new Float64Array(vectors.width);
  }

  static async of(space: Space, quantizer: Quantizer, forest: Forest, progress: Progress): Promise<Ward> {
    return new Ward(
      space,
      quantizer,
      forest,
      await quantizer.placeAll(space.vectors, identity(space.size), progress),
    );
  }

  /**
   * |wa·wb·(ca - cb)|², which is an integer for integer rows. It is NaN under a transform or for huge values, and may
   * overflow or underflow.
   */
  numerator(a: number, b: number): number {
    if (this.transform || this.shrink !== 1) return Number.NaN;
    const { offsets, vectors } = this;
    const { weights, counts } = this.forest;
    const { values, width } = vectors;
    const wa = weights[a];
    const wb = weights[b];
    const both = wa * wb;
    if (counts[a] + counts[b] === 2) return both * both * squaredDistance(vectors, a, vectors, b);
    let even = 0;
    let odd = 0;
    let p = a * width;
    let q = b * width;
    for (const last = p + width - 1; p < last; p += 2, q += 2) {
      const x = both * (values[p] - values[q]) + (wb * offsets[p] - wa * offsets[q]);
      const y = both * (values[p + 1] - values[q + 1]) + (wb * offsets[p + 1] - wa * offsets[q + 1]);
      even += x * x;
      odd += y * y;
    }
    if (width % 2 === 0) return even + odd;
    const x = both * (values[p] - values[q]) + (wb * offsets[p] - wa * offsets[q]);
    return even + odd + x * x;
  }

  between(a: number, b: number): number {
    const wa = this.forest.weights[a];
    const wb = this.forest.weights[b];
    const squares = this.numerator(a, b);
    return inRange(squares) ? Math.sqrt((2 * squares) / (wa * wb * (wa + wb))) : this.rescaled(a, wa, b, wb);
  }

  /** Lance and Williams' update is monotone in the third cluster's weight, so it is least at 1 or at infinity. */
  mergedBound(a: number, aBound: number, b: number, bBound: number, height: number): number {
    const unit = Math.max(aBound, bBound);
    if (unit === Infinity || unit === 0) return unit;
    const x = (aBound / unit) * (aBound / unit);
    const y = (bBound / unit) * (bBound / unit);
    const h = (height / unit) * (height / unit);
    const wa = this.forest.weights[a];
    const wb = this.forest.weights[b];
    return (
      unit * Math.sqrt(Math.max(0, Math.min(((wa + 1) * x + (wb + 1) * y - h) / (wa + wb + 1), x + y - h)))
    );
  }

  merging(a: number, b: number): void {
    const { offsets, gap, point, shrink, quantizer, transform } = this;
    const { values, width } = this.vectors;
    const wb = this.forest.weights[b];
    const weight = this.forest.weights[a] + wb;
    const scale = (transform?.scale ?? 1) / quantizer.unscale(1) / shrink;
    for (let c = 0, p = a * width, q = b * width; c < width; c++, p++, q++) {
      offsets[p] += offsets[q] + wb * (values[q] * shrink - values[p] * shrink);
      gap[c] = (offsets[p] / weight) * scale;
    }
    transform?.apply(gap);
    quantizer.place(this.vectors, a, point);
    for (let c = 0; c < width; c++) this.centroids.values[a * width + c] = point[c] + gap[c];
  }

  /** Merges root `b` into the lower root `a`, and gives the height. */
  merge(a: number, b: number): number {
    const height = this.between(a, b);
    this.merging(a, b);
    this.forest.merge(a, b, height, true);
    return height;
  }

  /** `between` under a transform, or in units that keep its squares in range. */
  private rescaled(a: number, wa: number, b: number, wb: number): number {
    const { offsets, gap, shrink, transform } = this;
    const { values, width } = this.vectors;
    for (let c = 0, p = a * width, q = b * width; c < width; c++, p++, q++) {
      gap[c] = wa * wb * (values[p] * shrink - values[q] * shrink) + (wb * offsets[p] - wa * offsets[q]);
    }
    transform?.apply(gap);
    const scale = unitScale(gap.reduce((largest, x) => Math.max(largest, Math.abs(x)), 0));
    const squares = gap.reduce((sum, x) => sum + (x * scale) ** 2, 0);
    return (Math.sqrt((2 * squares) / (wa * wb * (wa + wb))) / scale / shrink) * (transform?.scale ?? 1);
  }
}
