import type { Pace } from '../../call/pace.ts';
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
