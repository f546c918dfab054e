import type { Progress } from '../../base/progress.ts';
import type { Quantizer } from '../../exact/filter/quantizer.ts';
import type { Space } from '../../space/space.ts';
import type { Means } from '../kmeans/means.ts';

/** The axis along which a cluster is widest, and its standard deviation there: as a coordinate, and as a length. */
export interface Widest {
  axis: number;
  deviation: number;
  length: number;
}

/** The spread of each cluster's rows about its centre. Lengths are in the metric's units. */
export class Shapes {
  readonly masses: Float64Array;
  private total = 0;
  private readonly quantizer: Quantizer;
  private readonly centers: Space;
  /** Sums by cluster of w·d, and by cluster and axis of w·(x - c)², scaled as `Quantizer.square` does. */
  private readonly chords: Float64Array;
  private readonly axisSquares: Float64Array;
  private scatter = 0;
  private farthest = 0;

  private constructor(quantizer: Quantizer, centers: Space) {
    this.quantizer = quantizer;
    this.centers = centers;
    this.masses = new Float64Array(centers.size);
    this.chords = new Float64Array(centers.size);
    this.axisSquares = new Float64Array(centers.vectors.values.length);
  }

  static async of(
    { means, quantizer }: { means: Means; quantizer: Quantizer },
    centers: Space,
    labels: Int32Array,
    progress: Progress,
  ): Promise<Shapes> {
    const shapes = new Shapes(quantizer, centers);
    await progress.each(labels.length, 2 * quantizer.rowCost, (first, end) => {
      for (let row = first; row < end; row++)
        shapes.add(means.space, row, labels[row], means.masses?.[row] ?? 1);
    });
    shapes.total = shapes.masses.reduce((sum, mass) => sum + mass);
    return shapes;
  }

  /** The greatest length from a row to its centre. */
  get reach(): number {
    return this.lengthOf(this.farthest);
  }

  /** Twice the root mean square deviation along one axis. The halves of a normal cluster are about that close. */
  get mergeDistance(): number {
    return 2 * this.lengthOf(this.scatter / this.total / this.centers.vectors.width);
  }

  /**
   * MacQueen's default merge distance. Running means drift with the order of the rows, so it is a quarter of
   * `mergeDistance`, unless two starting centres are already within `mergeDistance`.
   */
  get runningMergeDistance(): number {
    const { centers, mergeDistance } = this;
    for (let a = 0; a < centers.size; a++)
      for (let b = 0; b < a; b++) if (centers.length(a, b) < mergeDistance) return mergeDistance;
    return mergeDistance / 4;
  }

  /** Three times the weighted median of the clusters' widest deviations. */
  get splitDeviation(): number {
    const widths = this.widest().map(({ length }, group) => [length, this.masses[group]]);
    let below = 0;
    for (const [length, mass] of widths.sort((a, b) => a[0] - b[0])) {
      below += mass;
      if (below >= this.total / 2) return 3 * length;
    }
    return 0;
  }

  /** For each cluster, whether its rows' mean distance to its centre is above that of all rows. */
  loose(): boolean[] {
    const mean = this.chords.reduce((sum, chords) => sum + chords) / this.total;
    // The margin keeps rounding from making one of two equal means the greater.
    return Array.from(this.chords, (chords, group) => chords / this.masses[group] > mean * (1 + 2 ** -40));
  }

  widest(): Widest[] {
    const { width } = this.centers.vectors;
    const ends = this.centers.with(new Float64Array(2 * width));
    const steps = Array.from({ length: width }, (_, axis) => {
      if (!ends.geometry.transform) return 1;
      ends.rows.values.fill(0)[axis] = 1;
      return ends.length(0, 1);
    });
    return Array.from(this.masses, (mass, group) => {
      let best = { axis: 0, deviation: 0, length: 0 };
      for (const [axis, step] of steps.entries()) {
        const deviation =
          Math.sqrt(this.axisSquares[group * width + axis] / mass) / this.quantizer.squareScale;
        if (deviation * step > best.length) best = { axis, deviation, length: deviation * step };
      }
      return best;
    });
  }

  private add(space: Space, row: number, label: number, mass: number): void {
    if (mass === 0) return;
    const { quantizer, centers, axisSquares } = this;
    const { values, width } = space.vectors;
    const middles = centers.vectors.values;
    const shrink = Math.min(1, quantizer.squareScale);
    const grow = Math.max(1, quantizer.squareScale);
    const square = quantizer.square(space, row, centers, label);
    this.masses[label] += mass;
    this.chords[label] += mass * Math.sqrt(square);
    this.scatter += mass * square;
    this.farthest = Math.max(this.farthest, square);
    for (let c = 0, at = label * width; c < width; c++) {
      const gap = (values[row * width + c] * shrink - middles[at + c] * shrink) * grow;
      axisSquares[at + c] += mass * gap * gap;
    }
  }

  private lengthOf(square: number): number {
    return this.quantizer.unscale(this.quantizer.chordOf(square));
  }
}
