import type { Pace } from '../../call/pace.ts';
import { findDuplicates } from '../../space/duplicates.ts';
import type { Space } from '../../space/space.ts';
import { where } from '../../structures/arrays.ts';
import { countSizes } from '../../structures/labels.ts';
import type { Iterated } from '../../types.ts';
import type { LengthSums } from './length-sums.ts';
import { SumBounds } from './sum-bounds.ts';
import { WithinMean } from './within-mean.ts';

interface Move {
  row: number;
  to: number;
  /** The row's mean length to the others of its cluster, less that to the cluster `to`. */
  gap: number;
}

/** A gap or a fall must pass this share, or rounding could toss a tied row to and fro. */
const CLEAR = 2 ** -42;

/** Whether the mean within clusters falls when a move swaps the sum `lost` for `gained` and adds `pairs` pairs. */
function falls(lost: number, gained: number, pairs: number, mean: number): boolean {
  return gained - lost - mean * pairs < -CLEAR * (lost + gained + mean * Math.abs(pairs));
}

/**
 * Thorndike's moves. Bounds from the backend give each row a *hope*, the most that its gap can be; rows are settled
 * in float64 by falling hope until none can beat the best.
 */
export class Misplaced {
  readonly labels: Int32Array;
  readonly sizes: Int32Array;
  readonly mean: WithinMean;
  private readonly space: Space;
  private readonly bounds: SumBounds;
  private readonly first: Int32Array;
  private readonly hopes: Float64Array;
  /** The relative error of a float64 sum over a cluster. */
  private readonly rounding: number;
  /** The row measured last, its lengths to all rows, and their sums by cluster. */
  private measured = -1;
  private readonly lengths: Float64Array;
  private readonly sums: Float64Array;

  private constructor(
    space: Space,
    labels: Int32Array,
    sizes: Int32Array,
    bounds: SumBounds,
    mean: WithinMean,
  ) {
    this.space = space;
    this.labels = labels;
    this.sizes = sizes;
    this.bounds = bounds;
    this.mean = mean;
    this.first = findDuplicates(space.rows).first;
    this.hopes = new Float64Array(space.size);
    this.rounding = (space.size + 4) * Number.EPSILON;
    this.lengths = new Float64Array(space.size);
    this.sums = new Float64Array(sizes.length);
  }

  /** Takes over `labels`, in which none of the `count` clusters is empty. `entries` limits the table of bounds. */
  static async start(
    space: Space,
    labels: Int32Array,
    count: number,
    sums: LengthSums,
    pace: Pace,
    entries?: number,
  ): Promise<Misplaced> {
    const sizes = countSizes(labels, count);
    const bounds = new SumBounds(labels, sizes, sums, entries);
    const mean = new WithinMean(space, labels, sizes, await bounds.start(pace), sums.error);
    return new Misplaced(space, labels, sizes, bounds, mean);
  }

  /** Moves rows until none is misplaced, at most n in an iteration. `tell` gets the start, as row -1, and each move. */
  async run(
    maxIterations: number,
    pace: Pace,
    tell?: (iteration: number, row: number) => unknown,
  ): Promise<Iterated> {
    const { size } = this.space;
    // Stages within a move are too short to report.
    const within = pace.part(0, 0);
    // From an estimate, the objectives shown would jump when it is settled.
    if (tell) await this.mean.settle(within);
    await tell?.(0, -1);

    let move = await this.find(within);
    let iterations = 0;
    let converged = false;
    for (let moves = 0; !converged && iterations < maxIterations; ) {
      iterations++;
      converged = !move;
      for (; move && moves < iterations * size; moves++) {
        await this.apply(move, within);
        if (tell) await tell(iterations, move.row);
        await pace.step(moves / (moves + size / 4));
        move = await this.find(within);
      }
    }
    return { iterations, converged };
  }

  /** Of the moves that lower the mean, the one of greatest gap; on a tie the lowest row, then cluster. */
  private async find(pace: Pace): Promise<Move | undefined> {
    const { hopes, labels, first } = this;
    const likeliest = this.survey();
    if (likeliest < 0) return undefined;
    let best = await this.bestMoveOf(likeliest, pace);
    const open = (row: number): boolean => hopes[row] > 0 && hopes[row] >= (best?.gap ?? 0);
    const rivals = where(hopes.length, (row) => open(row) && this.refine(row) > 0 && open(row));

    // Equal rows of one cluster have the same moves.
    const keyOf = (row: number): number => first[row] * this.sizes.length + labels[row];
    const known = new Map([[keyOf(likeliest), best]]);
    for (const row of rivals.sort((a, b) => hopes[b] - hopes[a])) {
      if (!open(row)) break;
      if (!known.has(keyOf(row))) known.set(keyOf(row), await this.bestMoveOf(row, pace));
      const move = known.get(keyOf(row));
      if (move && (!best || (move.gap - best.gap || best.row - row) > 0)) best = { ...move, row };
    }
    return best;
  }

  private async apply({ row, to }: Move, pace: Pace): Promise<void> {
    const { labels, sizes, sums, bounds } = this;
    const from = labels[row];
    if (this.measured !== row) this.measure(row);
    this.measured = -1;
    const pairs = sizes[to]++ - --sizes[from];
    labels[row] = to;
    await bounds.follow(this.lengths, from, to, pace);
    bounds.settle(row, sums, this.rounding);
    await this.mean.follow(sums[from], sums[to], pairs, pace);
  }

  /** Gives every row a hope, and returns the row of the greatest, or -1 if no row has any. */
  private survey(): number {
    const { hopes, labels, sizes } = this;
    const { own, floor } = this.bounds;
    const up = 1 + 3 * this.rounding;
    let likeliest = -1;
    let most = 0;
    for (let row = 0; row < hopes.length; row++) {
      const others = sizes[labels[row]] - 1;
      hopes[row] = others === 0 ? 0 : (own[row] * up) / others - floor[row];
      if (hopes[row] > most && this.refine(row) > most) [likeliest, most] = [row, hopes[row]];
    }
    return likeliest;
  }

  /** Lowers a row's hope to that of the moves that may lower the mean, if the table has the row. */
  private refine(row: number): number {
    const { bounds, sizes, hopes } = this;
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

  private measure(row: number): void {
    const { space, labels, lengths, sums } = this;
    sums.fill(0);
    for (let other = 0; other < lengths.length; other++) {
      lengths[other] = space.length(row, other);
      sums[labels[other]] += lengths[other];
    }
    this.measured = row;
  }

  private async bestMoveOf(row: number, pace: Pace): Promise<Move | undefined> {
    const { sizes, sums, mean } = this;
    if (pace.due) await pace.step();
    this.measure(row);
    this.bounds.settle(row, sums, this.rounding);
    const from = this.labels[row];
    const own = sums[from] / (sizes[from] - 1);
    let best: Move | undefined;
    for (let to = 0; to < sizes.length; to++) {
      const gap = own - sums[to] / sizes[to];
      if (to === from || gap <= (best?.gap ?? CLEAR * own)) continue;
      const fallsAt = (side: number): boolean =>
        falls(sums[from], sums[to], sizes[to] - sizes[from] + 1, mean.value + side * mean.slack);
      if (fallsAt(-1) !== fallsAt(1)) await mean.settle(pace);
      if (fallsAt(0)) best = { row, to, gap };
    }
    return best;
  }
}
