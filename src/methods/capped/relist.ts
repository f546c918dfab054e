// Refills the edge lists of capped linkage. A cluster's *partners* are the clusters that it may still merge with.
// Testing a few of its members, its *pivots*, rules out most other clusters.

import type { Call } from '../../backend/call.ts';
import { pick } from '../../base/arrays.ts';
import { ABSENT } from '../../base/kernel-constants.ts';
import { Shortlist } from '../../base/shortlist.ts';
import type { Neighbors } from '../../exact/filter/neighbors.ts';
import { nearestByLength } from '../../exact/settle/nearest-by-length.ts';
import { ChordTable } from './chord-table.ts';
import type { Cluster, Clusters } from './clusters.ts';
import { type EdgeQueue, LISTED } from './edge-queue.ts';

/** The most pivots of a cluster. */
const PIVOTS = 16;
/** The most points in one `ChordTable`. */
const TABLE_ROWS = 96;
/** The most partners that a cluster stores per member, so that memory stays linear. */
const MAX_PARTNERS_PER_MEMBER = 128;
/** One search of the k-d tree costs about as much as this many columns of a table. */
const TREE_SEARCH_COST = 256;

/**
 * Lists new edges for points whose lists are running out: the shortest edge to each other cluster. A cluster is left
 * out if any of its points is past the cap from a tested member, so far fewer edges are visited than there are pairs
 * within the cap.
 */
export class Relister {
  private readonly clusters: Clusters;
  private readonly queue: EdgeQueue;
  private readonly call: Call;
  private readonly index: Neighbors;
  private readonly positions: Int32Array;
  private readonly table: ChordTable;
  private readonly shortlist = new Shortlist(LISTED);

  constructor(clusters: Clusters, queue: EdgeQueue, index: Neighbors, call: Call) {
    this.clusters = clusters;
    this.queue = queue;
    this.call = call.at(0);
    this.index = index;
    this.positions = new Int32Array(index.rows.length);
    for (const [position, point] of index.rows.entries()) this.positions[point] = position;
    this.table = new ChordTable(clusters);
  }

  /** Lists new edges for `points`, which should be in an order that keeps near ones together. */
  async relist(points: Int32Array): Promise<void> {
    const needs = new Map<Cluster, number[]>();
    for (const point of points) {
      const cluster = this.clusters.of(point);
      if (!needs.get(cluster)?.push(point)) needs.set(cluster, [point]);
    }
    const unscreened: Cluster[] = [];
    for (const [cluster, needy] of needs) {
      if (cluster.partners) await this.listAmong(cluster, needy, this.partnersOf(cluster));
      else unscreened.push(cluster);
    }
    const live = unscreened.length > 0 ? this.clusters.live() : [];
    for (let next = 0; next < unscreened.length; ) {
      const batch: Cluster[] = [];
      for (let rows = 0; rows <= TABLE_ROWS - PIVOTS && next < unscreened.length; next++) {
        batch.push(unscreened[next]);
        rows += Math.min(PIVOTS, unscreened[next].members.length);
      }
      for (const [cluster, partners] of await this.screen(batch, live)) {
        await this.listAmong(cluster, needs.get(cluster) ?? [], partners);
      }
    }
    this.queue.reorder();
  }

  private partnersOf(cluster: Cluster): Cluster[] {
    const partners = new Set(cluster.partners?.map((point) => this.clusters.of(point)));
    return [...partners].filter((other) => other !== cluster && other.partners?.length !== 0);
  }

  /** Finds each cluster's partners. Lists the edges of the small clusters, and returns the others. */
  private async screen(batch: Cluster[], live: Cluster[]): Promise<Map<Cluster, Cluster[]>> {
    const { table } = this;
    const pivots = batch.map(pivotsOf);
    await table.fill(pivots.flat(), this.near(batch, live), this.call);
    const large = new Map<Cluster, Cluster[]>();
    let row = 0;
    for (const [i, cluster] of batch.entries()) {
      const open = this.survivors(cluster, pivots[i], row);
      const partners = this.remember(cluster, open);
      if (cluster.members.length > PIVOTS) large.set(cluster, partners);
      else for (const [w, point] of pivots[i].entries()) this.listRow(point, row + w, open);
      row += pivots[i].length;
      if (this.call.due) await this.call.step();
    }
    return large;
  }

  /** The live clusters, without those that a quick bound shows to be past the cap from the whole batch. */
  private near(batch: Cluster[], live: Cluster[]): Cluster[] {
    const { positions, cap } = this.clusters;
    const { center } = batch[batch.length >> 1];
    const reach =
      positions.chordPast(cap) + Math.max(...batch.map(({ id }) => positions.farthest(id, center)));
    return live.filter(
      ({ outermost, partners }) => partners?.length !== 0 && positions.nearest(outermost, center) <= reach,
    );
  }

