// The loop that all one-row methods share: visit each row, move it if that helps, and stop after a pass with no move.

import type { Progress } from '../../base/progress.ts';
import type { Iterated, StepListener } from '../../base/types.ts';
import type { Groups } from './groups.ts';

export interface Report {
  objective: number;
  logDeterminant?: number;
}

/** A partition under a rule for moving one row, kept up to date as rows move. */
export interface Mover {
  readonly groups: Groups;
  /** Whether rows without mass are visited too. Their moves do not keep a run going. */
  readonly visitsWeightless?: boolean;
  bestGroup(row: number): number;
  move(row: number, to: number, progress: Progress): void | Promise<void>;
  report(): Report;
}

export interface MoveStep {
  /** The pass, from 1, and the row that it has just moved; 0 and -1 for the starting clusters. */
  iteration: number;
  row: number;
  labels: Int32Array;
  objective: number;
}

/** Moves each row in turn to its best group, and tells whether one with mass moved. */
async function pass(mover: Mover, progress: Progress, onMoved?: (row: number) => unknown): Promise<boolean> {
  const { groups, visitsWeightless } = mover;
  const { labels } = groups;
  // A listener may be slow, so with one the clock is checked at every row.
  const stride = onMoved ? 1 : 32;
  let moved = false;
  for (let row = 0; row < labels.length; row++) {
    if (row % stride === 0 && progress.due) await progress.step(row / labels.length);
    const hasMass = groups.massOf(row) > 0;
    if (!hasMass && !visitsWeightless) continue;
    const best = mover.bestGroup(row);
    if (best === labels[row]) continue;
    const moving = mover.move(row, best, progress);
    if (moving) await moving;
    moved ||= hasMass;
    if (onMoved) await onMoved(row);
  }
  await progress.step(1);
  return moved;
}

/** Passes over the rows until one moves none. */
export async function descend(
  mover: Mover,
  maxIterations: number,
  progress: Progress,
  onStep?: StepListener<MoveStep>,
): Promise<Iterated> {
  const { labels } = mover.groups;
  let iterations = 0;
  let converged = false;
  const onMove =
    onStep &&
    ((row: number): unknown =>
      onStep({ iteration: iterations, row, labels: labels.slice(), objective: mover.report().objective }));
  await onMove?.(-1);
  // How many passes there will be is unknown; most runs take a dozen.
  const done = (passes: number): number => passes / (passes + 8);
  while (!converged && iterations < maxIterations) {
    converged = !(await pass(mover, progress.part(done(iterations), done(++iterations)), onMove));
  }
  return { iterations, converged };
}
