import { where } from '../../base/arrays.ts';
import { atOnce, type Slices } from '../../base/progress.ts';
import type { Quantizer } from '../../exact/filter/quantizer.ts';
import type { Matrix } from '../../space/points.ts';
import type { Space } from '../../space/space.ts';

/**
 * Offsets are scaled down by this factor from the units of `Quantizer.square`, so that multiplying by a group's mass
 * cannot overflow.
 */
const HEADROOM = 2 ** 32;
/**
 * A group is summed again once its scatter or mass falls below this share of its peak, since cancellation has then
 * lost digits.
 */
const MIN_REMAINING_SHARE = 2 ** -10;

/** Sums over a group's rows with mass, of their offsets u from the row `anchor`. */
class Sums {
  anchor = 0;
  rows = 0;
  /** W = Σ w, S = Σ w·u and T = Σ w·|u|². */
  mass = 0;
  readonly offsets: Float64Array;
  squares = 0;
  /** W·T - |S|², which is Σ w·w'·d² over the group's pairs. */
  pairs = 0;
  peakMass = 0;
  peakSquares = 0;

  constructor(width: number) {
    this.offsets = new Float64Array(width);
  }
}

/**
 * A partition with running sums, for methods that move one row at a time. A move or a query costs one or two squared
 * chords. The sums are of offsets from a nearby row, which keeps precision far from the origin. Nothing is divided
 * until the end, so integers stay exact while mass²·d² is under 2⁵³. `report` converts squares to the metric's units.
 */
export class Groups {
  /** Each row's group, or -1 for none. Change it only through `move`. */
  readonly labels: Int32Array;
  private readonly space: Space;
  private readonly quantizer: Quantizer;
  private readonly masses?: Float64Array;
  private readonly sums: Sums[];
  /**
   * Coordinates are multiplied by `shrink` before subtracting and by `grow` after, so that neither step leaves
   * float64's range.
   */
  private readonly shrink: number;
  private readonly grow: number;
  /** Two rows: the vector being measured, and zeros. */
  private readonly scratch: Matrix;

  private constructor(
    space: Space,
    quantizer: Quantizer,
    labels: Int32Array,
    size: number,
    masses?: Float64Array,
  ) {
    const { width } = space.vectors;
    this.labels = labels;
    this.space = space;
    this.quantizer = quantizer;
    this.masses = masses;
    this.shrink = Math.min(1, quantizer.squareScale / HEADROOM);
    this.grow = Math.max(1, quantizer.squareScale / HEADROOM);
    this.scratch = { size: 2, width, values: new Float64Array(2 * width) };
    this.sums = Array.from({ length: size }, () => new Sums(width));
  }

  static *of(
    space: Space,
    quantizer: Quantizer,
    labels: Int32Array,
    size: number,
    masses?: Float64Array,
  ): Slices<Groups> {
    const groups = new Groups(space, quantizer, labels, size, masses);
    const members: number[][] = groups.sums.map(() => []);
    for (let row = 0; row < labels.length; row++)
      if (labels[row] >= 0 && groups.massOf(row) > 0) members[labels[row]].push(row);
    for (let group = 0; group < size; group++) yield* groups.rebuild(groups.sums[group], members[group]);
    return groups;
  }

  get size(): number {
    return this.sums.length;
  }

  /** The factor by which `gap` scales the caller's coordinates. */
  get scale(): number {
    return this.shrink * this.grow;
  }

  /** Appends an empty group. */
  addGroup(): void {
    this.sums.push(new Sums(this.scratch.width));
  }

  massOf(row: number): number {
    return this.masses ? this.masses[row] : 1;
  }

  /** A group's mass. It is exactly 0 if none of its rows has mass. */
  mass(group: number): number {
    return this.sums[group].mass;
  }

  /** The mass of a row's group without that row, which must have mass. It is exactly 0 when the row is alone. */
  massBeside(row: number): number {
    const { labels } = this;
    const { mass, rows } = this.sums[labels[row]];
    if (rows === 1) return 0;
    const rest = mass - this.massOf(row);
    if (rest > MIN_REMAINING_SHARE * mass) return rest;
    return labels.reduce(
      (sum, label, i) => (label === labels[row] && i !== row ? sum + this.massOf(i) : sum),
      0,
    );
  }

  /** Σ w·w'·d² over the group's unordered pairs: its mass times its scatter about the centroid. */
  pairSquares(group: number): number {
    return this.sums[group].pairs;
  }

  /** Σ w·d²(row, x) over a group that has mass: SSE + W·d²(row, centroid). */
  inertiaAbout(row: number, group: number): number {
    const sums = this.sums[group];
    return (sums.pairs + this.scaledSquare(row, sums)) / sums.mass;
  }

