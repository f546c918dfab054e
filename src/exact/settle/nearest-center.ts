// The assignment step of k-means and its family. A kernel labels the rows whose nearest centre is clear, and the host
// measures the rest in float64.

import type { Call } from '../../backend/call.ts';
import { type Assigner, UNCLEAR } from '../../backend/contract.ts';
import { assigner } from '../../backend/operations.ts';
import { addRow, type Summands, type Totals } from '../../base/exact-sums.ts';
import { PAIR } from '../../base/kernel-constants.ts';
import type { Progress } from '../../base/progress.ts';
import type { Space } from '../../space/space.ts';
import type { Quantizer } from '../filter/quantizer.ts';

/** What the centres of a labelling follow from. */
export interface Summary extends Totals {
  /** Each cluster's first row that has mass. */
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

/** A space held on a backend, to be assigned to centres again and again. */
export class NearestCenter {
  readonly space: Space;
  readonly quantizer: Quantizer;
  private readonly summands?: Summands;
  private readonly assigner: Assigner;
  private slacks?: Float64Array;

  /** Every centre must lie within a few times the quantizer's extent. With `summands`, clusters are summed too. */
  constructor(space: Space, quantizer: Quantizer, mostCenters: number, call: Call, summands?: Summands) {
    this.space = space;
    this.quantizer = quantizer;
    this.summands = summands;
    this.assigner = assigner(call.backend, quantizer.rowsOf(space.vectors), mostCenters, summands);
  }

  /** Each row's slack in `squaredChords`. */
  get slack(): Float64Array {
    const { quantizer, space } = this;
    const point = new Float64Array(quantizer.dimensions);
    this.slacks ??= new Float64Array(space.size).map(
      (_, row) => quantizer.place(space.vectors, row, point) * quantizer.perNorm + quantizer.floor,
    );
    return this.slacks;
  }

  /** Gives each row its nearest centre in float64, the lowest on a tie. */
  async step(centers: Space, withLabels: boolean, progress: Progress): Promise<Pass> {
    const { summands } = this;
    const { closeCalls, ...found } = await this.assigner.assign(
      this.quantizer.pack(centers.vectors),
      withLabels,
      progress,
    );
    const pass: Pass = { ...found, tied: false };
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
      if (at % 192 === 189 && progress.due) await progress.step();
    }
    this.relabel(moved);
    return {
      ...pass,
      counts: pass.counts.subarray(0, centers.size),
      changed: pass.changed || moved.length > 0,
    };
  }

  assign(centers: Space, progress: Progress): Promise<Labelling> {
    return this.step(centers, true, progress) as Promise<Labelling>;
  }

  /** Takes rows, each followed by its new label. */
  relabel(moved: number[]): void {
    this.assigner.relabel(Int32Array.from(moved));
  }

  labels(): Promise<Int32Array> {
    return this.assigner.labels();
  }

  /** Float32 squared chords under the quantizer: a row for each of these rows, `padded(size)` wide. */
  squaredChords(rows: Int32Array, progress: Progress): Promise<Float32Array> {
    return this.assigner.squaredChords(this.quantizer.pack(this.space.vectors, rows), progress);
  }

  release(): void {
    this.assigner.release();
  }

  /** The nearest of the centres that a verdict allows. A tie is noted in `pass`. */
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
