import type { Pace } from '../call/pace.ts';
import type { Run } from '../call/run.ts';
import type { Frame } from '../filter/frame.ts';
import { GroupSums } from '../pairs/group-sums.ts';
import type { PairTerms } from '../pairs/pair-terms.ts';
import type { Space } from '../space/space.ts';
import { identity } from '../structures/arrays.ts';
import type { Forest } from './forest.ts';
import type { PairMeans } from './pair-means.ts';

/** The clusters that a row has an entry for. Some may have merged away since. */
export interface Columns {
  roots: Int32Array;
  /** By root. */
  columnOf: Int32Array;
  /** Set for a root whose row is held for good, so that a source need not fill its column. */
  pinned: Uint8Array;
}

/** Makes and merges rows: one cluster's distances to all others, as values that rise with length. */
export interface RowSource {
  /** A bound on the relative error of the lengths; 0 when every backend gets the same. */
  error: number;
  toLength(value: number): number;
  toValue(length: number): number;
  fill(roots: number[], rows: Float64Array[], columns: Columns, pace: Pace): Promise<void>;
  /** Turns `row` into that of the union, as a mean weighted by the two clusters. */
  mix(row: Float64Array, weight: number, other: Float64Array, otherWeight: number): void;
}

function average(row: Float64Array, weight: number, other: Float64Array, otherWeight: number): void {
  const share = weight / (weight + otherWeight);
  const rest = otherWeight / (weight + otherWeight);
  for (let c = 0; c < row.length; c++) row[c] = share * row[c] + rest * other[c];
}

function greatest(row: Float64Array, _: number, other: Float64Array): void {
  for (let c = 0; c < row.length; c++) row[c] = Math.max(row[c], other[c]);
}

/** Rows of lengths measured on the host, for a caller's matrix and for powers that float64 terms cannot hold. */
export function hostRows(forest: Forest, means: PairMeans): RowSource {
  const { mean } = means;
  return {
    error: 0,
    toLength: (value) => value,
    toValue: (length) => length,
    async fill(roots, rows, columns, pace) {
      for (const [i, root] of roots.entries()) {
        for (let c = 0; c < columns.roots.length; c++) {
          const other = columns.roots[c];
          if (other !== root && forest.nodes[other] >= 0) rows[i][c] = means.between(root, other);
        }
        if (pace.due) await pace.step();
      }
    },
    mix(row, weight, other, otherWeight) {
      for (let c = 0; c < row.length; c++) row[c] = mean.mix(row[c], weight, other[c], otherWeight);
    },
  };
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

/** Rows of mean terms, from the backend's sums over the leaves whose clusters are not pinned. */
export function kernelRows(
  space: Space,
  frame: Frame,
  terms: PairTerms,
  forest: Forest,
  run: Run,
): RowSource {
  const { weights, leafWeights } = forest;
  let targets: Int32Array = identity(forest.size);
  let sums: GroupSums | undefined;
  /** By target: its cluster's column, and its share of that cluster's weight. */
  const columnOfTarget = new Int32Array(forest.size);
  const shares = new Float64Array(forest.size);

  function aim(columns: Columns): GroupSums {
    const { columnOf, pinned } = columns;
    let needed = 0;
    for (let p = 0; p < targets.length; p++) {
      const root = forest.rootOf(targets[p]);
      columnOfTarget[p] = columnOf[root];
      shares[p] = leafWeights[targets[p]] / weights[root];
      needed += 1 - pinned[root];
    }
    if (sums && needed > 0.9 * targets.length) return sums;
    sums?.release();
    // Cluster by cluster, so that rows are filled from left to right.
    const clusters = Array.from(forest.roots(), (root) =>
      pinned[root] ? [] : [...forest.members(forest.branch(root))],
    );
    targets = Int32Array.from(clusters.flat());
    sums = new GroupSums(space.pick(targets), frame, terms, run, { sources: space, weights: leafWeights });
    return aim(columns);
  }

  return {
    error: terms.error,
    toLength: (value) => terms.length(value),
    toValue: (length) => terms.term(length),
    fill(roots, rows, columns, pace) {
      const groups = roots.map((root) => forest.members(forest.branch(root)));
      return aim(columns).forEach(groups, pace, (i, byTarget) => {
        rows[i].fill(0);
        if (terms.adds) gatherMeans(rows[i], byTarget, columnOfTarget, shares, 1 / weights[roots[i]]);
        else gatherGreatest(rows[i], byTarget, columnOfTarget);
      });
    },
    mix: terms.adds ? average : greatest,
  };
}
