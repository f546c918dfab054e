// Finds Thorndike's next move without measuring every row: an upper bound on each row's gain says which few to
// measure.

import { padded } from '../../backend/contract.ts';
import type { Workspace } from '../../backend/cpu/workspace.ts';
import { countSizes } from '../../base/labels.ts';
import type { Progress } from '../../base/progress.ts';
import type { Iterated } from '../../base/types.ts';
import type { LengthSums } from '../../exact/pairs/length-sums.ts';
import { LengthRows } from '../../exact/settle/length-rows.ts';
import { findDuplicates } from '../../space/duplicates.ts';
import type { Space } from '../../space/space.ts';
import { ENTRIES, SumBounds } from './sum-bounds.ts';
import { WithinMean } from './within-mean.ts';

interface Move {
  row: number;
  to: number;
  /** The row's mean length to the others of its cluster, less that to the cluster `to`. */
  gap: number;
}

/**
 * A gap, or a fall in the mean, must exceed this share of its terms. Otherwise rounding could move a tied row back
 * and forth.
 */
const MIN_RELATIVE_GAIN = 2 ** -42;

/** The number of rows whose lengths to all rows are cached. */
const CACHED_ROWS = 8;

/** Whether the mean within clusters falls when a move swaps the sum `lost` for `gained` and adds `pairs` pairs. */
function falls(lost: number, gained: number, pairs: number, mean: number): boolean {
  return gained - lost - mean * pairs < -MIN_RELATIVE_GAIN * (lost + gained + mean * Math.abs(pairs));
}

/**
 * Makes Thorndike's moves. A row's *hope* is an upper bound on its gap, from the backend's sums. Rows are settled in
 * float64 in order of falling hope, until no other can beat the best move.
 */
export class Misplaced {
  /** Each row's cluster. The array is in the workspace's memory. */
  readonly labels: Int32Array;
  readonly sizes: Int32Array;
  readonly mean: WithinMean;
  private readonly bounds: SumBounds;
  private readonly first: Int32Array;
  private readonly workspace: Workspace;
  private readonly rows: LengthRows;
  /** The relative error of a float64 sum over a cluster. */
  private readonly rounding: number;
  /**
   * The rows measured last, oldest first, with their lengths to all rows. The runner-up for one move often makes the
   * next.
   */
  private readonly recent = new Map<number, Float64Array>();
  /** The row whose lengths are summed by cluster in `sums`. */
  private summed = -1;
  private lastGap = 0;
  private readonly sums: Float64Array;

  private constructor(
    space: Space,
    labels: Int32Array,
    sizes: Int32Array,
    bounds: SumBounds,
    mean: WithinMean,
    workspace: Workspace,
    first: Int32Array,
    rows: LengthRows,
  ) {
    this.labels = labels;
    this.sizes = sizes;
    this.bounds = bounds;
    this.mean = mean;
    this.workspace = workspace;
    this.first = first;
    this.rows = rows;
    this.rounding = (space.size + 4) * Number.EPSILON;
    this.sums = workspace.array(Float64Array, sizes.length);
  }

  /**
   * The workspace size in bytes for `count` clusters: the table of bounds, two copies of the rows, and the per-row
   * arrays.
   */
  static bytes(space: Space, count: number): number {
    return (
      8 * Math.min(ENTRIES, space.size * count) +
      2 * LengthRows.bytes(space) +
      (8 * padded(space.size) + 128) * (CACHED_ROWS + 12)
    );
  }

  /**
   * Starts from the labels `given`, whose `count` clusters must all have rows. `entries` limits the table of bounds.
   */
  static async start(
    space: Space,
    given: Int32Array,
    count: number,
    sums: LengthSums,
    workspace: Workspace,
    progress: Progress,
    entries = ENTRIES,
  ): Promise<Misplaced> {
    const labels = workspace.array(Int32Array, given.length);
    labels.set(given);
    const sizes = countSizes(labels, count);
    const bounds = new SumBounds(labels, sizes, sums, workspace, entries);
    const mean = new WithinMean(space, workspace, labels, sizes, await bounds.start(progress), sums.error);
    const { first } = await findDuplicates(space.rows, progress);
    return new Misplaced(
      space,
      labels,
      sizes,
      bounds,
      mean,
      workspace,
      first,
      await LengthRows.of(space, workspace, progress),
    );
  }

  /** Moves rows until none is misplaced, at most n in an iteration. `onMove` gets the start, as row -1, and each move. */
  async run(
    maxIterations: number,
    progress: Progress,
    onMove?: (iteration: number, row: number) => unknown,
  ): Promise<Iterated> {
    const size = this.labels.length;
    // Stages within a move are too short to report.
    const within = progress.at(0);
    // The mean is settled first. Otherwise the reported objectives would jump when its estimate is replaced.
    if (onMove) await this.mean.settle(within);
    await onMove?.(0, -1);

    let move = await this.find(within);
    let iterations = 0;
    let converged = false;
    for (let moves = 0; !converged && iterations < maxIterations; ) {
      iterations++;
      converged = !move;
      for (; move && moves < iterations * size; moves++) {
        await this.apply(move, within);
        if (onMove) await onMove(iterations, move.row);
        await progress.step(moves / (moves + size / 4));
        move = await this.find(within);
      }
    }
    return { iterations, converged };
  }

