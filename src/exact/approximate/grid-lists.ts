import { pick } from '../../base/arrays.ts';
import type { Block } from './grid.ts';

/** For each point of a grid, the `count` least of the (square, id) pairs offered. Their order and repeats do not matter. */
export class GridLists {
  readonly count: number;
  readonly ids: Int32Array;
  readonly squares: Int32Array;
  /** Each list's last square. */
  private readonly worst: Int32Array;

  constructor(size: number, count: number) {
    this.count = count;
    this.ids = new Int32Array(size * count).fill(-1);
    this.squares = new Int32Array(size * count).fill(2 ** 31 - 1);
    this.worst = this.squares.slice(0, size);
  }

  of(point: number): Int32Array {
    return this.ids.subarray(point * this.count, (point + 1) * this.count);
  }

  /** Offers each target to each query, whose list is at its own number, or at `listOf` that. */
  offerTargets(
    { queries, targets }: Block,
    squares: Int32Array,
    stride: number,
    listOf?: Map<number, number>,
  ): void {
    for (let q = 0; q < queries.length; q++) {
      const list = listOf?.get(queries[q]) ?? queries[q];
      for (let t = 0, at = q * stride, worst = this.worst[list]; t < targets.length; t++, at++)
        if (squares[at] <= worst) worst = this.offer(list, targets[t], squares[at]);
    }
  }

  /** Offers each pair both ways. */
  offerBoth({ queries, targets }: Block, squares: Int32Array, stride: number): void {
    const limits = pick(this.worst, targets);
    for (let q = 0; q < queries.length; q++) {
      const query = queries[q];
      for (let t = 0, at = q * stride, worst = this.worst[query]; t < limits.length; t++, at++) {
        const square = squares[at];
        if (square <= worst) worst = this.offer(query, targets[t], square);
        if (square <= limits[t]) limits[t] = this.offer(targets[t], query, square);
      }
    }
  }

  /** Gives the list's last square afterwards. */
  private offer(list: number, id: number, square: number): number {
    const { ids, squares, count } = this;
    const start = list * count;
    const last = start + count - 1;
    let slot = last + 1;
    while (
      slot > start &&
      (square < squares[slot - 1] || (square === squares[slot - 1] && id < ids[slot - 1]))
    )
      slot--;
    if (slot > last || (slot > start && ids[slot - 1] === id)) return squares[last];
    for (let at = last; at > slot; at--) {
      ids[at] = ids[at - 1];
      squares[at] = squares[at - 1];
    }
    ids[slot] = id;
    squares[slot] = square;
    this.worst[list] = squares[last];
    return squares[last];
  }
}
