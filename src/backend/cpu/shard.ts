// One core's share of an `Assigner`'s points, with their labels, bounds and sums.

import program from '../../../assembly/programs/assign.ts?wasm';
import { concat, pick } from '../../base/arrays.ts';
import type { Summands } from '../../base/exact-sums.ts';
import { ASSIGN_BATCH } from '../../base/kernel-constants.ts';
import type { Progress } from '../../base/progress.ts';
import { type Assignment, type Packed, padded, type Rows } from '../contract.ts';
import { inVectors, putCopies } from './coarse.ts';
import type { Code, Core } from './core.ts';
import { squaredChordsTo } from './squared-chords.ts';

/** The most points assigned between two waits. It bounds the size of the logs of moves and close calls. */
const MOST_POINTS = 2 ** 16;
/** The squared distances that one batch of points stores: few enough to stay in the cache. */
const BATCH_SQUARES = 2 ** 15;
/** Values that are copied or summed between two waits. */
const VALUES_PER_WAIT = 2 ** 19;

type Routine =
  | 'assign'
  | 'coarsen'
  | 'coarsenRows'
  | 'drain'
  | 'packRows'
  | 'relabel'
  | 'setCenters'
  | 'setLabels'
  | 'setPoints'
  | 'setRows'
  | 'setSums'
  | 'sumsToFloats'
  | 'takePairs'
  | 'toRows';

/** What all shards have in common. */
export interface Plan {
  rows: Rows;
  summands?: Summands;
  mostCenters: number;
  /** As in assembly/assign.ts. `bounds` is the number of groups of centres, rounded up to whole vectors. */
  groupShift: number;
  bounds: number;
  scale: number;
}

export type Gathered = Omit<Assignment, 'closeCalls'> & { closeCalls: Int32Array[] };

/** The `columnsAt` array of `setRows` in assembly/rows.ts: shifts, scales, and room for one row. */
function columnsOf({ dimensions, shift, scale }: Rows): Float32Array {
  const width = inVectors(dimensions);
  const columns = new Float32Array(3 * width).fill(scale, width, width + dimensions);
  columns.set(shift);
  return columns;
}

function layOut(core: Core, { rows, summands, mostCenters, bounds }: Plan, first: number, size: number) {
  const digits = summands ? mostCenters * summands.width * summands.places : 0;
  return {
    columns: core.put(columnsOf(rows)),
    labels: core.put(new Int32Array(size).fill(-1)),
    copies: summands?.copies ? core.put(summands.copies.subarray(first, first + size)) : 0,
    coarse: core.allocate(size * (4 + 2 * inVectors(rows.dimensions))),
    norms: core.allocate(4 * size),
    uppers: core.allocate(4 * size),
    lowers: core.allocate(4 * size * bounds),
    firsts: core.allocate(4 * mostCenters),
    counts: core.allocate(4 * mostCenters),
    moves: core.allocate(4 + 8 * Math.min(size, MOST_POINTS)),
    closeCalls: core.allocate(4 + 12 * Math.min(size, MOST_POINTS)),
    sums: core.allocate(8 * digits),
    /** The count of pairs compared, then the sums, all as float64. */
    floats: core.allocate(8 + 8 * digits),
    values: 0,
    packed: 0,
  };
}

export class Shard {
  private readonly core: Core;
  private readonly code: Code<Routine>;
  private readonly plan: Plan;
  private readonly first: number;
  private readonly size: number;
  /**
   * Whether the core already holds the summands, because they are the points themselves. Otherwise a point's summands
   * are uploaded when its label changes, since a whole copy would double the call's memory.
   */
  private readonly held: boolean;
  private readonly at: ReturnType<typeof layOut>;

  private constructor(core: Core, code: Code<Routine>, plan: Plan, first: number, size: number) {
    this.core = core;
    this.code = code;
    this.plan = plan;
    this.first = first;
    this.size = size;
    this.held = !plan.summands || plan.summands.values === plan.rows.values;
    this.at = layOut(core, plan, first, size);
  }

  static async of(core: Core, plan: Plan, first: number, size: number, progress: Progress): Promise<Shard> {
    const { values, dimensions } = plan.rows;
    const code = await core.load<Routine>(program);
    const shard = new Shard(core, code, plan, first, size);
    const { at } = shard;
    at.values = await core.upload(values.subarray(first * dimensions, (first + size) * dimensions), progress);
    await shard.eachRange(progress, (from, end) =>
      code.coarsenRows(from, end, plan.scale, at.norms, at.coarse),
    );
    return shard;
  }

  /** This shard's columns of `Assigner.squaredChords`. */
  async squaredChords(centers: Packed, progress: Progress): Promise<Float32Array> {
    const { core, at, size } = this;
    if (!at.packed) {
      at.packed = core.allocate(4 * padded(size) * centers.dimensions);
      await this.eachRange(progress, (from, end) => this.code.packRows(from, end, at.packed));
    }
    return squaredChordsTo(core, centers, at.packed, size, progress);
  }

