import type { Progress } from '../../base/progress.ts';
import type { Quantizer } from '../../exact/filter/quantizer.ts';
import type { Space } from '../../space/space.ts';
import type { Mover } from './descend.ts';
import type { Groups } from './groups.ts';

/** A score must beat the best so far by this share. Otherwise rounding could move a tied row back and forth. */
const MIN_RELATIVE_GAIN = 2 ** -40;

/** The rows to be partitioned. Their masses times `unit` are the caller's weights. */
export interface Problem {
  space: Space;
  quantizer: Quantizer;
  masses?: Float64Array;
  unit: number;
}

/**
 * A `Mover` with a score, so that runs can be compared. A row stays in its group unless a move clearly helps; of
 * equal moves it takes the lowest group.
 */
export interface Criterion extends Mover {
  /** Lower is better. Unlike the objective, it stays within float64's range. */
  score(): number;
}

/**
 * Builds a criterion for a partition. It may reuse the storage of the previous one, which must not be used
 * afterwards.
 */
export type Judge = (groups: Groups, progress: Progress) => Promise<Criterion>;

export function clearlyUnder(score: number, best: number): boolean {
  return score + MIN_RELATIVE_GAIN * Math.abs(score) < best;
}
