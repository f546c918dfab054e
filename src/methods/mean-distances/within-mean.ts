import { padded } from '../../backend/contract.ts';
import type { Workspace } from '../../backend/cpu/workspace.ts';
import { membersOf } from '../../base/labels.ts';
import type { Progress } from '../../base/progress.ts';
import { LengthRows } from '../../exact/settle/length-rows.ts';
import type { Space } from '../../space/space.ts';

function sumOf(lengths: Float64Array, count: number): number {
  let sum = 0;
  for (let i = 0; i < count; i++) sum += lengths[i];
  return sum;
}

/**
 * The mean length over all pairs within clusters. It is an estimate that is updated after each move, and measured in
 * float64 only when a decision needs it.
 */
export class WithinMean {
  /** Whether `value` is the float64 mean of the present labels. */
  settled = false;
  private readonly space: Space;
  private readonly workspace: Workspace;
  private readonly labels: Int32Array;
  private readonly sizes: Int32Array;
  /** The relative error of the first total, and of a float64 one. */
  private readonly error: number;
  private readonly rounding: number;
  private pairs: number;
  private total: number;
  /** A bound on the absolute error of `total`. */
  private totalError: number;

  /** `labels` and `sizes` are shared with `Misplaced`, which updates them. */
  constructor(
    space: Space,
    workspace: Workspace,
    labels: Int32Array,
    sizes: Int32Array,
    total: number,
    error: number,
  ) {
    this.space = space;
    this.workspace = workspace;
    this.labels = labels;
    this.sizes = sizes;
    this.rounding = 2 * space.size * Number.EPSILON;
    this.error = error + this.rounding;
    this.pairs = sizes.reduce((sum, size) => sum + (size * (size - 1)) / 2, 0);
    this.total = total;
    this.totalError = total * this.error;
  }

  /** 0 when every row is alone. */
  get value(): number {
    return this.pairs && this.total / this.pairs;
  }

  /** How far settling could move `value`. */
  get slack(): number {
    return this.settled ? 0 : this.pairs && (this.totalError + this.total * this.rounding) / this.pairs;
  }

  /**
   * Updates the mean after a move that removes the sum `lost`, adds the sum `gained`, and changes the number of pairs
   * by `pairs`.
   */
  async follow(lost: number, gained: number, pairs: number, progress: Progress): Promise<void> {
    this.totalError += (lost + gained) * this.rounding + this.total * Number.EPSILON;
    this.total += gained - lost;
    this.pairs += pairs;
    this.settled = false;
    // Subtracting long lengths shrinks the total but not its error, so measure again once the relative error has
    // doubled.
    if (this.totalError > 2 * this.error * this.total) await this.settle(progress);
  }

  async settle(progress: Progress): Promise<void> {
    const { space, workspace } = this;
    const lengths = workspace.array(Float64Array, padded(space.size));
    let total = 0;
    for (const members of membersOf(this.labels, this.sizes.length)) {
      const rows = await LengthRows.of(await space.gather(members, progress), workspace, progress);
      for (let i = 1; i < members.length; i++) {
        rows.measure(i, i, lengths);
        total += sumOf(lengths, i);
        if (progress.due) await progress.step();
      }
      rows.release();
    }
    workspace.free(lengths);
    this.total = total;
    this.totalError = total * this.rounding;
    this.settled = true;
  }
}
