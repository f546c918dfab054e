// A cache of rows of the distance matrix, which the chain reads and updates by Lance and Williams' formula.

import { pick, where } from '../../base/arrays.ts';
import { atOnce, type Progress, type Slices } from '../../base/progress.ts';
import { Shortlist } from '../../base/shortlist.ts';
import type { Forest } from './forest.ts';
import type { MergeLog, RowSource } from './rows.ts';

/** The most cached entries per leaf, and in all (384 MB). */
const MAX_ENTRIES_PER_LEAF = 2000;
const MAX_ENTRIES = 48e6;
const FEWEST_ROWS = 8;
/** Cached rows read together when their entries are copied into new rows. */
const COPY_BLOCK_ROWS = 32;
/** The most rows fetched per batch while the matrix does not fit, as some may be evicted unread. */
const MAX_PREFETCH = 64;
/** Rows fetched per batch once the whole matrix fits. */
const BATCH_WHEN_ALL_FIT = 256;

/** The entries that a cache may hold for this many leaves. */
export function roomFor(leaves: number): number {
  return Math.min(MAX_ENTRIES, MAX_ENTRIES_PER_LEAF * leaves);
}

function keepColumns(row: Float64Array, kept: Int32Array, store: Float64Array, start: number): void {
  for (let c = 0; c < kept.length; c++) store[start + c] = row[kept[c]];
}

/**
 * The order of a cache's columns, as leaves, and its limit on entries. Leaves that are near each other should be
 * close in `order`.
 */
export interface Layout {
  order: Int32Array;
  room: number;
}

/**
 * Holds as many rows of the matrix between clusters as fit in memory linear in n. Once few clusters are left it
 * is the whole matrix. Which rows it holds affects only the speed, never the result.
 *
 * A new row copies its entries for held clusters from their rows, so a pair is measured about once. Writing a
 * merge down a column would miss the CPU's cache on every row, so merges are logged, and applied to a row when it
 * is next read.
 */
export class RowCache {
  /** The cluster of each column. Some may have merged away. */
  roots: Int32Array;
  readonly columnOf: Int32Array;
  private readonly forest: Forest;
  private readonly source: RowSource;
  private readonly store: Float64Array;
  private readonly log: MergeLog;
  /** By slot: the root held, or -1. */
  private holders: number[] = [];
  /**
   * By root: its slot, or -1; the number of logged merges applied to its row; and the value of `loads` when the row
   * was last used.
   */
  private readonly slotOf: Int32Array;
  private readonly seen: Int32Array;
  private readonly wantedAt: Int32Array;
  /** By root: set while a row fetched ahead has not been read. */
  private readonly unread: Uint8Array;
  /** Scratch space for the result of `missing`. */
  private readonly spare: Int32Array;
  private loads = 0;
  private ahead = MAX_PREFETCH;

  constructor(forest: Forest, source: RowSource, { order, room }: Layout) {
    const { live, size } = forest;
    this.forest = forest;
    this.source = source;
    this.store = new Float64Array(live * Math.min(live, Math.max(FEWEST_ROWS, Math.floor(room / live))));
    this.log = { columns: new Int32Array(2 * live), weights: new Float64Array(2 * live), size: 0 };
    this.slotOf = new Int32Array(size).fill(-1);
    this.seen = new Int32Array(size);
    this.wantedAt = new Int32Array(size);
    this.unread = new Uint8Array(size);
    this.columnOf = new Int32Array(size);
    this.spare = new Int32Array(live);
    this.roots = order;
    atOnce(this.compact());
  }

  has(root: number): boolean {
    return this.slotOf[root] >= 0;
  }

  /**
   * A cached row, brought up to date. Its entries for itself and for clusters that have merged away are meaningless.
   */
  read(root: number): Float64Array {
    this.unread[root] = 0;
    this.wantedAt[root] = this.loads;
    return this.caughtUp(root);
  }

  /** Fetches a root's row, and prefetches those of the clusters nearest to `near`. The row of `near` is not evicted. */
  async load(root: number, near: number | undefined, progress: Progress): Promise<void> {
    const { holders, slotOf, columnOf } = this;
    const wanted = this.batchOf(root, near);
    const slots = this.freeSlots(wanted.length, near);
    const rows = slots.map((slot) => this.rowAt(slot));
    await this.source.fill(wanted, rows, { roots: this.missing(), columnOf }, progress);
    this.mirror(rows, pick(columnOf, wanted));
    this.loads++;
    for (const [i, each] of wanted.entries()) {
      holders[slots[i]] = each;
      slotOf[each] = slots[i];
      this.seen[each] = this.log.size;
      this.wantedAt[each] = this.loads;
      this.unread[each] = 1;
    }
  }

  /** Call just before the forest merges `b` into `a`. Both are held. */
  merge(a: number, b: number): void {
    const { log, columnOf } = this;
    const { weights } = this.forest;
    const row = this.read(a);
    this.source.mix.rows(row, weights[a], this.read(b), weights[b]);
    row[columnOf[a]] = row[columnOf[b]] = Infinity;
    this.drop(b);
    log.columns.set([columnOf[a], columnOf[b]], 2 * log.size);
    log.weights.set([weights[a], weights[b]], 2 * log.size);
    this.seen[a] = ++log.size;
  }

