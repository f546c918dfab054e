import type { Quantizer } from '../../exact/filter/quantizer.ts';
import type { Space } from '../../space/space.ts';
import type { Means } from '../kmeans/means.ts';

/** The axis along which a cluster is widest, and its standard deviation there: as a coordinate, and as a length. */
export interface Widest {
  axis: number;
  deviation: number;
  length: number;
}

/** How the rows of each cluster lie about its centre. Lengths are in the metric's units. */
export class Shapes {
  readonly masses: Float64Array;
  private readonly total: number;
  private readonly quantizer: Quantizer;
  private readonly centers: Space;
  /** Sums by cluster of w·d, and by cluster and axis of w·(x - c)², scaled as `Quantizer.square` does. */
  private readonly chords: Float64Array;
  private readonly axisSquares: Float64Array;
  private readonly scatter: number;
  private readonly farthest: number;

  constructor(
    { means, quantizer }: { means: Means; quantizer: Quantizer },
    centers: Space,
    labels: Int32Array,
  ) {
    const { space } = means;
    const { values, width } = space.vectors;
    const middles = centers.vectors.values;
    const [shrink, grow] = [Math.min(1, quantizer.squareScale), Math.max(1, quantizer.squareScale)];
    const axisSquares = new Float64Array(middles.length);
    this.masses = new Float64Array(centers.size);
    this.chords = new Float64Array(centers.size);
    let scatter = 0;
    let farthest = 0;
    for (let row = 0; row < labels.length; row++) {
      const mass = means.masses ? means.masses[row] : 1;
      if (mass === 0) continue;
      const square = quantizer.square(space, row, centers, labels[row]);
      this.masses[labels[row]] += mass;
      this.chords[labels[row]] += mass * Math.sqrt(square);
      scatter += mass * square;
      farthest = Math.max(farthest, square);
      for (let c = 0, at = labels[row] * width; c < width; c++) {
        const gap = (values[row * width + c] * shrink - middles[at + c] * shrink) * grow;
        axisSquares[at + c] += mass * gap * gap;
      }
    }
    this.total = this.masses.reduce((sum, mass) => sum + mass);
    this.quantizer = quantizer;
    this.centers = centers;
    this.axisSquares = axisSquares;
    this.scatter = scatter;
    this.farthest = farthest;
  }

  /** The greatest length from a row to its centre. */
  get reach(): number {
    return this.lengthOf(this.farthest);
  }

  /** Twice the root mean square deviation along one axis. The halves of a normal cluster are about that close. */
  get mergeDistance(): number {
    return 2 * this.lengthOf(this.scatter / this.total / this.centers.vectors.width);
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
    // Equal means must not differ by their rounding.
    return Array.from(this.chords, (chords, group) => chords / this.masses[group] > mean * (1 + 2 ** -40));
  }

  widest(): Widest[] {
    const { width } = this.centers.vectors;
    const steps = Array.from({ length: width }, (_, axis) => {
      const ends = new Float64Array(2 * width);
      ends[axis] = 1;
      return this.centers.with(ends).length(0, 1);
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

  private lengthOf(square: number): number {
    return this.quantizer.unscale(this.quantizer.chordOf(square));
  }
}
