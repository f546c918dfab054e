import type { Frame } from '../../filter/frame.ts';
import { GroupSums } from '../../pairs/group-sums.ts';
import type { PairTerms } from '../../pairs/pair-terms.ts';
import type { Run } from '../../run.ts';
import type { Space } from '../../space/space.ts';
import type { Forest } from './forest.ts';
import type { Columns, RowSource } from './rows.ts';

function average(row: Float64Array, weight: number, other: Float64Array, otherWeight: number): void {
  const share = weight / (weight + otherWeight);
  const rest = otherWeight / (weight + otherWeight);
  for (let c = 0; c < row.length; c++) row[c] = share * row[c] + rest * other[c];
}

function greatest(row: Float64Array, _: number, other: Float64Array): void {
  for (let c = 0; c < row.length; c++) row[c] = Math.max(row[c], other[c]);
}

function gatherMeans(
  row: Float64Array,
  byLeaf: Float64Array,
  columns: Int32Array,
  shares: Float64Array,
  factor: number,
): void {
  for (let p = 0, size = byLeaf.length; p < size; p++) row[columns[p]] += factor * shares[p] * byLeaf[p];
}

function gatherGreatest(row: Float64Array, byLeaf: Float64Array, columns: Int32Array): void {
  for (let p = 0, size = byLeaf.length; p < size; p++)
    if (byLeaf[p] > row[columns[p]]) row[columns[p]] = byLeaf[p];
}

/** The leaves that rows are measured to: those of clusters that were not pinned when it was made. */
class Targets {
  readonly leaves: Int32Array;
  /** By target: its cluster's column, and its share of that cluster's weight. */
  readonly columns: Int32Array;
  readonly shares: Float64Array;
  /** Targets whose clusters have been pinned since. */
  idle = 0;
  private readonly forest: Forest;
  private readonly layout: Int32Array;
  /** By leaf: its index here, or -1 once it is of no use. */
  private readonly indexOf: Int32Array;
  private merges: number;

  constructor(forest: Forest, columns: Columns) {
    const loose = forest.roots().filter((root) => !columns.pinned[root]);
    this.forest = forest;
    this.layout = columns.roots;
    this.merges = forest.merges.length;
    // Cluster by cluster, so that rows are filled from left to right.
    this.leaves = Int32Array.from(
      Array.from(loose, (root) => [...forest.members(forest.branch(root))]).flat(),
    );
    this.columns = new Int32Array(this.leaves.length);
    this.shares = new Float64Array(this.leaves.length);
    this.indexOf = new Int32Array(forest.size).fill(-1);
    for (let p = 0; p < this.leaves.length; p++) this.indexOf[this.leaves[p]] = p;
    for (const root of loose) this.aim(root, columns);
  }

  /** Follows the merges made since the last call. False if it is better made anew. */
  follow(columns: Columns): boolean {
    const { forest } = this;
    if (columns.roots !== this.layout) return false;
    const changed = new Set(forest.merges.slice(this.merges).map(({ a }) => forest.rootOf(a.root)));
    for (const root of changed) this.aim(root, columns);
    this.merges = forest.merges.length;
    return this.idle < 0.1 * this.leaves.length;
  }

  private aim(root: number, { columnOf, pinned }: Columns): void {
    const { forest, indexOf } = this;
    for (let i = 0, leaf = root; i < forest.counts[root]; i++, leaf = forest.next[leaf]) {
      const p = indexOf[leaf];
      if (p < 0) continue;
      this.columns[p] = columnOf[root];
      this.shares[p] = forest.leafWeights[leaf] / forest.weights[root];
      if (!pinned[root]) continue;
      indexOf[leaf] = -1;
      this.idle++;
    }
  }
}

/** Rows of mean terms, from the backend's sums. */
export function kernelRows(
  space: Space,
  frame: Frame,
  terms: PairTerms,
  forest: Forest,
  run: Run,
): RowSource {
  let held: { targets: Targets; sums: GroupSums } | undefined;
  return {
    error: terms.error,
    toLength: (value) => terms.length(value),
    toValue: (length) => terms.term(length),
    fill(roots, rows, columns, pace) {
      if (!held?.targets.follow(columns)) {
        held?.sums.release();
        const targets = new Targets(forest, columns);
        const members = { sources: space, weights: forest.leafWeights };
        held = { targets, sums: new GroupSums(space.pick(targets.leaves), frame, terms, run, members) };
      }
      const { targets, sums } = held;
      const groups = roots.map((root) => forest.members(forest.branch(root)));
      return sums.forEach(groups, pace, (i, byTarget) => {
        rows[i].fill(0);
        if (terms.adds)
          gatherMeans(rows[i], byTarget, targets.columns, targets.shares, 1 / forest.weights[roots[i]]);
        else gatherGreatest(rows[i], byTarget, targets.columns);
      });
    },
    mix: terms.adds ? average : greatest,
  };
}
