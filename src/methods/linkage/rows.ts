import type { Progress } from '../../base/progress.ts';
import type { PairMeans } from './pair-means.ts';

/** The entries that a source must fill: those of these roots, each in its column. */
export interface Columns {
  roots: Int32Array;
  /** By root. */
  columnOf: Int32Array;
}

/** Merges in order. Merge i joins the columns in slots 2i and 2i + 1 into the first; their weights are beside. */
export interface MergeLog {
  columns: Int32Array;
  weights: Float64Array;
  size: number;
}

/** Gives a union's entries from those of its parts, as a mean weighted by them. */
export interface Mixer {
  /** Turns `row` into that of the union. */
  rows(row: Float64Array, weight: number, other: Float64Array, otherWeight: number): void;
  /** Brings a third cluster's row through the merges from `first` on. A column that goes is left infinite. */
  columns(row: Float64Array, log: MergeLog, first: number): void;
}

/** Makes and merges rows: one cluster's distances to all others, as values that rise with length. */
export interface RowSource {
  /** A bound on the relative error of the lengths; 0 when every backend gets the same. */
  error: number;
  toLength(value: number): number;
  toValue(length: number): number;
  fill(roots: Int32Array, rows: Float64Array[], columns: Columns, progress: Progress): Promise<void>;
  mix: Mixer;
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
