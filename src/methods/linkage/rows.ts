import type { Progress } from '../../base/progress.ts';
import type { PairMeans } from './pair-means.ts';

/** The entries of a matrix row that a source must fill: one for each of `roots`. */
export interface Columns {
  roots: Int32Array;
  /** Each root's column. */
  columnOf: Int32Array;
}

/**
 * The merges in order. Merge i joins `columns[2i + 1]` into `columns[2i]`, and `weights` has the clusters' weights at
 * the same indices.
 */
export interface MergeLog {
  columns: Int32Array;
  weights: Float64Array;
  size: number;
}

/** Lance and Williams' update: computes a merged cluster's entries from those of its two parts. */
export interface LinkageUpdate {
  /** Turns `row` into that of the union. */
  rows(row: Float64Array, weight: number, other: Float64Array, otherWeight: number): void;
  /**
   * Applies the logged merges from `first` on to another cluster's row. The column of an absorbed cluster becomes
   * Infinity.
   */
  columns(row: Float64Array, log: MergeLog, first: number): void;
}

/**
 * Computes and updates matrix rows. A row has one cluster's distances to all others, as values that rise with length.
 */
export interface RowSource {
  /** A bound on the relative error of the lengths; 0 when every backend gets the same. */
  error: number;
  toLength(value: number): number;
  toValue(length: number): number;
  fill(roots: Int32Array, rows: Float64Array[], columns: Columns, progress: Progress): Promise<void>;
  mix: LinkageUpdate;
}

/** The first column from `start` whose entry is at most `limit`, or the row's length. */
export function firstWithin(row: Float64Array, start: number, limit: number): number {
  const size = row.length;
  for (let c = start; c < size; c++) if (row[c] <= limit) return c;
  return size;
}

/** The greatest entry whose true length could be as short as that of the entry `value`. */
export function limitAbove({ toValue, toLength, error }: RowSource, value: number): number {
  return error === 0 || value === Infinity ? value : toValue(toLength(value) * (1 + 3 * error));
}

/** Rows of lengths measured on the host, for a caller's matrix and for powers that float64 terms cannot hold. */
export function hostRows(means: PairMeans): RowSource {
  const { mean } = means;
  return {
    error: 0,
    toLength: (value) => value,
    toValue: (length) => length,
    async fill(roots, rows, columns, progress) {
      for (const [i, root] of roots.entries()) {
        for (const other of columns.roots)
          if (other !== root) rows[i][columns.columnOf[other]] = means.between(root, other);
        if (progress.due) await progress.step();
      }
    },
    mix: {
      rows(row, weight, other, otherWeight) {
        for (let c = 0; c < row.length; c++) row[c] = mean.mix(row[c], weight, other[c], otherWeight);
      },
      columns(row, { columns, weights, size }, first) {
        for (let at = 2 * first; at < 2 * size; at += 2) {
          row[columns[at]] = mean.mix(row[columns[at]], weights[at], row[columns[at + 1]], weights[at + 1]);
          row[columns[at + 1]] = Infinity;
        }
      },
    },
  };
}
