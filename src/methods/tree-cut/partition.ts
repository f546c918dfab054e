import { ROUNDING } from './objective.ts';
import { NO_SPLIT, Scanner, type Split } from './scanner.ts';
import type { Skeleton } from './skeleton.ts';

interface Group {
  head: number;
  mean: number;
  best: Split;
}

/** What undoing one cut would give. */
interface Merger {
  /** The head and the mean length of the merged group. */
  head: number;
  mean: number;
  /** The rise in F. */
  cost: number;
  /** The best way to split the merged group again. */
  best: Split;
}

/**
 * The current cuts during local search. The gains of splits and merges are cached until a group that they depend on
 * changes.
 */
export class Partition {
  readonly cuts: number[];
  readonly scanner: Scanner;
  private readonly length: Float64Array;
  private readonly groups = new Map<number, Group>();
  private readonly mergers = new Map<number, Merger>();
  /** The three groups with the best splits. Three are enough, because a swap excludes at most two. */
  private leaders: Group[] | undefined;

  constructor(skeleton: Skeleton, cuts: readonly number[]) {
    this.cuts = [...cuts];
    this.scanner = new Scanner(skeleton);
    this.length = skeleton.length;
    for (const node of cuts) this.scanner.isCut[node] = 1;
    for (const head of [0, ...cuts]) this.refresh(head);
  }

  /** The two terms of F = means - removed. */
  measure(): { means: number; removed: number } {
    let means = 0;
    let removed = 0;
    for (const { head, mean } of this.groups.values()) {
      means += mean;
      removed += this.length[head];
    }
    return { means, removed };
  }

  add(node: number): void {
    const head = this.scanner.headOf(node);
    this.cuts.push(node);
    this.scanner.isCut[node] = 1;
    this.refresh(head);
    this.refresh(node);
  }

  remove(node: number): void {
    this.cuts.splice(this.cuts.indexOf(node), 1);
    this.scanner.isCut[node] = 0;
    this.groups.delete(node);
    this.refresh(this.scanner.headOf(node));
  }

  /** Switches to another set of cuts, updating only the groups that differ. */
  restore(cuts: readonly number[]): void {
    const wanted = new Set(cuts);
    for (const node of this.cuts.filter((cut) => !wanted.has(cut))) this.remove(node);
    for (const node of cuts) if (!this.scanner.isCut[node]) this.add(node);
  }

  /** The best split of any group but those with the given heads. */
  bestSplit(except = -1, alsoExcept = -1): Split {
    this.leaders ??= this.findLeaders();
    return this.leaders.find(({ head }) => head !== except && head !== alsoExcept)?.best ?? NO_SPLIT;
  }

  /** The rise in F from undoing a cut. */
  costOfRemoving(node: number): number {
    return this.merger(node).cost;
  }

  /** Moves a cut to its best place in the whole tree, if that lowers F. */
  swap(node: number): boolean {
    const { head, mean, cost, best } = this.merger(node);
    const elsewhere = this.bestSplit(head, node);
    const target = elsewhere.gain > best.gain ? elsewhere : best;
    if (target.gain - cost <= ROUNDING * (mean + this.length[node] + this.length[target.node])) return false;
    this.remove(node);
    this.add(target.node);
    return true;
  }

  private merger(node: number): Merger {
    const { scanner } = this;
    let merger = this.mergers.get(node);
    if (!merger) {
      scanner.isCut[node] = 0;
      const head = scanner.headOf(node);
      const best = scanner.scan(head);
      scanner.isCut[node] = 1;
      merger = { head, mean: scanner.mean, cost: scanner.gain[node], best };
      this.mergers.set(node, merger);
    }
    scanner.work++;
    return merger;
  }

  private refresh(head: number): void {
    const best = this.scanner.scan(head);
    this.groups.set(head, { head, mean: this.scanner.mean, best });
    this.mergers.delete(head);
    for (const node of this.scanner.border) this.mergers.delete(node);
    this.leaders = undefined;
  }

  private findLeaders(): Group[] {
    const leaders: Group[] = [];
    for (const group of this.groups.values()) {
      let place = leaders.length;
      while (place > 0 && group.best.gain > leaders[place - 1].best.gain) place--;
      if (place < 3) leaders.splice(place, 0, group);
      if (leaders.length > 3) leaders.pop();
    }
    this.scanner.work += this.groups.size;
    return leaders;
  }
}
