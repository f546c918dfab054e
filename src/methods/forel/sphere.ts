import type { SpherePlace } from '../../backend/contract.ts';
import type { Totals } from '../../base/exact-sums.ts';
import { gapBetween, type SphereQuantizer } from '../../exact/settle/sphere-quantizer.ts';
import type { Space } from '../../space/space.ts';
import type { Means } from '../kmeans/means.ts';

/** The host's float64 state of one FOREL sphere. */
export class Sphere {
  /** Its number, from 1. */
  readonly id: number;
  center: Space;
  /** The centre in the quantizer's coordinates. */
  placed: Float64Array;
  moves = 0;
  /** The number of rows inside, including those without mass. */
  size = 0;
  private readonly quantizer: SphereQuantizer;
  private readonly means: Means;
  private readonly seed: number;
  private readonly totals: Totals;
  private placedMean: Float64Array;
  private shift = -1;

  constructor(id: number, seed: number, quantizer: SphereQuantizer, means: Means) {
    this.id = id;
    this.seed = seed;
    this.quantizer = quantizer;
    this.means = means;
    this.totals = means.empty(1);
    this.center = means.space.pick([seed]);
    this.placed = this.placedMean = quantizer.place(this.center.vectors.values, seed);
  }

  get mass(): number {
    return this.means.mass(this.totals, 0);
  }

  /** Adds a row (`sign` 1) or removes it (-1). */
  add(row: number, sign: number): void {
    this.means.add(this.totals, row, 0, sign);
    this.size += sign;
  }

  /** Moves to the centroid of its rows; back to its seed if rounding has left it none. */
  move(): void {
    const { quantizer, means, seed, placed: before } = this;
    const mean = this.size === 0 ? undefined : means.mean(this.totals, 0);
    const underSurface = mean && means.space.geometry.spherical ? quantizer.place(mean, seed) : undefined;
    this.center = mean ? means.space.with(means.centerRow(mean, seed)) : means.space.pick([seed]);
    this.placed = quantizer.place(this.center.vectors.values, seed);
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