  /** Of the moves that lower the mean, the one of greatest gap; on a tie the lowest row, then cluster. */
  private async find(progress: Progress): Promise<Move | undefined> {
    // The best gap falls slowly from move to move, so first try only the rows that could come near the last one.
    const least = 0.8 * this.lastGap;
    let move = await this.findAbove(least, progress);
    if (least > 0 && !(move && move.gap > least))
      move = await this.findAbove(0.99 * (move?.gap ?? 0), progress);
    this.lastGap = move?.gap ?? 0;
    return move;
  }

  /** Like `find`, but the result is sure to be the best move only if its gap is above `least`. */
  private async findAbove(least: number, progress: Progress): Promise<Move | undefined> {
    const { labels, first } = this;
    const { hopes } = this.bounds;
    const hopeful = this.bounds.hopeful(least, 4 * this.rounding);
    const likeliest = this.likeliest(hopeful);
    if (likeliest < 0) return undefined;
    let best = await this.bestMoveOf(likeliest, progress);
    const open = (row: number): boolean => hopes[row] > 0 && hopes[row] >= (best?.gap ?? 0);
    const rivals = hopeful.filter((row) => open(row) && this.refine(row) > 0 && open(row));

    // Equal rows of one cluster have the same moves.
    const keyOf = (row: number): number => first[row] * this.sizes.length + labels[row];
    const known = new Map([[keyOf(likeliest), best]]);
    for (const row of rivals.sort((a, b) => hopes[b] - hopes[a])) {
      if (!open(row)) break;
      if (!known.has(keyOf(row))) known.set(keyOf(row), await this.bestMoveOf(row, progress));
      const move = known.get(keyOf(row));
      if (move && (!best || (move.gap - best.gap || best.row - row) > 0)) best = { ...move, row };
    }
    return best;
  }

  private async apply({ row, to }: Move, progress: Progress): Promise<void> {
    const { labels, sizes, sums, bounds } = this;
    const from = labels[row];
    const lengths = this.measure(row);
    this.summed = -1;
    const pairs = sizes[to]++ - --sizes[from];
    labels[row] = to;
    await bounds.follow(lengths, from, to, progress);
    bounds.settle(row, sums, this.rounding);
    await this.mean.follow(sums[from], sums[to], pairs, progress);
  }

  /** The row with the greatest hope, or -1 if no hope is positive. */
  private likeliest(hopeful: Int32Array): number {
    const { hopes } = this.bounds;
    let likeliest = -1;
    let most = 0;
    for (let i = 0; i < hopeful.length; i++) {
      const row = hopeful[i];
      if (hopes[row] > most && this.refine(row) > most) [likeliest, most] = [row, hopes[row]];
    }
    return likeliest;
  }

  /**
   * Tightens and returns a row's hope, counting only the moves that may lower the mean. A row outside the table keeps
   * its hope.
   */
  private refine(row: number): number {
    const { bounds, sizes } = this;
    const { hopes } = bounds;
    const slot = bounds.slots[row];
    if (slot < 0) return hopes[row];
    const { value, slack } = this.mean;
    const from = this.labels[row];
    const lost = bounds.own[row] * (1 + 3 * this.rounding);
    let floor = Infinity;
    let nearest = Infinity;
    for (let to = 0; to < sizes.length; to++) {
      if (to === from) continue;
      const gained = bounds.least(slot, to);
      const mean = gained / sizes[to];
      const pairs = sizes[to] - sizes[from] + 1;
      if (mean < floor) floor = mean;
      if (mean < nearest && gained - lost < value * pairs + slack * Math.abs(pairs)) nearest = mean;
    }
    bounds.floor[row] = floor;
    hopes[row] = lost / (sizes[from] - 1) - nearest;
    return hopes[row];
  }

  /** Gives a row's lengths to all, and leaves their sums by cluster in `sums`. */
  private measure(row: number): Float64Array {
    const { labels, sums, recent, workspace } = this;
    let lengths = recent.get(row);
    if (!lengths) {
      const [oldest] = recent;
      lengths = recent.size < CACHED_ROWS ? workspace.array(Float64Array, padded(labels.length)) : oldest[1];
      if (recent.size === CACHED_ROWS) recent.delete(oldest[0]);
      this.rows.measure(row, labels.length, lengths);
      recent.set(row, lengths);
    }
    if (this.summed === row) return lengths;
    this.summed = row;
    sums.fill(0);
    if (workspace.code)
      workspace.code.sumByLabel(lengths.byteOffset, labels.byteOffset, labels.length, sums.byteOffset);
    else for (let other = 0; other < labels.length; other++) sums[labels[other]] += lengths[other];
    return lengths;
  }

  private async bestMoveOf(row: number, progress: Progress): Promise<Move | undefined> {
    const { sizes, sums, mean } = this;
    if (progress.due) await progress.step();
    this.measure(row);
    this.bounds.settle(row, sums, this.rounding);
    const from = this.labels[row];
    const own = sums[from] / (sizes[from] - 1);
    let best: Move | undefined;
    for (let to = 0; to < sizes.length; to++) {
      const gap = own - sums[to] / sizes[to];
      if (to === from || gap <= (best?.gap ?? MIN_RELATIVE_GAIN * own)) continue;
      const fallsAt = (side: number): boolean =>
        falls(sums[from], sums[to], sizes[to] - sizes[from] + 1, mean.value + side * mean.slack);
      if (fallsAt(-1) !== fallsAt(1)) await mean.settle(progress);
      if (fallsAt(0)) best = { row, to, gap };
    }
    return best;
  }
}
