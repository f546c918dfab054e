// The exact half of a neighbour search. It measures a kernel's candidates in float64, and asks for more until the
// error bound shows that no other row can matter.

import type { Call } from '../../backend/call.ts';
import type { Bounded } from '../../backend/contract.ts';
import { pickPacked } from '../../backend/packed.ts';
import { identity } from '../../base/arrays.ts';
import { OUTSIDE } from '../../base/kernel-constants.ts';
import type { Progress } from '../../base/progress.ts';
import type { Matrix } from '../../space/points.ts';
import type { Neighbors, Tags } from '../filter/neighbors.ts';
import { HostSearch, type Visitor } from './host-search.ts';

/** The most candidates in one search, summed over its queries. */
const BATCH_CANDIDATES = 2 ** 21;
/** The longest candidate list. A longer one costs more than the float64 search on the host. */
const LONGEST_LIST = 512;

/**
 * Callbacks that examine each query's neighbours in float64. `begin` and `visit` return the *reach*: the chord within
 * which a target may still matter. A negative reach ends the query. A query may be begun more than once.
 */
export interface NeighborVisitor {
  /** Candidates to ask for at first. With 0, only the host's float64 search is used. */
  count: number;
  begin(query: number): number;
  visit(query: number, position: number): number;
  /** See `Visitor`. */
  outdoes?(query: number, length: number, row: number): boolean;
  /** Called once, when every target within reach has been visited since `begin`. */
  end?(query: number): void;
}

interface Queries {
  /** Absent when queries are the index's own positions. */
  points?: Bounded;
  vectors: Matrix;
}

/**
 * Passes a `NeighborVisitor` every target within its reach. Tries a short list, then longer ones, then a float64
 * search.
 */
export class Settler {
  private readonly index: Neighbors;
  private exact?: HostSearch;

  constructor(index: Neighbors) {
    this.index = index;
  }

  /** The queries are these positions of the index. */
  fromPositions(positions: Int32Array, tags: Tags, visitor: NeighborVisitor, call: Call): Promise<void> {
    return this.settle({ vectors: this.index.vectors }, positions, tags, visitor, call);
  }

  /** The queries are these rows of other vectors, which the index's quantizer must cover. No target is excluded. */
  async fromRows(vectors: Matrix, rows: Int32Array, visitor: NeighborVisitor, call: Call): Promise<void> {
    const tags = { groups: identity(this.index.rows.length) };
    const points = await this.index.quantizer.pack(vectors, call);
    return this.settle({ vectors, points }, rows, tags, visitor, call);
  }

  private async settle(
    from: Queries,
    all: Int32Array,
    tags: Tags,
    visitor: NeighborVisitor,
    call: Call,
  ): Promise<void> {
    const coarse = visitor.count > 0 ? [] : Array.from(all);
    let open = visitor.count > 0 ? all : new Int32Array();
    const { listing, relisting, searching } = call.stages({ listing: 18, relisting: 1, searching: 1 });
    let stage = listing;
    for (let count = visitor.count; open.length > 0; count *= 8) {
      const tied: number[] = [];
      const again = count * 8 <= LONGEST_LIST ? tied : coarse;
      // A list longer than the targets is never full, which proves it complete.
      const slots = Math.min(count, this.index.rows.length + 1);
      const step = Math.ceil(BATCH_CANDIDATES / slots);
      for (let start = 0; start < open.length; start += step) {
        const batch = open.subarray(start, start + step);
        const share = stage.items(start, open.length, batch.length);
        await this.list(from, batch, slots, tags, visitor, share, (query, canHelp) =>
          (canHelp ? again : coarse).push(query),
        );
      }
      open = Int32Array.from(tied);
      stage = relisting;
    }
    if (coarse.length > 0) await this.searchExactly(from, coarse, tags, visitor, searching);
  }

  private async list(
    { points }: Queries,
    queries: Int32Array,
    slots: number,
    tags: Tags,
    visitor: NeighborVisitor,
    call: Call,
    leave: (query: number, longerListCanHelp: boolean) => void,
  ): Promise<void> {
    const { index } = this;
    const { quantizer } = index;
    const { slack } = points ?? index.points;
    // Ward's key divides by at least the query's own modifier, which magnifies its error.
    const slackOf = (query: number): number =>
      tags.ward && tags.modifiers ? slack[query] / Math.sqrt(tags.modifiers[query]) : slack[query];
    const cutoff = (i: number): number => 1.05 * (visitor.begin(queries[i]) + 2 * slackOf(queries[i]));
    const from = points ? pickPacked(points, queries) : queries;
    const { targets, keys } = await index.find(from, slots, tags, call, cutoff);
    for (let i = 0; i < queries.length; i++) {
      const query = queries[i];
      const own = slackOf(query);
      let reach = visitor.begin(query);
      let at = i * slots;
      const end = at + slots;
      for (; at < end && targets[at] >= 0 && quantizer.lower(Math.sqrt(keys[at]), own) <= reach; at++) {
        reach = visitor.visit(query, targets[at]);
        if (reach < 0) break;
      }
      if (at < end) visitor.end?.(query);
      else leave(query, 100 * own < reach && reach < quantizer.horizon);
      if (i % 16 === 15 && call.due) await call.step();
    }
  }

  private async searchExactly(
    { points, vectors }: Queries,
    queries: number[],
    { groups }: Tags,
    visitor: NeighborVisitor,
    progress: Progress,
  ): Promise<void> {
    const { index } = this;
    this.exact ??= await HostSearch.of(index, progress);
    this.exact.regroup(groups);
    const { outdoes } = visitor;
    let query = 0;
    const hostVisitor: Visitor = {
      visit: (position) => visitor.visit(query, position),
      outdoes: outdoes && ((length, row) => outdoes(query, length, row)),
    };
    for (let i = 0; i < queries.length; i++) {
      query = queries[i];
      const row = points ? query : index.rows[query];
      this.exact.around(vectors, row, points ? OUTSIDE : groups[query], visitor.begin(query), hostVisitor);
      visitor.end?.(query);
      if (progress.due) await progress.step(i / queries.length);
    }
  }
}