  private async listAmong(cluster: Cluster, points: number[], candidates: Cluster[]): Promise<void> {
    let partners = candidates;
    for (let from = 0; from < points.length; from += TABLE_ROWS) {
      const batch = points.slice(from, from + TABLE_ROWS);
      await this.table.fill(batch, partners, this.call);
      const open = this.survivors(cluster, batch, 0);
      partners = this.remember(cluster, open);
      if (partners.length === 0) return;
      for (const [row, point] of batch.entries()) this.listRow(point, row, open);
      if (this.call.due) await this.call.step();
      const columns = partners.reduce((sum, { members }) => sum + members.length, 0);
      const saved = (points.length - from - TABLE_ROWS) * Math.max(0, columns - TREE_SEARCH_COST);
      if (this.index.leaves > 0 && saved > 16 * this.positions.length) {
        return this.walkAmong(cluster, points.slice(from + TABLE_ROWS), new Set(partners));
      }
    }
  }

  /**
   * Lists each point's nearest points among the partners by searching the k-d tree, which is faster than a table when
   * both sides are large.
   */
  private async walkAmong(cluster: Cluster, points: number[], partners: Set<Cluster>): Promise<void> {
    const { clusters, queue, index, positions } = this;
    for (let open = points; open.length > 0; ) {
      const groups = new Int32Array(positions.length).fill(ABSENT);
      for (const { id, members } of [cluster, ...partners]) {
        for (const point of members) groups[positions[point]] = id;
      }
      const queries = pick(positions, open);
      const again: number[] = [];
      await nearestByLength(clusters.space, index, queries, LISTED, groups, this.call, (point, nearest) => {
        if (nearest.size > 0 && queue.isPast(point, nearest.ids[0], nearest.values[0])) {
          partners.delete(clusters.of(nearest.ids[0]));
          again.push(point);
        } else queue.list(point, nearest);
      });
      open = again;
    }
    this.keep(cluster, [...partners]);
  }

  /**
   * The indices of the table's other clusters that may be wholly within the cap of `members`. Their table rows begin
   * at `first`.
   */
  private survivors(cluster: Cluster, members: number[], first: number): Int32Array {
    const { targets, starts } = this.table;
    const open = new Int32Array(targets.length);
    let count = 0;
    for (let t = 0; t < targets.length; t++) if (targets[t] !== cluster) open[count++] = t;
    for (const [row, point] of members.entries()) {
      const squares = this.table.row(first + row);
      const limit = this.clusters.positions.squarePast(point, this.clusters.cap);
      let kept = 0;
      for (let i = 0; i < count; i++) {
        const t = open[i];
        let at = starts[t + 1] - 1;
        while (at >= starts[t] && squares[at] <= limit) at--;
        if (at < starts[t]) open[kept++] = t;
      }
      count = kept;
    }
    return open.subarray(0, count);
  }

  private remember(cluster: Cluster, open: Int32Array): Cluster[] {
    const partners: Cluster[] = [];
    for (const t of open) partners.push(this.table.targets[t]);
    this.keep(cluster, partners);
    return partners;
  }

  private keep(cluster: Cluster, partners: Cluster[]): void {
    const { members } = cluster;
    if (partners.length <= MAX_PARTNERS_PER_MEMBER * members.length)
      cluster.partners = partners.map(({ id }) => id);
    if (partners.length === 0) for (const point of members) this.queue.close(point);
  }

  /** Lists a point's shortest edges, at most one per cluster, settled in float64. */
  private listRow(point: number, row: number, open: Int32Array): void {
    const { clusters, shortlist } = this;
    const { space, positions } = clusters;
    const { starts, columns } = this.table;
    const squares = this.table.row(row);
    let limit = Infinity;
    shortlist.size = 0;
    for (let i = 0; i < open.length; i++) {
      const start = starts[open[i]];
      const end = starts[open[i] + 1];
      let least = squares[start];
      for (let at = start + 1; at < end; at++) if (squares[at] < least) least = squares[at];
      if (least > limit) continue;
      const close = positions.squarePastSquare(point, least);
      let nearest = -1;
      let shortest = Infinity;
      for (let at = start; at < end; at++) {
        if (squares[at] > close) continue;
        const length = space.length(point, columns[at]);
        if (nearest >= 0 && (length > shortest || (length === shortest && columns[at] > nearest))) continue;
        nearest = columns[at];
        shortest = length;
      }
      // The queue has passed this edge without joining its ends, so it was refused, and would be again.
      if (this.queue.isPast(point, nearest, shortest)) continue;
      shortlist.offer(nearest, shortest);
      if (shortlist.size === LISTED) limit = positions.squarePast(point, shortlist.worst);
    }
    this.queue.list(point, shortlist);
  }
}

/** All members of a small cluster, and a spread of those of a large one. */
function pivotsOf({ members, outermost, obstacle }: Cluster): number[] {
  if (members.length <= PIVOTS) return members;
  const step = members.length / (PIVOTS - 2);
  const spread = Array.from({ length: PIVOTS - 2 }, (_, i) => members[Math.floor((i + 0.5) * step)]);
  return [outermost, obstacle, ...spread];
}
