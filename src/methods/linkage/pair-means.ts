import type { Progress } from '../../base/progress.ts';
import { PowerMean } from '../../exact/pairs/power-mean.ts';
import { forEachLengthRow } from '../../exact/settle/length-rows.ts';
import type { Space } from '../../space/space.ts';
import type { Linkage } from './candidates.ts';
import type { Branch, Forest } from './forest.ts';

/** The cache of settled distances is cleared at this size. */
const MAX_CACHED = 2 ** 21;
/** The most pairs of leaves that are measured without yielding to the event loop. */
const MAX_SYNC_PAIRS = 4096;

/** The power mean of the lengths across two clusters, in float64 and in an order fixed by their merges. */
export class PairMeans implements Linkage {
  readonly mean: PowerMean;
  private readonly lengths: Space;
  private readonly forest: Forest;
  private readonly known = new Map<number, number>();

  constructor(lengths: Space, forest: Forest, exponent: number) {
    this.lengths = lengths;
    this.forest = forest;
    this.mean = new PowerMean(exponent);
  }

  between(a: number, b: number): number {
    const { counts } = this.forest;
    return this.measure(a, counts[a], b, counts[b]);
  }

  /** `between` for branches. Results are cached, because data with ties needs the same pairs many times. */
  settle(a: Branch, b: Branch): number {
    const value =
      this.recall(a, b) ??
      this.fromParts(a, b) ??
      this.fromParts(b, a) ??
      this.measure(a.root, a.count, b.root, b.count);
    if (this.known.size >= MAX_CACHED) this.known.clear();
    this.known.set(this.keyOf(a, b), value);
    return value;
  }

  /** Gives exactly the result of `settle`, but yields to the event loop while it measures large clusters. */
  async settleSlowly(a: Branch, b: Branch, progress: Progress): Promise<number> {
    if (a.root > b.root) return this.settleSlowly(b, a, progress);
    const slow =
      a.count * b.count > MAX_SYNC_PAIRS &&
      this.mean.exponent !== Infinity &&
      this.recall(a, b) === undefined;
    if (slow) {
      const { mean, forest } = this;
      const { leafWeights } = forest;
      const [rows, columns] = [forest.members(a), forest.members(b)];
      await forEachLengthRow(this.lengths, rows, columns, progress, (row, lengths) => {
        for (let j = 0; j < columns.length; j++)
          mean.add(lengths[j], leafWeights[row] * leafWeights[columns[j]]);
      });
      this.known.set(this.keyOf(a, b), mean.take());
    }
    return this.settle(a, b);
  }

  mergedBound(a: number, aBound: number, b: number, bBound: number): number {
    const { weights } = this.forest;
    // An infinite bound means that the list holds all other clusters, so the union has no unlisted ones either.
    if (aBound === Infinity || bBound === Infinity) return Infinity;
    return this.mean.mix(aBound, weights[a], bBound, weights[b]);
  }

  private keyOf(a: Branch, b: Branch): number {
    return Math.min(a.node, b.node) * 2 * this.forest.size + Math.max(a.node, b.node);
  }

  private recall(a: Branch, b: Branch): number | undefined {
    return this.known.get(this.keyOf(a, b));
  }

  /**
   * Under complete linkage, the distance from the cached distances of the two parts, which is exact. Other means
   * would round differently, so they give undefined.
   */
  private fromParts(whole: Branch, other: Branch): number | undefined {
    if (this.mean.exponent !== Infinity || whole.count === 1) return undefined;
    const { a, b } = this.forest.merges[whole.node - this.forest.size];
    const [first, second] = [this.recall(a, other), this.recall(b, other)];
    if (first === undefined && second === undefined) return undefined;
    const afresh = ({ root, count }: Branch): number => this.measure(root, count, other.root, other.count);
    return Math.max(first ?? afresh(a), second ?? afresh(b));
  }

  private measure(a: number, aCount: number, b: number, bCount: number): number {
    if (aCount + bCount === 2) return this.lengths.length(a, b);
    if (a > b) return this.measure(b, bCount, a, aCount);
    const { lengths, mean } = this;
    const { next, leafWeights } = this.forest;
    for (let i = 0, p = a; i < aCount; i++, p = next[p]) {
      for (let j = 0, q = b; j < bCount; j++, q = next[q])
        mean.add(lengths.length(p, q), leafWeights[p] * leafWeights[q]);
    }
    return mean.take();
  }
}
