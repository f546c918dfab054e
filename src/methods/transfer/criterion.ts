import type { Progress } from '../../base/progress.ts';
import type { Quantizer } from '../../exact/filter/quantizer.ts';
import type { Space } from '../../space/space.ts';
import type { Mover } from './descend.ts';
import type { Groups } from './groups.ts';

/** A place must beat the best so far by this share, or rounding could toss a tied row to and fro. */
const CLEAR_GAIN = 2 ** -40;

/** The rows to be partitioned. Their masses times `unit` are the caller's weights. */
export interface Problem {
  space: Space;
  quantizer: Quantizer;
  masses?: Float64Array;
  unit: number;
}

/** A row's best group is its own unless a move clearly helps, and else the lowest on a tie. */
export interface Criterion extends Mover {
  /** Lower is better. Unlike the objective, it stays within float64's range. */
  score(): number;
}

/** Puts a criterion on a partition. It may share storage with the one before, which is then spent. */
export type Judge = (groups: Groups, progress: Progress) => Promise<Criterion>;

export function clearlyUnder(score: number, best: number): boolean {
  return score + CLEAR_GAIN * Math.abs(score) < best;
}
