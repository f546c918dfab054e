// The assignment step of k-means and its family. A kernel labels the rows whose nearest centre is clear, and the host
// measures the rest in float64.

import type { Call } from '../../backend/call.ts';
import { type Assigner, UNCLEAR } from '../../backend/contract.ts';
import { assigner, assigners } from '../../backend/operations.ts';
import { addRow, type Summands, type Totals } from '../../base/exact-sums.ts';
import { PAIR } from '../../base/kernel-constants.ts';
import type { Progress } from '../../base/progress.ts';
import type { Space } from '../../space/space.ts';
import type { Quantizer } from '../filter/quantizer.ts';

/** The per-cluster totals from which centres are computed. */
export interface Summary extends Totals {
  /** Each cluster's first row with a nonzero weight. */
  firsts: Int32Array;
}

export interface Labelling extends Summary {
  labels: Int32Array;
}

/** One pass over the rows. */
export interface Pass extends Summary {
  /** Whether some label differs from the last pass's. */
  changed: boolean;
  /** Whether some row was exactly as near to two centres, so that their order mattered. */
  tied: boolean;
  labels?: Int32Array;
}

/** The most values in all the copies of the rows that `together` makes. */
const MAX_COPIED_VALUES = 2 ** 23;

/** Rows uploaded to a backend once, to be assigned to centres many times. */
export class NearestCenter {
  readonly space: Space;
  readonly quantizer: Quantizer;
  private readonly summands?: Summands;
  private readonly mostCenters: number;
  private readonly call: Call;
  /** Created at first use, which uploads the rows. */
  private assigner?: Omit<Assigner, 'squaredChords'>;
  private slacks?: Float64Array;

  /** Every centre must lie within a few times the quantizer's extent. With `summands`, clusters are summed too. */
  constructor(space: Space, quantizer: Quantizer, mostCenters: number, call: Call, summands?: Summands) {
    this.space = space;
    this.quantizer = quantizer;
    this.summands = summands;
    this.mostCenters = mostCenters;
    this.call = call;
  }

  /**
   * Up to `most` instances for concurrent runs, which the caller steps together and then releases. On a GPU they
   * share dispatches and read-backs, so each waits for the others. The CPU would gain nothing, so there the result is
   * `[this]`.
   */
  async together(most: number): Promise<NearestCenter[]> {
    const { space, quantizer, mostCenters, call, summands } = this;
    const count = Math.min(most, Math.floor(MAX_COPIED_VALUES / (summands?.values.length ?? Infinity)));
    if (call.backend.name === 'cpu' || !summands || count < 2) return [this];
    this.release();
    const rows = await quantizer.rowsOf(space.vectors, call);
    return assigners(call.backend, rows, mostCenters, summands, count).map((held) => {
      const run = new NearestCenter(space, quantizer, mostCenters, call, summands);
      run.assigner = held;
      return run;
    });
  }

  /** Each row's slack: the absolute part of the error bound on its `squaredChords`. */
  async slack(progress: Progress): Promise<Float64Array> {
    const { quantizer, space } = this;
    if (this.slacks) return this.slacks;
    const point = new Float64Array(quantizer.dimensions);
    const slacks = new Float64Array(space.size);
    await progress.each(space.size, quantizer.rowCost, (first, end) => {
      for (let row = first; row < end; row++)
        slacks[row] = quantizer.place(space.vectors, row, point) * quantizer.perNorm + quantizer.floor;
    });
    this.slacks = slacks;
    return slacks;
  }

  /** Σ mass·d² from each row to its centre, in the units of `Quantizer.square`. */
  async inertia(
    centers: Space,
    labels: Int32Array,
    masses: Float64Array | undefined,
    progress: Progress,
  ): Promise<number> {
    const { quantizer, space } = this;
    let total = 0;
    await progress.each(labels.length, quantizer.rowCost, (first, end) => {
      let sum = total;
      for (let row = first; row < end; row++) {
        const mass = masses ? masses[row] : 1;
        if (mass > 0) sum += mass * quantizer.square(space, row, centers, labels[row]);
      }
      total = sum;
    });
    return total;
  }

  /** Gives each row its nearest centre in float64, the lowest on a tie. */
  async step(centers: Space, withLabels: boolean, progress: Progress): Promise<Pass> {
    const { summands } = this;
    const held = await this.open(progress);
    const { closeCalls, changed, sums, counts, firsts, labels } = await held.assign(
      await this.quantizer.pack(centers.vectors, progress),
      withLabels,
      progress,
    );
    const pass: Pass = {
      changed,
      sums,
      counts: counts.subarray(0, centers.size),
      firsts,
      labels,
      tied: false,
    };
    const moved: number[] = [];
    for (let at = 0; at < closeCalls.length; at += 3) {
      const [row, from] = [closeCalls[at], closeCalls[at + 1]];
      const to = this.settle(row, closeCalls[at + 2], centers, pass);
      if (row < pass.firsts[to] && summands?.copies?.[row] !== 0) pass.firsts[to] = row;
      if (to !== from) {
        moved.push(row, to);
        if (pass.labels) pass.labels[row] = to;
        if (summands && from >= 0) addRow(summands, row, pass, from, -1);
        if (summands) addRow(summands, row, pass, to, 1);
      }
      if (at % 48 === 45 && progress.due) await progress.step();
    }
    this.relabel(moved);
    pass.changed ||= moved.length > 0;
    return pass;
  }

  assign(centers: Space, progress: Progress): Promise<Labelling> {
    return this.step(centers, true, progress) as Promise<Labelling>;
  }

  /** Changes labels on the backend. `moved` holds (row, new label) pairs. */
  relabel(moved: number[]): void {
    this.assigner?.relabel(Int32Array.from(moved));
  }

  /** The labels from the last `step`. */
  labels(): Promise<Int32Array> {
    return (this.assigner as Assigner).labels();
  }

  /** Float32 squared chords from each of `rows` to all rows, as a matrix `padded(size)` wide. */
  async squaredChords(rows: Int32Array, progress: Progress): Promise<Float32Array> {
    const held = await this.open(progress);
    return held.squaredChords(await this.quantizer.pack(this.space.vectors, progress, rows), progress);
  }

  release(): void {
    this.assigner?.release();
  }

  private async open(progress: Progress): Promise<Assigner> {
    const { space, quantizer, mostCenters, call, summands } = this;
    this.assigner ??= assigner(
      call.backend,
      await quantizer.rowsOf(space.vectors, progress),
      mostCenters,
      summands,
    );
    return this.assigner as Assigner;
  }

  /**
   * The nearest centre in float64. The kernel's `verdict` encodes two candidates, or is `UNCLEAR` if any centre may
   * be nearest. Records a tie in `pass`.
   */
  private settle(row: number, verdict: number, centers: Space, pass: Pass): number {
    let [first, last, step] = [0, centers.size - 1, 1];
    if (verdict !== UNCLEAR) {
      const [a, b] = [Math.floor((-2 - verdict) / PAIR), (-2 - verdict) % PAIR];
      [first, last, step] = [Math.min(a, b), Math.max(a, b), Math.abs(a - b)];
    }
    let least = Infinity;
    let nearest = first;
    for (let center = first; center <= last; center += step) {
      const square = this.quantizer.square(this.space, row, centers, center);
      pass.tied ||= square === least;
      if (square < least) {
        least = square;
        nearest = center;
      }
    }
    return nearest;
  }
}
