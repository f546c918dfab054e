// The index that methods ask for neighbours, trees and sums. It caches what it finds, so nothing is searched twice.

import type { Call } from '../backend/call.ts';
import { identity } from '../base/arrays.ts';
import { EdgeList } from '../base/edge-list.ts';
import { numberByFirstRow } from '../base/labels.ts';
import type { Progress } from '../base/progress.ts';
import type { Edges } from '../base/types.ts';
import { kernelWidth, readAnySpace } from '../space/any-space.ts';
import type { Duplicates } from '../space/duplicates.ts';
import { findDuplicates } from '../space/duplicates.ts';
import type { Space } from '../space/space.ts';
import { approximateLists } from './approximate/lists.ts';
import { boxesHelp } from './filter/arrange.ts';
import { Neighbors } from './filter/neighbors.ts';
import type { LengthSums } from './pairs/length-sums.ts';
import { kernelSums } from './pairs/length-sums.ts';
import { summableSpace } from './pairs/summable.ts';
import { boruvka } from './settle/boruvka.ts';
import { KEPT_CANDIDATES } from './settle/host-links.ts';
import type { NeighborLists } from './settle/neighbor-lists.ts';
import { asCandidates, exactLists, shortened, withCopies } from './settle/neighbor-lists.ts';
import { pairsWithin } from './settle/pairs-within.ts';

/** An index's rows with duplicates collapsed into one. */
export interface Distinct extends Duplicates {
  index: RowIndex;
  /** Each row's number among the distinct rows, and each distinct row's number of copies. */
  places: Int32Array;
  copies: Float64Array;
}

/** Rows under any metric, or a caller's matrix, with a cache of their duplicates and neighbour lists. */
export class RowIndex {
  readonly space: Space;
  readonly size: number;
  private found?: Distinct;
  /** The longest neighbour lists found so far. Only an index of distinct rows caches them. */
  private kept?: NeighborLists & { exact: boolean };

  constructor(space: Space) {
    this.space = space;
    this.size = space.size;
  }

  /** Checks and copies a caller's input. */
  static of(input: unknown, metric: unknown): RowIndex {
    return new RowIndex(readAnySpace(input, metric));
  }

  /**
   * Estimates how many coordinate pairs the kernels compare for a spanning tree, or for lists of `count` neighbours.
   */
  cost(count = 0): number {
    const { size, space } = this;
    const width = kernelWidth(space);
    const pruned = boxesHelp(size, width, space.geometry.fold) ? (200 + 10 * count) * 2 ** width : Infinity;
    return size * width * Math.min(pruned, 2 * size);
  }

  async distinct(progress: Progress): Promise<Distinct> {
    if (this.found) return this.found;
    const { distinct, first } = await findDuplicates(this.space.rows, progress);
    const { labels: places, sizes } = numberByFirstRow(first);
    const index =
      distinct.length < this.size ? new RowIndex(await this.space.gather(distinct, progress)) : this;
    const own = identity(index.size);
    index.found = {
      index,
      distinct: own,
      first: own,
      places: own,
      copies: new Float64Array(own.length).fill(1),
    };
    this.found = { index, distinct, first, places, copies: new Float64Array(sizes) };
    return this.found;
  }

  /**
   * Each row's `count` nearest other rows; `count` must be less than `size`. With a `seed` the lists may be
   * approximate, where that is clearly faster.
   */
  async nearest(count: number, call: Call, seed?: number): Promise<NeighborLists> {
    const { index, ...copies } = await this.distinct(call);
    if (index !== this)
      return withCopies(await index.nearest(Math.min(count, index.size - 1), call, seed), count, copies);
    if (!this.kept || this.kept.count < count || (seed === undefined && !this.kept.exact)) {
      const rough = seed === undefined ? undefined : await approximateLists(this.space, count, seed, call);
      this.kept = { ...(rough ?? (await exactLists(this.space, count, call))), exact: !rough };
    }
    return shortened(this.kept, count);
  }

  /** Each query's `count` nearest rows of this index. The queries must have the same metric. */
  async nearestTo(queries: Space, count: number, call: Call): Promise<NeighborLists> {
    const { index, ...copies } = await this.distinct(call);
    const lists = await exactLists(index.space, Math.min(count, index.size), call, queries);
    return index === this ? lists : withCopies(lists, count, copies, queries.size);
  }

  /** Gives `add` each pair of rows within `radius`, boundary included. */
  within(radius: number, add: (lower: number, higher: number) => void, call: Call): Promise<void> {
    return pairsWithin(this.space, radius, add, call);
  }

  /** Sums of lengths by group. Huge lengths are scaled down so that the sums cannot overflow. */
  sums(call: Call): LengthSums {
    return kernelSums(summableSpace(this.space).source, call);
  }

  /** The minimum spanning tree, by Borůvka's algorithm. Cached exact lists replace its first search. */
  async spanningTree(call: Call): Promise<Edges> {
    const { index, distinct, first } = await this.distinct(call);
    const edges = new EdgeList(this.size - 1);
    // Ties go to the lowest rows, so each duplicate joins its first copy, and only first copies need a search.
    for (let row = 0; row < this.size; row++) if (first[row] !== row) edges.add(first[row], row, 0);
    if (index.size > 1) {
      const neighbors = await Neighbors.of(index.space, identity(index.size), call);
      const nearest = index.kept?.exact ? asCandidates(index.kept, neighbors, KEPT_CANDIDATES) : undefined;
      const add = (a: number, b: number, length: number): void => edges.add(distinct[a], distinct[b], length);
      await boruvka(index.space, neighbors, call, { add }, { nearest });
      neighbors.release();
    }
    return edges.sorted(call);
  }
}
