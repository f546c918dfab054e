// The nearest-neighbour chain over short lists of candidates, in place of a matrix.

import { OPEN } from '../../backend/contract.ts';
import type { Progress } from '../../base/progress.ts';
import { Shortlist } from '../../base/shortlist.ts';
import type { Forest } from './forest.ts';

/**
 * A reducible linkage: the union of two mutually nearest clusters is no nearer to a third than the nearer of the two
 * was.
 */
export interface Linkage {
  /** The float64 distance between two roots, the same either way round. */
  between(a: number, b: number): number;
  /**
   * A lower bound on the distance from the union of a and b to any cluster at least `aBound` from a and `bBound` from
   * b. Call it before they merge.
   */
  mergedBound(a: number, aBound: number, b: number, bBound: number, height: number): number;
  /** Called just before the forest merges `b` into the lower root `a`. */
  merging?(a: number, b: number): void;
}

/**
 * Merges mutually nearest clusters as far as short lists can prove them so.
 *
 * Each cluster lists a few candidates, with a lower bound on all others. By reducibility that bound outlives any
 * merges among the unlisted, so a cluster is *open*, in need of a new search, only when no candidate is under it.
 */
export class Candidates {
  readonly width: number;
  private readonly forest: Forest;
  private readonly linkage: Linkage;
  /**
   * The lists: `width` slots per root, nearest first. A slot has a candidate's root (-1 ends the list), its node when
   * it was measured, and its distance.
   */
  private readonly roots: Int32Array;
  private readonly nodes: Int32Array;
  private readonly values: Float64Array;
  private readonly bounds: Float64Array;
  private readonly opened: Uint8Array;
  private readonly scratch: Shortlist;
  private readonly seen: Int32Array;
  private stamp = 0;

  constructor(forest: Forest, linkage: Linkage, width: number) {
    this.forest = forest;
    this.linkage = linkage;
    this.width = width;
    this.roots = new Int32Array(forest.size * width);
    this.nodes = new Int32Array(forest.size * width);
    this.values = new Float64Array(forest.size * width);
    this.bounds = new Float64Array(forest.size);
    this.opened = new Uint8Array(forest.size).fill(1);
    this.scratch = new Shortlist(width + 1);
    this.seen = new Int32Array(forest.size);
  }

  /** Sets a root's list to its `width` nearest clusters, as found by a search of all clusters. */
  set(root: number, nearest: Shortlist): void {
    this.store(root, nearest);
    this.bounds[root] = nearest.worst;
    this.opened[root] = 0;
  }

  isOpen(root: number): boolean {
    return this.nearest(root) === OPEN;
  }

  /**
   * Merges along chains of nearest neighbours from every cluster, until a pass merges under 5% of them. No union has
   * more than `largest` leaves.
   */
  async merge(progress: Progress, largest = Infinity): Promise<void> {
    const { forest } = this;
    let steps = 0;
    for (let before = Infinity; forest.live < 0.95 * before && forest.live > 1; ) {
      before = forest.live;
      const walked = new Uint8Array(forest.size);
      for (let start = 0; start < forest.size; start++) {
        if (forest.nodes[start] < 0 || walked[start]) continue;
        for (const chain = [start]; chain.length > 0; ) {
          this.extend(chain, walked, largest);
          if (++steps % 4 === 0 && progress.due) await progress.step();
        }
      }
    }
  }

  /** One step of a chain: it grows, merges its last two, or ends at a cluster that cannot go on. */
  private extend(chain: number[], walked: Uint8Array, largest: number): void {
    const { counts } = this.forest;
    const top = chain[chain.length - 1];
    const next = this.nearest(top);
    walked[top] = 1;
    if (next !== OPEN && !walked[next]) chain.push(next);
    else if (next !== OPEN && this.nearest(next) === top && counts[top] + counts[next] <= largest) {
      const root = Math.min(top, next);
      this.join(root, Math.max(top, next), this.values[top * this.width]);
      walked[root] = 0;
      chain.length = chain[chain.length - 2] === next ? chain.length - 2 : 0;
      if (chain.length === 0) chain.push(root);
    } else chain.length = 0;
  }

  private nearest(root: number): number {
    const first = root * this.width;
    if (!this.opened[root] && this.forest.nodes[this.roots[first]] !== this.nodes[first])
      this.relist(root, root);
    return this.opened[root] ? OPEN : this.roots[first];
  }

  private join(a: number, b: number, height: number): void {
    const { bounds, linkage } = this;
    // Rounding must not lift the bound past a distance that equals it.
    bounds[a] = linkage.mergedBound(a, bounds[a], b, bounds[b], height) * (1 - 1e-12);
    linkage.merging?.(a, b);
    this.forest.merge(a, b, height, true);
    this.relist(a, b);
  }

  /** Brings a root's list up to date, taking in that of `other` if they have just merged. */
  private relist(root: number, other: number): void {
    const { scratch, width } = this;
    scratch.size = 0;
    this.seen[root] = ++this.stamp;
    this.gather(root, root, root === other);
    if (other !== root) this.gather(root, other, false);
    this.store(root, scratch);
    if (scratch.size > width) this.bounds[root] = Math.min(this.bounds[root], scratch.values[width]);
    this.opened[root] = scratch.size > 0 && scratch.values[0] < this.bounds[root] ? 0 : 1;
  }

  private gather(root: number, owner: number, unchanged: boolean): void {
    const { forest, roots, seen, stamp, width } = this;
    for (let at = owner * width; at < (owner + 1) * width && roots[at] >= 0; at++) {
      const candidate = forest.rootOf(roots[at]);
      if (seen[candidate] === stamp) continue;
      seen[candidate] = stamp;
      const known = unchanged && forest.nodes[candidate] === this.nodes[at];
      const value = known ? this.values[at] : this.linkage.between(root, candidate);
      // Far candidates are dropped: the lower bound covers them, and each one kept costs a measurement after every merge.
      if (value < this.bounds[root]) this.scratch.offer(candidate, value);
    }
  }

  private store(root: number, { ids, values, size }: Shortlist): void {
    const { width } = this;
    for (let slot = 0; slot < Math.min(size, width); slot++) {
      this.roots[root * width + slot] = ids[slot];
      this.nodes[root * width + slot] = this.forest.nodes[ids[slot]];
      this.values[root * width + slot] = values[slot];
    }
    if (size < width) this.roots[root * width + size] = -1;
  }
}
