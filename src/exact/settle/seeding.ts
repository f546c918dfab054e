// Arthur and Vassilvitskii's k-means++, in its greedy form: starting centres are drawn far from each other.

import { padded } from '../../backend/contract.ts';
import type { Progress } from '../../base/progress.ts';
import type { NearestCenter } from './nearest-center.ts';

/** The first index whose running total passes `share` of the whole. */
function draw(running: Float64Array, share: number): number {
  const goal = share * running[running.length - 1];
  let low = 0;
  let high = running.length - 1;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (running[middle] > goal) high = middle;
    else low = middle + 1;
  }
  return low;
}

/** Lists the rows that are within their limits and returns their count. It is branch-free for speed. */
function listWithin(rough: Float32Array, limits: Float64Array, out: Int32Array): number {
  let count = 0;
  for (let i = 0; i < limits.length; i++) {
    out[count] = i;
    count += +(rough[i] <= limits[i]);
  }
  return count;
}

/** Estimates how much a new centre lowers Σ mass·D², from the kernel's squared chords to it. */
function roughGain(masses: Float64Array, placed: Float64Array, rough: Float32Array): number {
  let twice = 0;
  for (let i = 0; i < placed.length; i++) {
    const fall = placed[i] - rough[i];
    twice += masses[i] * (fall + Math.abs(fall));
  }
  return twice / 2;
}

/** Each row's float64 squared chord to its nearest chosen centre. Kernels rule out the rows that need no update. */
class Coverage {
  /** The running total of mass·D², from which rows are drawn. */
  readonly running: Float64Array;
  private readonly nearest: NearestCenter;
  private readonly masses: Float64Array;
  private readonly squares: Float64Array;
  /** `squares` in the kernels' units. */
  private readonly placed: Float64Array;
  /** Per row: the kernel's square above which a new centre is surely no nearer. */
  private readonly limits: Float64Array;
  private readonly near: Int32Array;
  /** A bound on the error of a `roughGain`. */
  private error = 0;

  constructor(nearest: NearestCenter, masses: Float64Array) {
    const { size } = nearest.space;
    this.nearest = nearest;
    this.masses = masses;
    this.squares = new Float64Array(size).fill(Infinity);
    this.placed = new Float64Array(size);
    this.limits = new Float64Array(size).fill(Infinity);
    this.near = new Int32Array(size);
    this.running = new Float64Array(size);
    for (let i = 0, total = 0; i < size; i++) this.running[i] = total += masses[i];
  }

  /** Makes `row` a centre, given the kernel's squares from it. */
  async take(row: number, rough: Float32Array, progress: Progress): Promise<void> {
    const { squares, limits, placed, nearest } = this;
    const { quantizer, space } = nearest;
    const slack = await nearest.slack(progress);
    const near = this.near.subarray(0, listWithin(rough, limits, this.near));
    await progress.each(near.length, quantizer.rowCost, (first, end) => {
      for (let at = first; at < end; at++) {
        const i = near[at];
        squares[i] = Math.min(squares[i], quantizer.square(space, i, space, row));
        const chord = quantizer.chordOf(squares[i]);
        placed[i] = chord * chord;
        limits[i] = quantizer.squareLimit(chord, slack[i]);
      }
    });
    this.addUp();
  }

  /** Updates `running` and `error`. A kernel's square under its limit is off by at most 3·(limit - placed). */
  private addUp(): void {
    const { squares, limits, masses, running, placed } = this;
    let margins = 0;
    for (let i = 0, total = 0; i < running.length; i++) {
      running[i] = total += masses[i] * squares[i];
      margins += masses[i] * (limits[i] - placed[i]);
    }
    this.error = 3 * margins;
  }

  async gain(row: number, rough: Float32Array, progress: Progress): Promise<number> {
    const { squares, limits, masses } = this;
    const { quantizer, space } = this.nearest;
    let gain = 0;
    await progress.each(squares.length, quantizer.rowCost, (first, end) => {
      for (let i = first; i < end; i++) {
        if (rough[i] <= limits[i])
          gain += masses[i] * Math.max(0, squares[i] - quantizer.square(space, i, space, row));
      }
    });
    return gain;
  }

  /** The trial of greatest gain, the first on a tie. */
  async best(trials: Int32Array, rough: Float32Array[], progress: Progress): Promise<number> {
    const guesses = rough.map((squares) => roughGain(this.masses, this.placed, squares));
    const sure = Math.max(...guesses) - 2 * this.error;
    const open = [...trials.keys()].filter((t) => !(guesses[t] < sure));
    if (open.length === 1) return open[0];
    const gains: number[] = [];
    for (const t of open) gains.push(await this.gain(trials[t], rough[t], progress));
    return open[gains.indexOf(Math.max(...gains))];
  }
}

/** How many candidate rows are drawn for each centre after the first. */
export function trialsFor(k: number): number {
  return 2 + Math.floor(Math.log(k));
}

/**
 * Greedy k-means++. The first centre is drawn by mass. For each next one, 2 + ⌊ln k⌋ rows are drawn by
 * mass·D², where D is the chord to the nearest centre so far, and the one that lowers Σ mass·D² most is kept.
 * Gives the chosen rows: fewer than `k` when there are fewer distinct rows with mass.
 */
export async function seedCenters(
  nearest: NearestCenter,
  k: number,
  masses: Float64Array | undefined,
  random: () => number,
  progress: Progress,
): Promise<Int32Array> {
  const { size } = nearest.space;
  const coverage = new Coverage(nearest, masses ?? new Float64Array(size).fill(1));
  const chosen: number[] = [];
  while (chosen.length < k && coverage.running[size - 1] > 0) {
    const length = chosen.length === 0 ? 1 : trialsFor(k);
    const trials = new Int32Array(length).map(() => draw(coverage.running, random()));
    const all = await nearest.squaredChords(trials, progress);
    const rough: Float32Array[] = [];
    for (let t = 0; t < length; t++) rough.push(all.subarray(t * padded(size), t * padded(size) + size));
    const best = length === 1 ? 0 : await coverage.best(trials, rough, progress);
    await coverage.take(trials[best], rough[best], progress);
    chosen.push(trials[best]);
    await progress.step(chosen.length / k);
  }
  return Int32Array.from(chosen);
}

/**
 * The start of a method that moves one row at a time: each row's nearest of the greedy k-means++ centres,
 * numbered as they were drawn. There are fewer than `k` groups when there are fewer distinct rows with mass.
 */
export async function seedPartition(
  nearest: NearestCenter,
  k: number,
  masses: Float64Array | undefined,
  random: () => number,
  progress: Progress,
): Promise<Int32Array> {
  const { seeding, assigning } = progress.stages({ seeding: 4, assigning: 1 });
  const rows = await seedCenters(nearest, k, masses, random, seeding);
  return (await nearest.assign(nearest.space.pick(rows), assigning)).labels;
}
