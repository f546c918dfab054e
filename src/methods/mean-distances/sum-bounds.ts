import type { Workspace } from '../../backend/cpu/workspace.ts';
import { where } from '../../base/arrays.ts';
import { membersOf } from '../../base/labels.ts';
import type { Progress } from '../../base/progress.ts';
import type { LengthSums } from '../../exact/pairs/length-sums.ts';

/** The most entries in the table of rows by clusters: 268 MB. */
export const ENTRIES = 2 ** 25;
/** Factors that round a lower bound down and an upper bound up after each update. */
const [DOWN, UP] = [1 - 2 * Number.EPSILON, 1 + 2 * Number.EPSILON];

/**
 * Bounds on each row's summed length to each cluster, kept up as rows move: an upper bound for its own cluster, and
 * lower bounds for the others. If a table of all rows by all clusters is too large, it holds the rows settled last,
 * and the rest keep only their `floor`.
 */
export class SumBounds {
  /** By row: an upper bound on the sum to its own cluster. */
  readonly own: Float64Array;
  /** By row: a lower bound on its mean length to any other cluster. */
  readonly floor: Float64Array;
  /** By row: its place in the table, or -1. */
  readonly slots: Int32Array;
  /** By row: an upper bound on its gap. It is valid only for the rows that `hopeful` last listed. */
  readonly hopes: Float64Array;
  private readonly labels: Int32Array;
  private readonly sizes: Int32Array;
  private readonly sums: LengthSums;
  private readonly code: Workspace['code'];
  private readonly capacity: number;
  /** The lower bound for a cluster and a slot is `table[cluster * stride + slot]`. */
  private readonly stride: number;
  private readonly table: Float64Array;
  private readonly holders: Int32Array;
  private readonly shares: Float64Array;
  private readonly listed: Int32Array;
  private evictions = 0;

  /**
   * `labels` and `sizes` are shared with `Misplaced`, which updates them. `labels` must be in the workspace's memory.
   */
  constructor(
    labels: Int32Array,
    sizes: Int32Array,
    sums: LengthSums,
    workspace: Workspace,
    entries: number,
  ) {
    const rows = labels.length;
    this.labels = labels;
    this.sizes = sizes;
    this.sums = sums;
    this.capacity = Math.max(1, Math.min(rows, Math.floor(entries / sizes.length)));
    this.code = workspace.code;
    this.stride = this.capacity + (this.capacity % 2);
    this.table = workspace.array(Float64Array, this.stride * sizes.length);
    this.own = workspace.array(Float64Array, rows);
    this.floor = workspace.array(Float64Array, rows).fill(Infinity);
    this.hopes = workspace.array(Float64Array, rows);
    this.shares = workspace.array(Float64Array, sizes.length);
    this.listed = workspace.array(Int32Array, rows);
    this.slots = labels.map((_, row) => (row < this.capacity ? row : -1));
    this.holders = this.slots.slice(0, this.capacity);
  }

  /** Sums over all pairs, and gives the estimated total of the lengths within clusters. */
  async start(progress: Progress): Promise<number> {
    const { labels, sizes, capacity, own, table } = this;
    const { error } = this.sums;
    let total = 0;
    await this.sums.forEach(membersOf(labels, sizes.length), progress, (group, to) => {
      for (let row = 0; row < capacity; row++) table[group * this.stride + row] = to[row] * (1 - error);
      for (let row = 0; row < to.length; row++) {
        if (labels[row] === group) {
          own[row] = to[row] * (1 + 2 * error);
          total += to[row];
        } else this.lowerFloor(row, group, to[row] * (1 - error));
      }
    });
    return total / 2;
  }

  /** A lower bound on the sum from the row in `slot` to a cluster that is not its own. */
  least(slot: number, group: number): number {
    return this.table[group * this.stride + slot];
  }

  /**
   * Lists the rows whose *hope*, an upper bound on their gap, is above `least`. `error` is the relative error to
   * allow in a sum.
   */
  hopeful(least: number, error: number): Int32Array {
    const { own, floor, labels, shares, hopes, listed, code } = this;
    // The only row of a cluster never moves.
    for (const [group, size] of this.sizes.entries()) shares[group] = size > 1 ? (1 + error) / (size - 1) : 0;
    if (code) {
      const count = code.listHopeful(
        own.byteOffset,
        floor.byteOffset,
        labels.byteOffset,
        labels.length,
        shares.byteOffset,
        hopes.byteOffset,
        least,
        listed.byteOffset,
      );
      return listed.subarray(0, count);
    }
    return where(labels.length, (row) => {
      hopes[row] = own[row] * shares[labels[row]] - floor[row];
      return hopes[row] > least;
    });
  }

  /** Resets a row's bounds from its sums to every cluster, whose relative error is at most `error`. */
  settle(row: number, sums: Float64Array, error: number): void {
    const { slots, holders, capacity } = this;
    if (slots[row] < 0) {
      const slot = this.evictions++ % capacity;
      slots[holders[slot]] = -1;
      holders[slot] = row;
      slots[row] = slot;
    }
    this.own[row] = sums[this.labels[row]] * (1 + error);
    this.floor[row] = Infinity;
    for (let group = 0; group < sums.length; group++) {
      this.table[group * this.stride + slots[row]] = sums[group] * (1 - error);
      if (group !== this.labels[row]) this.lowerFloor(row, group, sums[group] * (1 - error));
    }
  }

  /**
   * Updates the bounds after a row has moved, given its `lengths` to all rows. That row itself must be settled
   * afterwards.
   */
  async follow(lengths: Float64Array, from: number, to: number, progress: Progress): Promise<void> {
    const { labels, slots } = this;
    this.shift(lengths, from, -1);
    this.shift(lengths, to, 1);
    if (this.capacity === labels.length) return;
    const changed = [from, to];
    const members = changed.map((group) => where(labels.length, (row) => labels[row] === group));
    await this.sums.forEach(members, progress, (i, sums) => {
      for (let row = 0; row < sums.length; row++) {
        if (slots[row] >= 0 || labels[row] === changed[i]) continue;
        this.lowerFloor(row, changed[i], sums[row] * (1 - this.sums.error));
      }
    });
  }

  private shift(lengths: Float64Array, group: number, sign: number): void {
    const { labels, slots, own, table, floor, code } = this;
    const column = group * this.stride;
    if (code && this.capacity === labels.length) {
      const [members, sums] = [this.sizes[group], table.byteOffset + 8 * column];
      code.shiftSums(
        lengths.byteOffset,
        labels.byteOffset,
        labels.length,
        group,
        sign,
        members,
        own.byteOffset,
        sums,
        floor.byteOffset,
      );
      return;
    }
    for (let row = 0; row < labels.length; row++) {
      if (labels[row] === group) own[row] = (own[row] + sign * lengths[row]) * UP;
      else if (slots[row] >= 0) {
        const at = column + slots[row];
        table[at] = Math.max(0, (table[at] + sign * lengths[row]) * DOWN);
        this.lowerFloor(row, group, table[at]);
      }
    }
  }

  private lowerFloor(row: number, group: number, sum: number): void {
    const mean = sum / this.sizes[group];
    if (mean < this.floor[row]) this.floor[row] = mean;
  }
}
