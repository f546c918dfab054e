import type { Pace } from '../../call/pace.ts';
import { Shortlist } from '../../structures/shortlist.ts';
import type { Forest } from './forest.ts';
import type { Columns, RowSource } from './rows.ts';

/** Entries held for each leaf, and in all (384 MB). */
const ENTRIES_EACH = 2000;
const ENTRIES = 48e6;
const FEWEST_ROWS = 8;

/**
 * As many rows of the matrix between clusters as fit in memory that grows with n, kept true through merges.
 * Once few clusters are left it is the whole matrix. What it holds decides the time, never the result.
 */
export class RowCache implements Columns {
  roots: Int32Array;
  readonly columnOf: Int32Array;
  readonly pinned: Uint8Array;
  /** Leaves from which a cluster is pinned. So large, they fill at most a quarter of the slots. */
  private readonly large: number;
  private readonly forest: Forest;
  private readonly source: RowSource;
  private readonly store: Float64Array;
  /** By slot: the root held, or -1. By root: its slot, or -1; and the load after which it was last read. */
  private holders: number[] = [];
  private readonly slotOf: Int32Array;
  private readonly readAt: Int32Array;
  private loads = 0;
  /** Rows to fetch ahead, and how many of those fetched ahead have been read since the last load. */
  private ahead = 16;
  private hits = 0;

  constructor(forest: Forest, source: RowSource) {
    const { live, size } = forest;
    this.forest = forest;
    this.source = source;
    this.store = new Float64Array(
      Math.min(live * live, Math.max(FEWEST_ROWS * live, Math.min(ENTRIES, ENTRIES_EACH * size))),
    );
    this.slotOf = new Int32Array(size).fill(-1);
    this.readAt = new Int32Array(size);
    this.columnOf = new Int32Array(size);
    this.roots = forest.roots();
    this.compact();
    this.pinned = new Uint8Array(size);
    this.large = (4 * size) / this.holders.length;
  }

  has(root: number): boolean {
    return this.slotOf[root] >= 0;
  }

  /** A held row. Entries for itself and for clusters that have merged away mean nothing. */
  read(root: number): Float64Array {
    if (this.readAt[root] < 0) this.hits++;
    this.readAt[root] = this.loads;
    return this.rowAt(this.slotOf[root]);
  }

  /** Fetches a row, with the clusters nearest to the held row `near`, which stays. */
  async load(root: number, near: number | undefined, pace: Pace): Promise<void> {
    const { holders, forest } = this;
    const most = Math.floor(holders.length / 4);
    this.ahead = Math.min(most, Math.floor(0.75 * this.ahead + 0.3 * this.hits + 1));
    const count = forest.live <= holders.length ? forest.live : this.ahead;
    const wanted = [root, ...this.nearestMissing(root, near, count)];
    const free = this.freeSlots(wanted.length, near);
    const rows = wanted.map((each, i) => {
      holders[free[i]] = each;
      this.slotOf[each] = free[i];
      this.readAt[each] = i === 0 ? this.loads : -1;
      return this.rowAt(free[i]);
    });
    this.loads++;
    this.hits = 0;
    await this.source.fill(wanted, rows, this, pace);
    for (const other of holders) {
      if (other < 0 || !this.pinned[other]) continue;
      const mirror = this.rowAt(this.slotOf[other]);
      for (let i = 0; i < rows.length; i++) rows[i][this.columnOf[other]] = mirror[this.columnOf[wanted[i]]];
    }
  }

  /** Call just before the forest merges `b` into `a`. Both are held. */
  merge(a: number, b: number): void {
    const { holders, columnOf, store, forest } = this;
    const width = this.roots.length;
    const row = this.read(a);
    this.source.mix(row, forest.weights[a], this.read(b), forest.weights[b]);
    this.drop(b);
    this.pinned[a] = Number(forest.counts[a] + forest.counts[b] >= this.large);
    for (let slot = 0, at = columnOf[a]; slot < holders.length; slot++, at += width) {
      if (holders[slot] >= 0) store[at] = row[columnOf[holders[slot]]];
    }
  }

  /** Drops the columns of clusters that have merged away, once they are many, which makes room for more rows. */
  tidy(): void {
    if (this.forest.live < 0.75 * this.roots.length) this.compact();
  }

  private compact(): void {
    const { store, columnOf, forest } = this;
    const before = this.roots.length;
    const roots = this.roots.filter((root) => forest.nodes[root] >= 0);
    const kept = roots.map((root) => columnOf[root]);
    const held = this.holders.filter((root) => root >= 0);
    for (const [slot, root] of held.entries()) {
      const from = this.slotOf[root] * before;
      for (let c = 0, to = slot * kept.length; c < kept.length; c++) store[to + c] = store[from + kept[c]];
      this.slotOf[root] = slot;
    }
    for (let c = 0; c < roots.length; c++) columnOf[roots[c]] = c;
    this.roots = roots;
    const slots = Math.min(roots.length, Math.floor(store.length / roots.length));
    this.holders = Array.from({ length: slots }, (_, slot) => held[slot] ?? -1);
  }

  private rowAt(slot: number): Float64Array {
    return this.store.subarray(slot * this.roots.length, (slot + 1) * this.roots.length);
  }

  private drop(root: number): void {
    this.holders[this.slotOf[root]] = -1;
    this.slotOf[root] = -1;
  }

  private nearestMissing(root: number, near: number | undefined, count: number): Iterable<number> {
    const { roots, slotOf } = this;
    const { nodes, live } = this.forest;
    const missing = (other: number): boolean => slotOf[other] < 0 && nodes[other] >= 0 && other !== root;
    if (count === live) return roots.filter(missing);
    if (near === undefined || !this.has(near)) return [];
    const row = this.rowAt(slotOf[near]);
    const list = new Shortlist(count);
    for (let c = 0, worst = Infinity; c < row.length; c++) {
      if (row[c] >= worst || !missing(roots[c])) continue;
      list.offer(roots[c], row[c]);
      worst = list.worst;
    }
    return list.ids.subarray(0, list.size);
  }

  /** At least `count` empty slots. Small clusters go first, as their rows are the cheapest to make again. */
  private freeSlots(count: number, spared: number | undefined): number[] {
    const { holders, readAt } = this;
    const { counts } = this.forest;
    const free: number[] = [];
    for (
      let slot = holders.indexOf(-1);
      slot >= 0 && free.length < count;
      slot = holders.indexOf(-1, slot + 1)
    ) {
      free.push(slot);
    }
    if (free.length === count) return free;
    const order = holders
      .filter((root) => root >= 0 && root !== spared && !this.pinned[root])
      .sort((a, b) => counts[a] - counts[b] || readAt[a] - readAt[b]);
    for (const root of order.slice(0, Math.max(count - free.length, holders.length >> 3))) {
      free.push(this.slotOf[root]);
      this.drop(root);
    }
    return free;
  }
}