  /** Drops the columns of clusters that have merged away, once they are many, which makes room for more rows. */
  *tidy(): Slices<void> {
    if (this.forest.live < 0.7 * this.roots.length) yield* this.compact();
  }

  private caughtUp(root: number): Float64Array {
    const row = this.rowAt(this.slotOf[root]);
    this.source.mix.columns(row, this.log, this.seen[root]);
    this.seen[root] = this.log.size;
    return row;
  }

  /** The live clusters that are not cached, in column order. The test uses sign bits to avoid a branch per cluster. */
  private missing(): Int32Array {
    const { roots, slotOf, spare } = this;
    const { nodes } = this.forest;
    let count = 0;
    for (let c = 0; c < roots.length; c++) {
      spare[count] = roots[c];
      count += (slotOf[roots[c]] & ~nodes[roots[c]]) >>> 31;
    }
    return spare.subarray(0, count);
  }

  /**
   * Completes new rows by symmetry, with entries copied from the cached rows. Those need not be up to date: no
   * pending merge touches the columns read here.
   */
  private mirror(rows: Float64Array[], columns: Int32Array): void {
    const { store, roots, slotOf } = this;
    const { nodes } = this.forest;
    const gone = where(roots.length, (c) => nodes[roots[c]] < 0);
    const held = where(roots.length, (c) => slotOf[roots[c]] >= 0);
    const starts = held.map((c) => slotOf[roots[c]] * roots.length);
    for (const row of rows) for (let g = 0; g < gone.length; g++) row[gone[g]] = Infinity;
    for (let first = 0; first < held.length; first += COPY_BLOCK_ROWS) {
      const end = Math.min(held.length, first + COPY_BLOCK_ROWS);
      for (let i = 0; i < rows.length; i++) {
        const row = rows[i];
        const column = columns[i];
        for (let h = first; h < end; h++) row[held[h]] = store[starts[h] + column];
      }
    }
  }

  private *compact(): Slices<void> {
    const { store, columnOf, forest } = this;
    const roots = this.roots.filter((root) => forest.nodes[root] >= 0);
    const kept = pick(columnOf, roots);
    const held = this.holders.filter((root) => root >= 0);
    for (const [slot, root] of held.entries()) {
      keepColumns(this.caughtUp(root), kept, store, slot * kept.length);
      this.slotOf[root] = slot;
      yield;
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

  /** A root and the missing clusters to fetch with it, in column order. */
  private batchOf(root: number, near: number | undefined): Int32Array {
    const { columnOf } = this;
    const slots = this.holders.length;
    const missing = this.missing();
    if (this.forest.live <= slots) {
      const first = Math.max(
        0,
        Math.min(missing.indexOf(root) - BATCH_WHEN_ALL_FIT / 2, missing.length - BATCH_WHEN_ALL_FIT),
      );
      return missing.slice(first, first + BATCH_WHEN_ALL_FIT);
    }
    if (near === undefined || !this.has(near)) return Int32Array.of(root);
    const row = this.read(near);
    const list = new Shortlist(Math.min(this.ahead, slots >> 2));
    list.offer(root, -Infinity);
    for (let i = 0, worst = list.worst; i < missing.length; i++) {
      if (row[columnOf[missing[i]]] >= worst || missing[i] === root) continue;
      list.offer(missing[i], row[columnOf[missing[i]]]);
      worst = list.worst;
    }
    return list.ids.slice(0, list.size).sort((a, b) => columnOf[a] - columnOf[b]);
  }

  private freeSlots(count: number, spared: number | undefined): number[] {
    const { holders } = this;
    const empty = (): Int32Array => where(holders.length, (slot) => holders[slot] < 0);
    const lacking = count - empty().length;
    if (lacking > 0) this.evict(Math.max(lacking, holders.length >> 3), spared);
    return [...empty().subarray(0, count)];
  }

  /** Evicts the rows that have gone unused longest, relative to what they cost to compute again. */
  private evict(count: number, spared: number | undefined): void {
    const { counts } = this.forest;
    const idleness = (root: number): number => (this.loads - this.wantedAt[root] + 1) / counts[root];
    const going = this.holders
      .filter((root) => root >= 0 && root !== spared)
      .sort((a, b) => idleness(b) - idleness(a))
      .slice(0, count);
    const wasted = going.filter((root) => this.unread[root]).length / going.length;
    this.ahead =
      wasted > 0.25 ? Math.max(MAX_PREFETCH / 8, this.ahead >> 1) : Math.min(MAX_PREFETCH, 2 * this.ahead);
    for (const root of going) this.drop(root);
    // `mirror` may read the evicted clusters' columns from now on, so the remaining rows must be up to date.
    for (const root of this.holders) if (root >= 0) this.caughtUp(root);
  }
}
