import type { Groups } from './groups.ts';

/** The most entries in the table of rows by groups: 134 MB. Rows that do not fit have no bounds. */
const MAX_ENTRIES = 2 ** 24;
/**
 * A relative safety margin. It is far above the rounding error of a centroid, relative to its group's radius, and of
 * a distance to it.
 */
const MARGIN = 2 ** -24;

/**
 * Lower bounds on the distances from rows to centroids, after Elkan: a distance has fallen by no more than the
 * centroid has travelled since it was measured. Late passes move few rows, so most distances need no new look.
 */
export class CentroidBounds {
  private readonly groups: Groups;
  private readonly count: number;
  /** By row, then group: the distance when it was last measured, plus what the centroid had travelled by then. */
  private readonly table: Float64Array;
  private readonly travelled: Float64Array;

  constructor(groups: Groups, entries = MAX_ENTRIES) {
    this.groups = groups;
    this.count = groups.size;
    this.table = new Float64Array(Math.min(entries, groups.labels.length * groups.size));
    this.travelled = new Float64Array(groups.size);
  }

  /** A lower bound on what `measure` would give. */
  least(row: number, group: number): number {
    const at = row * this.count + group;
    const distance = at < this.table.length ? this.table[at] - this.travelled[group] : 0;
    return distance > 0 ? distance * distance : 0;
  }

  /** d²(row, centroid) for a group that has mass. */
  measure(row: number, group: number): number {
    const at = row * this.count + group;
    const square = this.groups.squareToCentroid(row, group);
    if (at < this.table.length) this.table[at] = (Math.sqrt(square) + this.travelled[group]) * (1 - MARGIN);
    return square;
  }

  /** Moves a row that has mass, and is not alone in its group. */
  move(row: number, to: number): void {
    const { groups, travelled } = this;
    const from = groups.labels[row];
    travelled[from] += this.roundingMargin(from);
    if (groups.mass(to) > 0) travelled[to] += this.pull(row, to) + this.roundingMargin(to);
    groups.move(row, to);
    travelled[from] += this.pull(row, from) + this.roundingMargin(from);
    travelled[to] += this.roundingMargin(to);
  }

  /** How far a group's centroid would move if the row, which is not in it, joined. */
  private pull(row: number, group: number): number {
    const { groups } = this;
    const weight = groups.massOf(row);
    return Math.sqrt(groups.squareToCentroid(row, group)) * (weight / (groups.mass(group) + weight));
  }

  /** A bound on how far rounding may have displaced a group's centroid. */
  private roundingMargin(group: number): number {
    const { groups } = this;
    return (MARGIN * Math.sqrt(Math.abs(groups.pairSquares(group)))) / groups.mass(group);
  }
}
