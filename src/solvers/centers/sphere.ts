import type { SpherePlace } from '../../backend.ts';
import type { Frame } from '../../filter/frame.ts';
import type { Space } from '../../space/space.ts';
import type { Means, Totals } from './means.ts';

export function gapBetween(a: ArrayLike<number>, b: ArrayLike<number>): number {
  let squares = 0;
  for (let c = 0; c < a.length; c++) squares += (a[c] - b[c]) ** 2;
  return Math.sqrt(squares);
}

/** One FOREL sphere as the host knows it, in float64. */
export class Sphere {
  /** Its number, from 1. */
  readonly id: number;
  center: Space;
  /** The centre in the frame, and its norm there. */
  placed: Float64Array;
  norm: number;
  moves = 0;
  private readonly frame: Frame;
  private readonly means: Means;
  private readonly seed: number;
  private readonly totals: Totals;
  private placedMean: Float64Array;
  private shift = -1;

  constructor(id: number, seed: number, frame: Frame, means: Means) {
    this.id = id;
    this.seed = seed;
    this.frame = frame;
    this.means = means;
    this.totals = means.empty(1);
    this.center = means.space.pick([seed]);
    this.placed = this.placedMean = new Float64Array(frame.dimensions);
    this.norm = frame.place(this.center.vectors, 0, this.placed);
  }

  get size(): number {
    return this.totals.counts[0];
  }

  get mass(): number {
    return this.means.mass(this.totals, 0);
  }

  /** Takes a row in (`sign` 1), or lets it go (-1). */
  add(row: number, sign: number): void {
    this.means.add(this.totals, row, 0, sign);
  }

  /** Moves to the centroid of its rows; back to its seed if rounding has left it none. */
  move(): void {
    const { frame, means, placed: before } = this;
    const width = frame.dimensions;
    this.placed = this.placedMean = new Float64Array(width);
    if (this.size === 0) this.center = means.space.pick([this.seed]);
    else {
      const mean = means.mean(this.totals, 0);
      if (means.space.geometry.spherical) {
        this.placedMean = new Float64Array(width);
        frame.place({ size: 1, width, values: mean }, 0, this.placedMean);
      }
      this.center = means.space.with(means.centerRow(mean, this.seed));
    }
    this.norm = frame.place(this.center.vectors, 0, this.placed);
    this.shift = gapBetween(before, this.placed);
    this.moves++;
  }

  place(cursor: number): SpherePlace {
    return {
      sphere: this.id,
      center: this.placed,
      shift: this.shift,
      mean: this.placedMean,
      mass: this.mass,
      cursor,
    };
  }
}
