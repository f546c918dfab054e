import type { Pace } from '../call/pace.ts';
import type { GroupSums } from '../pairs/group-sums.ts';
import type { PairTerms } from '../pairs/pair-terms.ts';
import type { Forest } from './forest.ts';
import type { PairMeans } from './pair-means.ts';

/** The clusters that a row has an entry for. Some may have merged away since. */
export interface Columns {
  roots: Int32Array;
  /** By root. */
  columnOf: Int32Array;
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

/** Rows of mean terms, from the backend's sums. */
export function kernelRows(forest: Forest, terms: PairTerms, sums: GroupSums): RowSource {
  const { weights, leafWeights } = forest;
  const columnOfLeaf = new Int32Array(forest.size);

  function gather(row: Float64Array, weight: number, byLeaf: Float64Array, roots: Int32Array): void {
    row.fill(0);
    if (terms.adds) {
      for (let p = 0; p < byLeaf.length; p++) row[columnOfLeaf[p]] += leafWeights[p] * byLeaf[p];
      for (let c = 0; c < row.length; c++) row[c] /= weight * weights[roots[c]];
    } else {
      for (let p = 0; p < byLeaf.length; p++)
        row[columnOfLeaf[p]] = Math.max(row[columnOfLeaf[p]], byLeaf[p]);
    }
  }

  return {
    error: terms.error,
    toLength: (value) => terms.length(value),
    toValue: (length) => terms.term(length),
    fill(roots, rows, columns, pace) {
      for (let p = 0; p < forest.size; p++) columnOfLeaf[p] = columns.columnOf[forest.rootOf(p)];
      const groups = roots.map((root) => forest.members(forest.branch(root)));
      return sums.forEach(groups, pace, (i, byLeaf) =>
        gather(rows[i], weights[roots[i]], byLeaf, columns.roots),
      );
    },
    mix: terms.adds ? average : greatest,
  };
}
