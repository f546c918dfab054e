// Rows of the distance matrix between clusters, computed by kernels when the cache lacks them.

import type { Call } from '../../backend/call.ts';
import type { Quantizer } from '../../exact/filter/quantizer.ts';
import { GroupSums } from '../../exact/pairs/group-sums.ts';
import type { PairTerms } from '../../exact/pairs/pair-terms.ts';
import type { Space } from '../../space/space.ts';
import type { Forest } from './forest.ts';
import type { Columns, LinkageUpdate, RowSource } from './rows.ts';

/** The targets are packed again when less than this share of their leaves is still needed. */
const MIN_WANTED_SHARE = 0.85;

// Each linkage has its own loops. With shared loops, a program that uses two linkages would pay for a function call
// per entry.
const AVERAGE: LinkageUpdate = {
  rows(row, weight, other, otherWeight) {
    const share = weight / (weight + otherWeight);
    const rest = otherWeight / (weight + otherWeight);
    for (let c = 0; c < row.length; c++) row[c] = share * row[c] + rest * other[c];
  },
  columns(row, { columns, weights, size }, first) {
    for (let at = 2 * first; at < 2 * size; at += 2) {
      const total = weights[at] + weights[at + 1];
      row[columns[at]] =
        (weights[at] / total) * row[columns[at]] + (weights[at + 1] / total) * row[columns[at + 1]];
      row[columns[at + 1]] = Infinity;
    }
  },
};

/** Scratch space for `greater`, which picks by index to avoid a branch that is mispredicted half the time. */
const pair = new Float64Array(2);
function greater(x: number, y: number): number {
  pair[0] = x;
  pair[1] = y;
  return pair[+(y > x)];
}

const GREATEST: LinkageUpdate = {
  rows(row, _, other) {
    for (let c = 0; c < row.length; c++) row[c] = greater(row[c], other[c]);
  },
  columns(row, { columns, size }, first) {
    for (let at = 2 * first; at < 2 * size; at += 2) {
      row[columns[at]] = greater(row[columns[at]], row[columns[at + 1]]);
      row[columns[at + 1]] = Infinity;
    }
  },
};

/** The leaves to which matrix rows are measured, grouped by cluster. */
class Targets {
  readonly leaves: Int32Array;
  private readonly forest: Forest;
  /** Each leaf's share of its cluster's weight. */
  private readonly shares: Float64Array;
  /** By cluster: where its leaves end, and its column, or -1 if it is not wanted now. */
  private readonly ends: Int32Array;
  private readonly columns: Int32Array;
  /** By dendrogram node: the index of its cluster in these arrays, or -1. */
  private readonly clusterOf: Int32Array;

  constructor(forest: Forest, given: Int32Array) {
    const { counts, nodes, leafWeights, weights } = forest;
    // Sorted by size, so that the processor can predict the length of each inner loop.
    const roots = given.toSorted((a, b) => counts[a] - counts[b]);
    this.forest = forest;
    this.leaves = new Int32Array(roots.reduce((total, root) => total + counts[root], 0));
    this.shares = new Float64Array(this.leaves.length);
    this.ends = new Int32Array(roots.length);
    this.columns = new Int32Array(roots.length);
    this.clusterOf = new Int32Array(2 * forest.size).fill(-1);
    for (let t = 0, p = 0; t < roots.length; t++) {
      const root = roots[t];
      this.clusterOf[nodes[root]] = t;
      for (const leaf of forest.members(forest.branch(root))) {
        this.leaves[p] = leaf;
        this.shares[p++] = leafWeights[leaf] / weights[root];
      }
      this.ends[t] = p;
    }
  }

  /**
   * Selects the columns to fill. Returns false if the targets must be rebuilt: a cluster is missing, or too few are
   * needed.
   */
  aim({ roots, columnOf }: Columns): boolean {
    const { counts, nodes } = this.forest;
    let wanted = 0;
    this.columns.fill(-1);
    for (let i = 0; i < roots.length; i++) {
      const t = this.clusterOf[nodes[roots[i]]];
      if (t < 0) return false;
      this.columns[t] = columnOf[roots[i]];
      wanted += counts[roots[i]];
    }
    return wanted >= MIN_WANTED_SHARE * this.leaves.length;
  }

  gatherMeans(row: Float64Array, byLeaf: Float64Array, factor: number): void {
    const { ends, columns, shares } = this;
    for (let t = 0, p = 0; t < ends.length; t++) {
      let sum = 0;
      for (const end = ends[t]; p < end; p++) sum += shares[p] * byLeaf[p];
      if (columns[t] >= 0) row[columns[t]] = factor * sum;
    }
  }

  gatherGreatest(row: Float64Array, byLeaf: Float64Array): void {
    const { ends, columns } = this;
    for (let t = 0, p = 0; t < ends.length; t++) {
      let most = p;
      for (const end = ends[t]; ++p < end; ) most += (p - most) & -+(byLeaf[p] > byLeaf[most]);
      if (columns[t] >= 0) row[columns[t]] = byLeaf[most];
    }
  }
}

/**
 * A source of matrix rows whose entries are the mean term (a power of the length) between two clusters, from the
 * backend's sums.
 */
export function kernelRows(
  space: Space,
  quantizer: Quantizer,
  terms: PairTerms,
  forest: Forest,
  call: Call,
): RowSource {
  let held: { targets: Targets; sums: GroupSums } | undefined;
  return {
    error: terms.error,
    toLength: (value) => terms.length(value),
    toValue: (length) => terms.term(length),
    async fill(roots, rows, columns, progress) {
      if (!held?.targets.aim(columns)) {
        held?.sums.release();
        const targets = new Targets(forest, columns.roots);
        const members = { sources: space, weights: forest.leafWeights };
        targets.aim(columns);
        const leaves = await space.gather(targets.leaves, progress);
        held = { targets, sums: new GroupSums(leaves, quantizer, terms, call, members) };
      }
      const { targets, sums } = held;
      const groups = Array.from(roots, (root) => forest.members(forest.branch(root)));
      return sums.forEach(groups, progress, (i, byLeaf) => {
        if (terms.adds) targets.gatherMeans(rows[i], byLeaf, 1 / forest.weights[roots[i]]);
        else targets.gatherGreatest(rows[i], byLeaf);
      });
    },
    mix: terms.adds ? AVERAGE : GREATEST,
  };
}