  /** d²(row, centroid) for a group that has mass. */
  squareToCentroid(row: number, group: number): number {
    const sums = this.sums[group];
    return this.scaledSquare(row, sums) / sums.mass / sums.mass;
  }

  /** Writes row - centroid to `out`, before any transform of the metric. */
  gap(row: number, group: number, out: Float64Array): void {
    const { anchor, mass, offsets } = this.sums[group];
    const { width } = this.scratch;
    for (let c = 0; c < width; c++)
      out[c] = this.offset(row * width + c, anchor * width + c) - offsets[c] / mass;
  }

  move(row: number, to: number): void {
    const from = this.labels[row];
    this.labels[row] = to;
    if (this.massOf(row) === 0) return;
    if (from >= 0) this.update(from, row, -1);
    if (to >= 0) this.update(to, row, 1);
  }

  /** A sum of squares, times `factor`, in the geometry's units. `name` is for the error if it overflows. */
  report(name: string, sum: number, factor = 1): number {
    return this.quantizer.report(name, sum, factor * HEADROOM * HEADROOM);
  }

  private update(group: number, row: number, sign: number): void {
    const sums = this.sums[group];
    if (sums.rows === 0) sums.anchor = row;
    this.add(sums, row, sign);
    this.measurePairs(sums);
    const sound =
      sums.mass > MIN_REMAINING_SHARE * sums.peakMass &&
      sums.pairs / sums.mass >= MIN_REMAINING_SHARE * sums.peakSquares;
    if (sound) return;
    const { labels } = this;
    const members = where(labels.length, (other) => labels[other] === group && this.massOf(other) > 0);
    atOnce(this.rebuild(sums, members));
  }

  /** Sums a group again, anchored on the member nearest the centroid, so that W·T - |S|² loses at most one bit. */
  private *rebuild(sums: Sums, members: number[] | Int32Array): Slices<void> {
    let anchor = members[0] ?? 0;
    for (const row of members) if (this.massOf(row) > this.massOf(anchor)) anchor = row;
    yield* this.sumFrom(sums, anchor, members);
    let least = Infinity;
    for (let i = 0; i < members.length; i++) {
      const square = this.scaledSquare(members[i], sums);
      if (square < least) [anchor, least] = [members[i], square];
      if (i % 64 === 63) yield;
    }
    yield* this.sumFrom(sums, anchor, members);
    this.measurePairs(sums);
  }

  private *sumFrom(sums: Sums, anchor: number, members: number[] | Int32Array): Slices<void> {
    sums.anchor = anchor;
    sums.rows = sums.mass = sums.squares = sums.peakMass = sums.peakSquares = 0;
    sums.offsets.fill(0);
    for (let i = 0; i < members.length; i++) {
      this.add(sums, members[i], 1);
      if (i % 64 === 63) yield;
    }
  }

  private add(sums: Sums, row: number, sign: number): void {
    const { values: offset, width } = this.scratch;
    const mass = sign * this.massOf(row);
    for (let c = 0; c < width; c++) {
      offset[c] = this.offset(row * width + c, sums.anchor * width + c);
      sums.offsets[c] += mass * offset[c];
    }
    sums.rows += sign;
    sums.mass += mass;
    sums.squares += mass * this.scratchSquare();
    sums.peakMass = Math.max(sums.peakMass, sums.mass);
    sums.peakSquares = Math.max(sums.peakSquares, sums.squares);
  }

  private measurePairs(sums: Sums): void {
    this.scratch.values.set(sums.offsets);
    sums.pairs = sums.mass * sums.squares - this.scratchSquare();
  }

  /** |W·u - S|², which is W²·d²(row, centroid). */
  private scaledSquare(row: number, { anchor, mass, offsets }: Sums): number {
    const { values: gap, width } = this.scratch;
    const { shrink, grow } = this;
    const { values } = this.space.vectors;
    let sum = 0;
    for (let c = 0, at = row * width, from = anchor * width; c < width; c++) {
      const part = mass * ((values[at + c] * shrink - values[from + c] * shrink) * grow) - offsets[c];
      gap[c] = part;
      sum += part * part;
    }
    return this.space.geometry.transform ? this.scratchSquare() : sum;
  }

  private offset(at: number, from: number): number {
    const { values } = this.space.vectors;
    return (values[at] * this.shrink - values[from] * this.shrink) * this.grow;
  }

  private scratchSquare(): number {
    const { scratch } = this;
    const { geometry } = this.space;
    if (geometry.transform) return geometry.square(scratch, 0, scratch, 1, 1);
    let sum = 0;
    for (let c = 0; c < scratch.width; c++) sum += scratch.values[c] * scratch.values[c];
    return sum;
  }
}
