import { where } from '../../base/arrays.ts';
import { ForelError } from '../../base/errors.ts';
import type { Progress } from '../../base/progress.ts';
import type { Problem } from './criterion.ts';

/** The most sums held, one for each row and cluster. */
const MOST_SUMS = 2 ** 25;
/** A sum is computed again once it falls below this share of its peak, since cancellation has then lost digits. */
const MIN_REMAINING_SHARE = 2 ** -10;

/**
 * One group's sums: each row's Σ w·d^r to the group, the peak of each of those, and the total over the group's own
 * pairs.
 */
interface Column {
  sums: Float64Array;
  peaks: Float64Array;
  pairs: number;
}

/**
 * Each row's Σ w·d^r to each group, in float64. Setting up measures all pairs, and a move measures one row against
 * all.
 */
export class PowerSums {
  private readonly problem: Problem;
  private readonly power: (square: number) => number;
  private readonly masses: Float64Array;
  /** The rows that have mass. */
  private readonly rows: Int32Array;
  private labels?: Int32Array;
  private columns: Column[] = [];

  constructor(problem: Problem, power: (square: number) => number) {
    const { size } = problem.space;
    this.problem = problem;
    this.power = power;
    this.masses = problem.masses ?? new Float64Array(size).fill(1);
    this.rows = where(size, (row) => this.masses[row] > 0);
  }

  /** Σ w·w'·d^r over a group's unordered pairs. */
  pairs(group: number): number {
    return this.columns[group].pairs;
  }

  about(row: number, group: number): number {
    return this.columns[group].sums[row];
  }

  /** Σ w·w'·d^r over all unordered pairs. */
  whole(): number {
    let sum = 0;
    for (const { sums } of this.columns) for (const row of this.rows) sum += this.masses[row] * sums[row];
    return sum / 2;
  }

  /** Switches to another partition. If few rows differ, as is common between restarts, it moves only those. */
  async reset(labels: Int32Array, progress: Progress): Promise<void> {
    const changed = this.rows.filter((row) => labels[row] !== this.labels?.[row]);
    if (changed.length > this.rows.length / 4) return this.sumAll(labels, progress);
    for (const row of changed) {
      await this.move(row, labels[row], progress);
      await progress.step();
    }
  }

  async move(row: number, to: number, progress: Progress): Promise<void> {
    const { rows, masses } = this;
    const labels = this.labels as Int32Array;
    const from = labels[row];
    const [left, joined] = [this.column(from), this.column(to)];
    labels[row] = to;
    for (const other of rows) {
      const term = masses[row] * this.term(row, other);
      left.sums[other] -= term;
      joined.sums[other] += term;
      joined.peaks[other] = Math.max(joined.peaks[other], joined.sums[other]);
    }
    const members = rows.filter((other) => labels[other] === from);
    for (const other of rows) {
      if (left.sums[other] >= MIN_REMAINING_SHARE * left.peaks[other]) continue;
      const sum = members.reduce((total, member) => total + masses[member] * this.term(member, other), 0);
      left.sums[other] = left.peaks[other] = sum;
      if (progress.due) await progress.step();
    }
    this.countPairs(labels);
  }

  private async sumAll(labels: Int32Array, progress: Progress): Promise<void> {
    const { rows, masses } = this;
    this.labels = labels.slice();
    this.columns = [];
    this.column(rows.reduce((most, row) => Math.max(most, labels[row]), 0));
    const own = new Float64Array(this.columns.length);
    for (let i = 0; i < rows.length; i++) {
      const row = rows[i];
      const { sums } = this.columns[labels[row]];
      own.fill(0);
      for (let j = 0; j < i; j++) {
        const term = this.term(row, rows[j]);
        sums[rows[j]] += masses[row] * term;
        own[labels[rows[j]]] += masses[rows[j]] * term;
      }
      for (const [group, column] of this.columns.entries()) column.sums[row] = own[group];
      if (progress.due) await progress.step((i / rows.length) ** 2);
    }
    for (const { sums, peaks } of this.columns) peaks.set(sums);
    this.countPairs(labels);
  }

  private countPairs(labels: Int32Array): void {
    for (const column of this.columns) column.pairs = 0;
    for (const row of this.rows) {
      const column = this.columns[labels[row]];
      column.pairs += (this.masses[row] * column.sums[row]) / 2;
    }
  }

  private column(group: number): Column {
    const { size } = this.problem.space;
    if ((group + 1) * size > MOST_SUMS) {
      throw new ForelError(
        'too-large',
        `unless r is 2, rows times clusters may be at most ${MOST_SUMS}, not ${size} x ${group + 1}; raise beta`,
      );
    }
    while (this.columns.length <= group) {
      this.columns.push({ sums: new Float64Array(size), peaks: new Float64Array(size), pairs: 0 });
    }
    return this.columns[group];
  }

  private term(a: number, b: number): number {
    const { quantizer, space } = this.problem;
    return this.power(quantizer.square(space, a, space, b));
  }
}
