import { pick } from '../../base/arrays.ts';
import type { Block } from './grid.ts';

/**
 * For each point of a grid, the `count` least (square, id) pairs offered. The order of offers does not affect the
 * result.
 */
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

  /**
   * Offers each target to each query's list; no pair may be offered twice. `listOf` maps a query to its list, if
   * their numbers differ. Targets whose square is over `ratio` times the least may be left out.
   */
  offerTargets(
    { queries, targets }: Block,
    squares: Int32Array,
    stride: number,
    { listOf, ratio }: { listOf?: Map<number, number>; ratio?: number } = {},
  ): void {
    for (let q = 0; q < queries.length; q++) {
      const list = listOf?.get(queries[q]) ?? queries[q];
      const [start, end] = [q * stride, q * stride + targets.length];
      let limit = this.worst[list];
      if (ratio) {
        let least = limit;
        for (let at = start; at < end; at++) if (squares[at] < least) least = squares[at];
        limit = Math.min(limit, (least + 1) * ratio) | 0;
      }
      for (let at = start; at < end; at++)
        if (squares[at] <= limit)
          limit = Math.min(limit, this.insert(list, targets[at - start], squares[at]));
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

  /** `insert`, unless the list has that id already. */
  private offer(list: number, id: number, square: number): number {
    const { ids, count } = this;
    for (let at = list * count; at < (list + 1) * count; at++) if (ids[at] === id) return this.worst[list];
    return this.insert(list, id, square);
  }

  /** Inserts in sorted order, and returns the list's new last square. */
  private insert(list: number, id: number, square: number): number {
    const { ids, squares, count } = this;
    const start = list * count;
    const last = start + count - 1;
    if (square > squares[last] || (square === squares[last] && id > ids[last])) return squares[last];
    let slot = last;
    for (
      ;
      slot > start && (square < squares[slot - 1] || (square === squares[slot - 1] && id < ids[slot - 1]));
      slot--
    ) {
      ids[slot] = ids[slot - 1];
      squares[slot] = squares[slot - 1];
    }
    ids[slot] = id;
    squares[slot] = square;
    this.worst[list] = squares[last];
    return squares[last];
  }
}
