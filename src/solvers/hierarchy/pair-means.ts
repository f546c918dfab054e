import { PowerMean } from '../../pairs/power-mean.ts';
import type { Lengths } from '../../space/condensed.ts';
import type { Linkage } from './candidates.ts';
import type { Branch, Forest, Merge } from './forest.ts';

const REMEMBERED = 2 ** 21;
/** Coordinate pairs that cost less to measure than to look up in parts. */
const FEW = 2048;

/** The power mean of the lengths across two clusters, in float64 and in an order fixed by their merges. */
export class PairMeans implements Linkage {
  readonly mean: PowerMean;
  private readonly lengths: Lengths;
  private readonly forest: Forest;
  private readonly known = new Map<number, number>();
  private readonly few: number;

  constructor(lengths: Lengths, forest: Forest, exponent: number, dimensions = 1) {
    this.few = Math.ceil(FEW / (dimensions + 8));
    this.lengths = lengths;
    this.forest = forest;
    this.mean = new PowerMean(exponent);
  }

  between(a: number, b: number): number {
    const { counts } = this.forest;
    return this.measure(a, counts[a], b, counts[b]);
  }

  /**
   * The same for branches, remembered. Tied data asks again and again, and for unions of what it has asked for, so
   * the value is defined by halves: the later branch is split into its two parts, down to a few pairs.
   */
  settle(a: Branch, b: Branch): number {
    const { exponent } = this.mean;
    const total = this.fold(a, b);
    if (this.known.size === REMEMBERED) this.known.clear();
    this.known.set(this.keyOf(a, b), total);
    if (exponent !== 1) return total;
    return total < Infinity ? total / (a.weight * b.weight) : this.measure(a.root, a.count, b.root, b.count);
  }

  mergedBound(a: number, aBound: number, b: number, bBound: number): number {
    const { weights } = this.forest;
    // A cluster whose list holds all others leaves nothing unlisted.
    if (aBound === Infinity || bBound === Infinity) return Infinity;
    return this.mean.mix(aBound, weights[a], bBound, weights[b]);
  }

  private keyOf(a: Branch, b: Branch): number {
    return Math.min(a.node, b.node) * 2 * this.forest.size + Math.max(a.node, b.node);
  }

  /** The mean across two branches, but at r = 1 the weighted sum, which keeps ties between whole lengths exact. */
  private fold(first: Branch, second: Branch): number {
    const { mean, forest } = this;
    // A dendrogram may be as deep as it has leaves, so there is no recursion. A lone merge joins the last two values.
    const tasks: ([Branch, Branch] | Merge)[] = [[first, second]];
    const values: number[] = [];
    for (let task = tasks.pop(); task; task = tasks.pop()) {
      if (!Array.isArray(task)) {
        const [y, x] = [values.pop() as number, values.pop() as number];
        values.push(mean.exponent === 1 ? x + y : mean.mix(x, task.a.weight, y, task.b.weight));
        continue;
      }
      const [earlier, later] = task[0].node < task[1].node ? task : [task[1], task[0]];
      const known = this.known.get(this.keyOf(earlier, later));
      if (known !== undefined) values.push(known);
      else if (earlier.count * later.count <= this.few) values.push(this.foldLeaves(earlier, later));
      else {
        const merge = forest.merges[later.node - forest.size];
        tasks.push(merge, [earlier, merge.b], [earlier, merge.a]);
      }
    }
    return values[0];
  }

  private foldLeaves(a: Branch, b: Branch): number {
    if (this.mean.exponent !== 1) return this.measure(a.root, a.count, b.root, b.count);
    const { next, leafWeights } = this.forest;
    let sum = 0;
    for (let i = 0, p = a.root; i < a.count; i++, p = next[p]) {
      for (let j = 0, q = b.root; j < b.count; j++, q = next[q])
        sum += leafWeights[p] * leafWeights[q] * this.lengths.length(p, q);
    }
    return sum;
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