  /** Assigns this shard's points, and adds the results to `found`. */
  async assign(centers: Packed, moves: Float32Array, found: Gathered, progress: Progress): Promise<void> {
    const { core, code, at, size, plan, held } = this;
    const [centersAt, movesAt] = [core.put(centers.values), core.put(moves)];
    const slots = Math.min(ASSIGN_BATCH, 2 * Math.ceil(BATCH_SQUARES / centers.size / 2));
    const squares = core.allocate(4 * slots * padded(centers.size));
    const copies = putCopies(core, code, centersAt, centers, plan.scale);
    core.write(at.firsts, new Int32Array(plan.mostCenters).fill(plan.rows.size));
    const step = Math.min(
      MOST_POINTS,
      Math.ceil(core.slice / (Math.max(centers.size, 64) * centers.dimensions)),
    );
    for (let from = 0; from < size; from += step) {
      this.select();
      code.setCenters(...copies, centers.size, squares, slots);
      code.assign(from, Math.min(size, from + step), movesAt, movesAt + 4 * plan.mostCenters);
      if (held) code.relabel(at.moves, at.values, 0, 0);
      const [moved, close] = await Promise.all([
        core.view(Int32Array, at.moves + 4, code.drain(at.moves)),
        core.view(Int32Array, at.closeCalls + 4, code.drain(at.closeCalls)),
        // Read the totals with the last batch, to save a message.
        held && from + step >= size && this.addTo(found),
      ]);
      found.closeCalls.push(close.map((value, i) => (i % 3 === 0 ? value + this.first : value)));
      found.changed ||= moved.length > 0;
      if (!held) await this.move(moved.slice(), false, progress);
      await progress.step(from / size);
    }
    core.free(centersAt, movesAt, squares, ...copies);
    if (!held) await this.addTo(found);
  }

  /** Applies those (point, label) pairs whose points are in this shard. */
  relabel(pairs: Int32Array, progress: Progress): Promise<void> {
    const own: number[] = [];
    for (let at = 0; at < pairs.length; at += 2) {
      const point = pairs[at] - this.first;
      if (point >= 0 && point < this.size) own.push(point, pairs[at + 1]);
    }
    return this.move(Int32Array.from(own), true, progress);
  }

  async readLabels(out: Int32Array): Promise<void> {
    out.set(await this.core.view(Int32Array, this.at.labels, 4 * this.size), this.first);
  }

  release(): void {
    this.core.free(...Object.values(this.at));
  }

  private async addTo({ sums, counts, firsts, labels }: Gathered): Promise<void> {
    const { core, code, at } = this;
    this.select();
    code.takePairs(at.floats);
    code.sumsToFloats(sums.length, at.floats + 8);
    const [floats, ownCounts, ownFirsts] = await Promise.all([
      core.view(Float64Array, at.floats, 8 + sums.byteLength),
      core.view(Int32Array, at.counts, counts.byteLength),
      core.view(Int32Array, at.firsts, firsts.byteLength),
      labels && this.readLabels(labels),
    ]);
    core.work.pairs += floats[0];
    addAll(sums, floats.subarray(1));
    for (let center = 0; center < counts.length; center++) {
      counts[center] += ownCounts[center];
      firsts[center] = Math.min(firsts[center], this.first + ownFirsts[center]);
    }
  }

  private async move(pairs: Int32Array, dropBounds: boolean, progress: Progress): Promise<void> {
    const { core, plan, first, held } = this;
    const { values, width } = plan.summands ?? { values: plan.rows.values, width: 0 };
    const step = Math.ceil(VALUES_PER_WAIT / (width + 1));
    for (let from = 0; 2 * from < pairs.length; from += step) {
      if (from > 0) await Promise.all([core.read(0, 0), progress.step()]);
      const some = pairs.subarray(2 * from, 2 * (from + step));
      const points = new Int32Array(held ? 0 : some.length / 2).map((_, move) => first + some[2 * move]);
      const [log, rows] = [concat([Int32Array.of(some.byteLength), some]), pick(values, points, width)].map(
        (array) => core.put(array),
      );
      this.select();
      this.code.relabel(log, held ? this.at.values : rows, Number(!held), Number(dropBounds));
      core.free(log, rows);
    }
  }

  private async eachRange(progress: Progress, body: (from: number, end: number) => void): Promise<void> {
    const step = Math.ceil(VALUES_PER_WAIT / this.plan.rows.dimensions);
    for (let from = 0; from < this.size; from += step) {
      this.select();
      body(from, Math.min(this.size, from + step));
      if (progress.due) await progress.step();
    }
  }

  /** Points the program's globals at this shard's arrays. A core may hold several shards. */
  private select(): void {
    const { code, at } = this;
    const { rows, summands, scale, bounds, groupShift } = this.plan;
    code.setRows(at.values, rows.dimensions, at.columns);
    const bound = [rows.relative, rows.perNorm, rows.floor];
    code.setPoints(at.coarse, scale, at.norms, at.uppers, at.lowers, 4 * bounds, groupShift, ...bound);
    code.setLabels(at.labels, at.copies, at.firsts, at.counts, at.moves, at.closeCalls);
    const { width = 0, lowest = 0, places = 0, values } = summands ?? {};
    code.setSums(width, Number(values instanceof Float32Array), lowest, places, at.sums);
  }
}

function addAll(sums: Float64Array, terms: Float64Array): void {
  for (let at = 0; at < sums.length; at++) sums[at] += terms[at];
}
