import type { SpherePlace } from '../../backend.ts';
import { gapBetween, type SphereFrame } from '../../settle/sphere-frame.ts';
import type { Space } from '../../space/space.ts';
import type { Totals } from '../../structures/exact-sums.ts';
import type { Means } from './means.ts';

/** One FOREL sphere as the host knows it, in float64. */
export class Sphere {
  /** Its number, from 1. */
  readonly id: number;
  center: Space;
  /** The centre in the frame. */
  placed: Float64Array;
  moves = 0;
  /** Its rows, with or without mass. */
  size = 0;
  private readonly frame: SphereFrame;
  private readonly means: Means;
  private readonly seed: number;
  private readonly totals: Totals;
  private placedMean: Float64Array;
  private shift = -1;

  constructor(id: number, seed: number, frame: SphereFrame, means: Means) {
    this.id = id;
    this.seed = seed;
    this.frame = frame;
    this.means = means;
    this.totals = means.empty(1);
    this.center = means.space.pick([seed]);
    this.placed = this.placedMean = frame.place(this.center.vectors.values, seed);
  }

  get mass(): number {
    return this.means.mass(this.totals, 0);
  }

  /** Takes a row in (`sign` 1), or lets it go (-1). */
  add(row: number, sign: number): void {
    this.means.add(this.totals, row, 0, sign);
    this.size += sign;
  }

  /** Moves to the centroid of its rows; back to its seed if rounding has left it none. */
  move(): void {
    const { frame, means, seed, placed: before } = this;
    const mean = this.size === 0 ? undefined : means.mean(this.totals, 0);
    const underSurface = mean && means.space.geometry.spherical ? frame.place(mean, seed) : undefined;
    this.center = mean ? means.space.with(means.centerRow(mean, seed)) : means.space.pick([seed]);
    this.placed = frame.place(this.center.vectors.values, seed);
    this.placedMean = underSurface ?? this.placed;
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
