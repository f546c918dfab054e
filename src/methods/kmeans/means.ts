// Cluster means with no rounding in their sums, so that they are the same on every backend and in any order of rows.

import { equal } from '../../base/arrays.ts';
import {
  addRow,
  MOST_COPIES,
  placeValues,
  type Summands,
  summandsOf,
  type Totals,
} from '../../base/exact-sums.ts';
import type { Slices } from '../../base/progress.ts';
import type { Summary } from '../../exact/settle/nearest-center.ts';
import type { Floats } from '../../space/points.ts';
import type { Space } from '../../space/space.ts';

/** Dekker's constant for splitting a float64 into two halves. */
const SPLITTER = 2 ** 27 + 1;
/** Values over this biased exponent are scaled down first, so that their sums and splits stay finite. */
const MAX_EXPONENT = 1023 + 949;

/** The rounding error of `product` = a·b, exactly, by Dekker's splitting. */
function productError(a: number, b: number, product: number): number {
  const aHigh = SPLITTER * a - (SPLITTER * a - a);
  const bHigh = SPLITTER * b - (SPLITTER * b - b);
  const aLow = a - aHigh;
  const bLow = b - bHigh;
  return aHigh * bHigh - product + aHigh * bLow + aLow * bHigh + aLow * bLow;
}

/** The summands of weighted rows: for each coordinate, w·x as a rounded product and its error; then w. */
function weighted(values: Floats, width: number, masses: Float64Array): Summands {
  const summands = new Float64Array(masses.length * (2 * width + 1));
  for (let i = 0, at = 0; i < masses.length; i++) {
    for (let c = i * width; c < (i + 1) * width; c++) {
      const product = masses[i] * values[c];
      summands[at++] = product;
      summands[at++] = productError(masses[i], values[c], product);
    }
    summands[at++] = masses[i];
  }
  return summandsOf(
    summands,
    2 * width + 1,
    Int32Array.from(masses, (mass) => Number(mass > 0)),
  );
}

/**
 * The masses as counts of copies, which need no products. Undefined unless they are integers with a small enough
 * total.
 */
function asCopies(masses: Float64Array): Int32Array | undefined {
  let total = 0;
  for (let row = 0; row < masses.length; row++)
    total += Number.isInteger(masses[row]) ? masses[row] : Infinity;
  return total <= MOST_COPIES ? new Int32Array(masses) : undefined;
}

/** Centres from exact sums. Each is rounded once, so it depends only on which rows are in its group. */
export class Means {
  readonly space: Space;
  readonly masses?: Float64Array;
  readonly summands: Summands;
  private readonly shrink: number;
  /** Whether the summands come from `weighted`. */
  private readonly products: boolean;
  /** The value of each digit place in the sums. */
  private readonly worth: Float64Array;
  /** The latest result of `total` or `mass`, as high + low. */
  private high = 0;
  private low = 0;

  constructor(space: Space, masses?: Float64Array) {
    const { values, width, range } = space.vectors;
    this.space = space;
    this.masses = masses;
    const copies = masses && asCopies(masses);
    const plain = summandsOf(values, width, copies, range);
    this.shrink = plain.highest > MAX_EXPONENT ? 2 ** -74 : 1;
    this.products = Boolean(masses && !copies);
    const safe = this.shrink === 1 ? values : values.map((value) => value * this.shrink);
    if (masses && !copies) this.summands = weighted(safe, width, masses);
    else this.summands = safe === values ? plain : summandsOf(safe, width, copies);
    this.worth = placeValues(this.summands);
  }

  empty(groups: number): Totals {
    return {
      sums: new Float64Array(groups * this.summands.width * this.summands.places),
      counts: new Int32Array(groups),
    };
  }

  /** Adds a row to a group (`sign` 1), or takes it out (-1). */
  add(totals: Totals, row: number, group: number, sign = 1): void {
    addRow(this.summands, row, totals, group, sign);
  }

  *totalsOf(labels: Int32Array, groups: number): Slices<Summary> {
    const totals = this.empty(groups);
    for (let row = 0; row < labels.length; row++) {
      if (labels[row] >= 0) this.add(totals, row, labels[row]);
      if (row % 64 === 63) yield;
    }
    return { ...totals, firsts: this.firstsOf(labels, groups) };
  }

  /** Each group's first row that has mass. */
  firstsOf(labels: Int32Array, groups: number): Int32Array {
    const firsts = new Int32Array(groups);
    for (let row = labels.length - 1; row >= 0; row--) {
      if (labels[row] >= 0 && this.masses?.[row] !== 0) firsts[labels[row]] = row;
    }
    return firsts;
  }

  mass({ sums, counts }: Totals, group: number): number {
    if (this.products) this.total(sums, (group + 1) * this.summands.width - 1, 1);
    else {
      this.high = counts[group];
      this.low = 0;
    }
    return this.high;
  }

  /** The mean of a group's vectors. Its mass must not be 0. */
  mean(totals: Totals, group: number): Float64Array {
    const mass = this.mass(totals, group);
    const massLow = this.low;
    const parts = this.products ? 2 : 1;
    const mean = new Float64Array(this.space.vectors.width);
    const first = group * this.summands.width;
    for (let c = 0; c < mean.length; c++) {
      this.total(totals.sums, first + c * parts, parts);
      const quotient = this.high / mass;
      const product = quotient * mass;
      const rest =
        this.high - product - productError(quotient, mass, product) + this.low - quotient * massLow;
      mean[c] = (quotient + rest / mass) / this.shrink + 0;
    }
    return mean;
  }

  /**
   * Converts a `mean`, which it may overwrite, to a centre in the rows' coordinates. On a sphere two cases get the
   * row `member` instead: equal rows, which normalising would shift, and opposite rows, which have no mean direction.
   */
  centerRow(mean: Float64Array, member: number): Float64Array {
    const { geometry, vectors } = this.space;
    if (!geometry.spherical) return mean;
    const own = equal(mean, vectors.values.subarray(member * vectors.width, (member + 1) * vectors.width));
    return (!own && geometry.centerRow(mean)) || this.space.pick([member]).toArray();
  }

  /** The centres of `groups`, each of which has mass. */
  centers(totals: Summary, groups: ArrayLike<number>): Space {
    const { width } = this.space.rows;
    const values = new Float64Array(groups.length * width);
    for (let i = 0; i < groups.length; i++) {
      values.set(this.centerRow(this.mean(totals, groups[i]), totals.firsts[groups[i]]), i * width);
    }
    return this.space.with(values);
  }

  /** Sums the digits of `count` columns into `high` and `low`, greatest place first, by compensated summation. */
  private total(sums: Float64Array, column: number, count: number): void {
    const { worth } = this;
    let high = 0;
    let low = 0;
    for (let place = worth.length - 1; place >= 0; place--) {
      for (let c = column; c < column + count; c++) {
        const term = sums[c * worth.length + place] * worth[place];
        if (term === 0) continue;
        const sum = high + term;
        const kept = sum - high;
        low += high - (sum - kept) + (term - kept);
        high = sum;
      }
    }
    this.high = high + low;
    this.low = low - (this.high - high);
  }
}
