import { type Bounded, OUTSIDE } from '../backend.ts';
import type { Neighbors, Tags } from '../filter/neighbors.ts';
import { pickPacked } from '../packed.ts';
import { part, type Run } from '../run.ts';
import type { Matrix } from '../space/points.ts';
import { identity } from '../structures/arrays.ts';
import { ExactSearch, type Visitor } from './exact-search.ts';

/** Candidates in one search, over all its queries. */
const BATCH = 2 ** 21;
/** Past this, a longer list costs more than the host's own search. */
const LONGEST = 512;

/**
 * Looks for something among each query's neighbours, in float64. Its *reach* is the chord within which a
 * target may still matter; a negative one ends the query. A query may be begun more than once.
 */
export interface Seeker {
  /** Candidates to ask for at first. With none, the float64 search does it all. */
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

/** Shows a `Seeker` every target within its reach: from a list, then a longer one, then a float64 search. */
export class Settler {
  private readonly index: Neighbors;
  private exact?: ExactSearch;

  constructor(index: Neighbors) {
    this.index = index;
  }

  /** The queries are these positions of the index. */
  fromPositions(positions: Int32Array, tags: Tags, seeker: Seeker, run: Run): Promise<void> {
    return this.settle({ vectors: this.index.vectors }, positions, tags, seeker, run);
  }

  /** The queries are these rows of other vectors in the same frame, and may find every target. */
  fromRows(vectors: Matrix, rows: Int32Array, seeker: Seeker, run: Run): Promise<void> {
    const tags = { groups: identity(this.index.rows.length) };
    return this.settle({ vectors, points: this.index.frame.pack(vectors) }, rows, tags, seeker, run);
  }

  private async settle(from: Queries, all: Int32Array, tags: Tags, seeker: Seeker, run: Run): Promise<void> {
    const coarse = seeker.count > 0 ? [] : Array.from(all);
    let open = seeker.count > 0 ? all : new Int32Array();
    let stage = part(run, 0, 0.9);
    for (let count = seeker.count; open.length > 0; count *= 8) {
      const tied: number[] = [];
      const again = count * 8 <= LONGEST ? tied : coarse;
      // One slot more than there are targets always ends in the cutoff.
      const slots = Math.min(count, this.index.rows.length + 1);
      const step = Math.ceil(BATCH / slots);
      for (let start = 0; start < open.length; start += step) {
        const batch = open.subarray(start, start + step);
        const share = part(stage, start / open.length, (start + batch.length) / open.length);
        await this.list(from, batch, slots, tags, seeker, share, (query, canHelp) =>
          (canHelp ? again : coarse).push(query),
        );
      }
      open = Int32Array.from(tied);
      stage = part(run, 0.9, 0.95);
    }
    if (coarse.length > 0) await this.searchExactly(from, coarse, tags, seeker, part(run, 0.95, 1));
  }

  private async list(
    { points }: Queries,
    queries: Int32Array,
    slots: number,
    tags: Tags,
    seeker: Seeker,
    run: Run,
    leave: (query: number, longerListCanHelp: boolean) => void,
  ): Promise<void> {
    const { index } = this;
    const { frame } = index;
    const { slack } = points ?? index.points;
    // Ward's key divides by at least the query's own trait, which magnifies its error.
    const slackOf = (query: number): number =>
      tags.ward && tags.traits ? slack[query] / Math.sqrt(tags.traits[query]) : slack[query];
    const cutoff = (i: number): number => 1.05 * (seeker.begin(queries[i]) + 2 * slackOf(queries[i]));
    const from = points ? pickPacked(points, queries) : queries;
    const { targets, keys } = await index.find(from, slots, tags, run, cutoff);
    for (let i = 0; i < queries.length; i++) {
      const query = queries[i];
      const own = slackOf(query);
      let reach = seeker.begin(query);
      let at = i * slots;
      const end = at + slots;
      for (; at < end && targets[at] >= 0 && frame.lower(Math.sqrt(keys[at]), own) <= reach; at++) {
        reach = seeker.visit(query, targets[at]);
        if (reach < 0) break;
      }
      if (at < end) seeker.end?.(query);
      else leave(query, 100 * own < reach && reach < frame.horizon);
      if (i % 1024 === 1023) await run.pace.step();
    }
  }

  private async searchExactly(
    { points, vectors }: Queries,
    queries: number[],
    { groups }: Tags,
    seeker: Seeker,
    { pace }: Run,
  ): Promise<void> {
    const { index } = this;
    this.exact ??= await ExactSearch.of(index, pace);
    this.exact.regroup(groups);
    const { outdoes } = seeker;
    let query = 0;
    const visitor: Visitor = {
      visit: (position) => seeker.visit(query, position),
      outdoes: outdoes && ((length, row) => outdoes(query, length, row)),
    };
    for (let i = 0; i < queries.length; i++) {
      query = queries[i];
      const row = points ? query : index.rows[query];
      this.exact.around(vectors, row, points ? OUTSIDE : groups[query], seeker.begin(query), visitor);
      seeker.end?.(query);
      if (i % 16 === 15 && pace.due) await pace.step(i / queries.length);
    }
  }
}
