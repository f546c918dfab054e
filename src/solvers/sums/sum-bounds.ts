import type { Pace } from '../../call/pace.ts';
import { where } from '../../structures/arrays.ts';
import { membersOf } from '../../structures/labels.ts';
import type { LengthSums } from './length-sums.ts';

/** Entries in the table of rows by clusters: 268 MB. */
const ENTRIES = 2 ** 25;
const [DOWN, UP] = [1 - 2 * Number.EPSILON, 1 + 2 * Number.EPSILON];

/**
 * Bounds on each row's summed lengths while rows move: from above to its own cluster, from below to the others.
 * Where a table of all rows by all clusters is too large, it holds the rows settled last, and the rest keep only
 * their `floor`.
 */
export class SumBounds {
  /** By row: at least the sum to its own cluster. */
  readonly own: Float64Array;
  /** By row: at most the least mean to another cluster. */
  readonly floor: Float64Array;
  /** By row: its place in the table, or -1. */
  readonly slots: Int32Array;
  private readonly labels: Int32Array;
  private readonly sizes: Int32Array;
  private readonly sums: LengthSums;
  private readonly capacity: number;
  /** By cluster, then slot. */
  private readonly table: Float64Array;
  private readonly holders: Int32Array;
  private turn = 0;

  /** `labels` and `sizes` are the mover's own arrays. */
  constructor(labels: Int32Array, sizes: Int32Array, sums: LengthSums, entries = ENTRIES) {
    const rows = labels.length;
    this.labels = labels;
    this.sizes = sizes;
    this.sums = sums;
    this.capacity = Math.max(1, Math.min(rows, Math.floor(entries / sizes.length)));
    this.table = new Float64Array(this.capacity * sizes.length);
    this.own = new Float64Array(rows);
    this.floor = new Float64Array(rows).fill(Infinity);
    this.slots = labels.map((_, row) => (row < this.capacity ? row : -1));
    this.holders = this.slots.slice(0, this.capacity);
  }

  /** Sums over all pairs, and gives the estimated total of the lengths within clusters. */
  async start(pace: Pace): Promise<number> {
    const { labels, sizes, capacity, own, table } = this;
    const { error } = this.sums;
    let total = 0;
    await this.sums.forEach(membersOf(labels, sizes.length), pace, (group, to) => {
      for (let row = 0; row < capacity; row++) table[group * capacity + row] = to[row] * (1 - error);
      for (let row = 0; row < to.length; row++) {
        if (labels[row] === group) {
          own[row] = to[row] * (1 + 2 * error);
          total += to[row];
        } else this.lowerFloor(row, group, to[row] * (1 - error));
      }
    });
    return total / 2;
  }

  /** At most the sum from the row in `slot` to a cluster that is not its own. */
  least(slot: number, group: number): number {
    return this.table[group * this.capacity + slot];
  }

  /** Takes a row's sums to every cluster, which are within `error` of the truth. */
  settle(row: number, sums: Float64Array, error: number): void {
    const { slots, holders, capacity } = this;
    if (slots[row] < 0) {
      const slot = this.turn++ % capacity;
      slots[holders[slot]] = -1;
      holders[slot] = row;
      slots[row] = slot;
    }
    this.own[row] = sums[this.labels[row]] * (1 + error);
    this.floor[row] = Infinity;
    for (let group = 0; group < sums.length; group++) {
      this.table[group * capacity + slots[row]] = sums[group] * (1 - error);
      if (group !== this.labels[row]) this.lowerFloor(row, group, sums[group] * (1 - error));
    }
  }

  /** Follows a row that has moved, given its `lengths` to all rows. That row itself must be settled afterwards. */
  async follow(lengths: Float64Array, from: number, to: number, pace: Pace): Promise<void> {
    const { labels, slots } = this;
    this.shift(lengths, from, -1);
    this.shift(lengths, to, 1);
    if (this.capacity === labels.length) return;
    const changed = [from, to];
    const members = changed.map((group) => where(labels.length, (row) => labels[row] === group));
    await this.sums.forEach(members, pace, (i, sums) => {
      for (let row = 0; row < sums.length; row++) {
        if (slots[row] >= 0 || labels[row] === changed[i]) continue;
        this.lowerFloor(row, changed[i], sums[row] * (1 - this.sums.error));
      }
    });
  }

  private shift(lengths: Float64Array, group: number, sign: number): void {
    const { labels, slots, own, table } = this;
    const column = group * this.capacity;
    for (let row = 0; row < lengths.length; row++) {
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
