import type { Pace } from '../../call/pace.ts';
import type { Frame } from '../../filter/frame.ts';
import type { Space } from '../../space/space.ts';
import type { Groups } from '../centers/groups.ts';

/** A place must beat the best so far by this share, or rounding could toss a tied row to and fro. */
const CLEAR_GAIN = 2 ** -40;

/** The rows to be partitioned. Their masses times `unit` are the caller's weights. */
export interface Problem {
  space: Space;
  frame: Frame;
  masses?: Float64Array;
  unit: number;
}

export interface Report {
  objective: number;
  logDeterminant?: number;
}

/** A partition under a criterion, kept up to date as rows move. */
export interface Criterion {
  readonly groups: Groups;
  /** The best group for a row that has mass: its own unless a move clearly helps, else the lowest on a tie. */
  bestGroup(row: number): number;
  move(row: number, to: number, pace: Pace): void | Promise<void>;
  /** Lower is better. Unlike the objective, it stays within float64's range. */
  score(): number;
  report(): Report;
}

/** Puts a criterion on a partition. It may share storage with the one before, which is then spent. */
export type Judge = (groups: Groups, pace: Pace) => Promise<Criterion>;

export function clearlyUnder(score: number, best: number): boolean {
  return score + CLEAR_GAIN * Math.abs(score) < best;
}

/** Visits every row that has mass, moves it to its best group, and tells whether any moved. */
export async function pass(
  criterion: Criterion,
  pace: Pace,
  onMoved?: (row: number) => unknown,
): Promise<boolean> {
  const { groups } = criterion;
  const { labels } = groups;
  let moved = false;
  for (let row = 0; row < labels.length; row++) {
    if (row % 16 === 0 && pace.due) await pace.step(row / labels.length);
    if (groups.massOf(row) === 0) continue;
    const best = criterion.bestGroup(row);
    if (best === labels[row]) continue;
    await criterion.move(row, best, pace);
    moved = true;
    if (onMoved) await onMoved(row);
  }
  await pace.step(1);
  return moved;
}
