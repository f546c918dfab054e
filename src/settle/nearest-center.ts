import { type Assigner, PAIR, UNCLEAR } from '../backend.ts';
import type { Pace } from '../call/pace.ts';
import type { Frame } from '../filter/frame.ts';
import { assigner } from '../operations.ts';
import type { Run } from '../run.ts';
import type { Space } from '../space/space.ts';
import { addRow, type Terms, type Totals } from '../structures/exact-sums.ts';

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
  readonly frame: Frame;
  private readonly terms?: Terms;
  private readonly assigner: Assigner;
  private slacks?: Float64Array;

  /** Every centre must lie within a few times the frame's extent. With `terms`, clusters are summed too. */
  constructor(space: Space, frame: Frame, mostCenters: number, run: Run, terms?: Terms) {
    this.space = space;
    this.frame = frame;
    this.terms = terms;
    this.assigner = assigner(run.backend, frame.rowsOf(space.vectors), mostCenters, terms);
  }

  /** Each row's slack in `squaredChords`. */
  get slack(): Float64Array {
    const { frame, space } = this;
    const point = new Float64Array(frame.dimensions);
    this.slacks ??= new Float64Array(space.size).map(
      (_, row) => frame.place(space.vectors, row, point) * frame.perNorm + frame.floor,
    );
    return this.slacks;
  }

  /** Gives each row its nearest centre in float64, the lowest on a tie. */
  async step(centers: Space, withLabels: boolean, pace: Pace): Promise<Pass> {
    const { terms } = this;
    const { closeCalls, ...found } = await this.assigner.assign(
      this.frame.pack(centers.vectors),
      withLabels,
      pace,
    );
    const pass: Pass = { ...found, tied: false };
    const moved: number[] = [];
    for (let at = 0; at < closeCalls.length; at += 3) {
      const [row, from] = [closeCalls[at], closeCalls[at + 1]];
      const to = this.settle(row, closeCalls[at + 2], centers, pass);
      if (row < pass.firsts[to] && terms?.copies?.[row] !== 0) pass.firsts[to] = row;
      if (to !== from) {
        moved.push(row, to);
        if (pass.labels) pass.labels[row] = to;
        if (terms && from >= 0) addRow(terms, row, pass, from, -1);
        if (terms) addRow(terms, row, pass, to, 1);
      }
      if (at % 192 === 189 && pace.due) await pace.step();
    }
    this.relabel(moved);
    return {
      ...pass,
      counts: pass.counts.subarray(0, centers.size),
      changed: pass.changed || moved.length > 0,
    };
  }

  assign(centers: Space, pace: Pace): Promise<Labelling> {
    return this.step(centers, true, pace) as Promise<Labelling>;
  }

  /** Takes rows, each followed by its new label. */
  relabel(moved: number[]): void {
    this.assigner.relabel(Int32Array.from(moved));
  }

  labels(): Promise<Int32Array> {
    return this.assigner.labels();
  }

  /** Float32 squared chords in the frame: a row for each of these rows, `padded(size)` wide. */
  squaredChords(rows: Int32Array): Promise<Float32Array> {
    return this.assigner.squaredChords(this.frame.pack(this.space.vectors, rows));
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
      const square = this.frame.square(this.space, row, centers, center);
      pass.tied ||= square === least;
      if (square < least) {
        least = square;
        nearest = center;
      }
    }
    return nearest;
  }
}
