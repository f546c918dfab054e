// The cheapest assignment of rows to centres within limits on cluster sizes: a minimum-cost flow (Bradley, Bennett
// and Demiriz), solved by successive shortest paths. Each centre has a *price*, its dual variable, and each row is at
// the centre of least cost + price. The graph is kept sparse: a row has edges, its *offers*, to only a few centres.
// Any row that would be better off at another centre is given that edge too, so the result is optimal over all
// centres.

import { pick } from '../../base/arrays.ts';
import { Heap } from '../../base/heap.ts';
import { countSizes, membersOf } from '../../base/labels.ts';
import type { Slices } from '../../base/progress.ts';
import { Shortlist } from '../../base/shortlist.ts';
import type { Costs } from './costs.ts';

/** The most offers that a row gets in one survey. */
const OFFERS = 3;
/** The first survey offers the centres that are within this factor of being as near as the row's own. */
const MARGIN = 1.05;
/** Costs computed between chances to yield to the event loop. */
const SLICE_COSTS = 2 ** 12;
/** `roughPrices` samples one row in this many. */
const SAMPLE_STRIDE = 4;
/** It needs at least this many sampled rows per cluster. */
const MIN_ROWS_PER_CLUSTER = 6;

/** Each cluster's least and greatest number of rows. */
export interface RowLimits {
  least: Int32Array;
  most: Int32Array;
}

export class Transport {
  private readonly costs: Costs;
  private readonly labels: Int32Array;
  /** One per centre, then one for the flow's sink, which receives each cluster's quota of rows. */
  private readonly prices: Float64Array;
  private readonly k: number;
  /** Each row's cost at its current centre. */
  private readonly own: Float64Array;
  /** Each row's latest offer: the head of a list linked by `offers.earlier`. */
  private readonly latest: Int32Array;
  private readonly offers = { centers: [] as number[], costs: [] as number[], earlier: [] as number[] };
  /** Possible moves: a row, an offer and the rise in cost. A move is stale once its row has left the cluster. */
  private readonly moves = { rows: [] as number[], offers: [] as number[], rises: [] as number[] };
  /** For each cluster and each other one, the moves from the first to the second, cheapest first. */
  private readonly queues: Map<number, Heap>[];
  /** Each node's rows beyond its quota. */
  private readonly excess: Int32Array;
  private readonly quotas: Int32Array;
  private readonly best = new Shortlist(OFFERS);

  /**
   * `labels` and `prices` may start with any values, and are updated in place. Those of a similar problem save most
   * of the work.
   */
  constructor(costs: Costs, labels: Int32Array, prices: Float64Array) {
    this.costs = costs;
    this.labels = labels;
    this.prices = prices;
    this.k = prices.length - 1;
    this.own = new Float64Array(labels.length).fill(-1);
    this.latest = new Int32Array(labels.length).fill(-1);
    this.queues = Array.from({ length: this.k }, () => new Map());
    this.excess = new Int32Array(this.k + 1);
    this.quotas = new Int32Array(this.k);
  }

  /** The limits must leave room for all rows. */
  *solve(limits: RowLimits): Slices<void> {
    const { k, prices, quotas, excess, labels } = this;
    yield* this.survey(true);
    excess[k] = -labels.length;
    for (const [j, size] of countSizes(labels, k).entries()) {
      const wanted = prices[j] === prices[k] ? size : (prices[j] - prices[k]) * Infinity;
      quotas[j] = Math.max(limits.least[j], Math.min(limits.most[j], wanted));
      excess[j] = size - quotas[j];
      excess[k] += quotas[j];
    }
    while (excess.some(Boolean)) {
      for (let source = 0; source >= 0; source = excess.findIndex((rows) => rows > 0)) {
        const closed = excess[source] > 0 && this.augment(source, limits);
        if (closed) yield* this.offerWayOut(closed);
        yield;
      }
      yield* this.survey(false);
    }
  }

  private isOffered(row: number, center: number): boolean {
    const { centers, earlier } = this.offers;
    for (let offer = this.latest[row]; offer >= 0; offer = earlier[offer])
      if (centers[offer] === center) return true;
    return false;
  }

  private record(row: number, center: number, cost: number): number {
    const { offers, latest } = this;
    offers.costs.push(cost);
    offers.earlier.push(latest[row]);
    latest[row] = offers.centers.push(center) - 1;
    return latest[row];
  }

  /** Adds an offer. The row moves at once if that lowers its cost + price. */
  private offer(row: number, center: number, cost: number): void {
    const { labels, own, prices } = this;
    if (this.latest[row] < 0) this.record(row, labels[row], own[row]);
    const offer = this.record(row, center, cost);
    if (cost + prices[center] < own[row] + prices[labels[row]]) this.move(row, offer);
    else this.enqueue(row, offer);
  }

  private enqueue(row: number, offer: number): void {
    const { rows, offers, rises } = this.moves;
    const [queues, center] = [this.queues[this.labels[row]], this.offers.centers[offer]];
    rows.push(row);
    offers.push(offer);
    if (!queues.has(center)) queues.set(center, new Heap((a, b) => rises[a] - rises[b]));
    queues.get(center)?.push(rises.push(this.offers.costs[offer] - this.own[row]) - 1);
  }

  private move(row: number, taken: number): void {
    const { labels, offers } = this;
    this.excess[labels[row]]--;
    labels[row] = offers.centers[taken];
    this.excess[labels[row]]++;
    this.own[row] = offers.costs[taken];
    for (let offer = this.latest[row]; offer >= 0; offer = offers.earlier[offer])
      if (offer !== taken) this.enqueue(row, offer);
  }

  /** Makes new offers: with `toAll` to all rows near a border, otherwise only to rows that would move. */
  private *survey(toAll: boolean): Slices<void> {
    const { costs, prices, k } = this;
    const borders = new Float64Array(k);
    const margin = toAll ? MARGIN : 1 + 1e-9;
    for (const [home, members] of membersOf(this.labels, k).entries()) {
      const farthest = margin * Math.sqrt(this.measure(members, home));
      const near: number[] = [];
      for (let j = 0; j < k; j++) {
        const square = costs.betweenCenters(home, j);
        // The distance from the home centre to the plane on which both centres have the same cost + price.
        borders[j] = square > 0 ? (square + prices[j] - prices[home]) / (2 * Math.sqrt(square)) : -1;
        if (j !== home && borders[j] <= farthest) near.push(j);
      }
      near.sort((a, b) => borders[a] - borders[b]);
      const step = Math.ceil(SLICE_COSTS / (near.length + 1));
      for (let first = 0; first < members.length; first += step) {
        this.surveyRows(members.subarray(first, first + step), near, borders, margin);
        yield;
      }
    }
  }

  /** Fills in the costs of a cluster's rows, and returns the greatest. */
  private measure(members: Int32Array, home: number): number {
    const { own, costs } = this;
    let greatest = 0;
    for (let at = 0; at < members.length; at++) {
      const row = members[at];
      if (own[row] < 0) own[row] = costs.toCenter(row, home);
      if (own[row] > greatest) greatest = own[row];
    }
    return greatest;
  }

  private surveyRows(rows: Int32Array, near: number[], borders: Float64Array, margin: number): void {
    const { costs, prices, own, best } = this;
    for (let at = 0; at < rows.length; at++) {
      const row = rows[at];
      const reach = margin * Math.sqrt(own[row]);
      const limit = own[row] * (margin === MARGIN ? MARGIN * MARGIN : 1) + prices[this.labels[row]];
      best.size = 0;
      for (let i = 0; i < near.length && borders[near[i]] <= reach; i++) {
        const value = costs.toCenter(row, near[i]) + prices[near[i]];
        if (value < limit && value < best.worst && !this.isOffered(row, near[i])) best.offer(near[i], value);
      }
      for (let slot = 0; slot < best.size; slot++)
        this.offer(row, best.ids[slot], costs.toCenter(row, best.ids[slot]));
    }
  }

  /** When no move leads out of the `closed` clusters, offers each of their rows its best centre outside them. */
  private *offerWayOut(closed: Uint8Array): Slices<void> {
    const { costs, prices, labels, k } = this;
    for (let row = 0; row < labels.length; row++) {
      if (!closed[labels[row]]) continue;
      let [best, least] = [-1, Infinity];
      for (let j = 0; j < k; j++) {
        const value = closed[j] ? Infinity : costs.toCenter(row, j) + prices[j];
        if (value < least) [best, least] = [j, value];
      }
      this.offer(row, best, costs.toCenter(row, best));
      if (row % 16 === 0) yield;
    }
  }

  /**
   * Sends one unit of flow along the cheapest path to a node with a deficit, by Dijkstra's method. If there is no
   * path, returns the nodes reached.
   */
  private augment(source: number, { least, most }: RowLimits): Uint8Array | undefined {
    const { k, prices, quotas, excess, moves, labels } = this;
    const lengths = new Float64Array(k + 1).fill(Infinity);
    const [parents, taken, closed] = [new Int32Array(k + 1), new Int32Array(k + 1), new Uint8Array(k + 1)];
    const open: number[] = [];
    let node = source;
    const reach = (next: number, rise: number, move = -1): void => {
      const length = lengths[node] + Math.max(0, rise + prices[next] - prices[node]);
      if (length >= lengths[next]) return;
      if (lengths[next] === Infinity) open.push(next);
      lengths[next] = length;
      parents[next] = node;
      taken[next] = move;
    };
    for (lengths[source] = 0; excess[node] >= 0; ) {
      closed[node] = 1;
      if (node === k) for (let j = 0; j < k; j++) quotas[j] > least[j] && reach(j, 0);
      else if (quotas[node] < most[node]) reach(k, 0);
      this.queues[node]?.forEach((queue, next) => {
        if (closed[next]) return;
        const { items } = queue;
        while (items.length > 0 && labels[moves.rows[items[0]]] !== node) queue.pop();
        if (items.length > 0) reach(next, moves.rises[items[0]], items[0]);
      });
      if (open.length === 0) return closed;
      let nearest = 0;
      for (let at = 1; at < open.length; at++) if (lengths[open[at]] < lengths[open[nearest]]) nearest = at;
      node = open[nearest];
      open[nearest] = open[open.length - 1];
      open.pop();
    }
    for (let j = 0; j <= k; j++) if (closed[j]) prices[j] += lengths[node] - lengths[j];
    for (; node !== source; node = parents[node]) {
      const [from, move] = [parents[node], taken[node]];
      if (move >= 0) this.move(moves.rows[move], moves.offers[move]);
      else {
        quotas[Math.min(from, node)] += node === k ? 1 : -1;
        excess[from]--;
        excess[node]++;
      }
    }
    return undefined;
  }
}

/** Estimates the optimal `prices` by solving on a sample, recursively. The full problem then needs few moves. */
export function* roughPrices(
  costs: Costs,
  labels: Int32Array,
  prices: Float64Array,
  { least, most }: RowLimits,
): Slices<void> {
  const size = Math.floor(labels.length / SAMPLE_STRIDE);
  if (size < MIN_ROWS_PER_CLUSTER * least.length) return;
  // The offset within each stride varies, because the rows may be in a periodic order.
  const rows = new Int32Array(size).map(
    (_, i) => SAMPLE_STRIDE * i + Math.floor(((i * Math.SQRT2) % 1) * SAMPLE_STRIDE),
  );
  const share = size / labels.length;
  const limits = {
    least: least.map((count) => Math.max(1, Math.floor(count * share))),
    most: most.map((count) => Math.ceil(count * share)),
  };
  if (limits.least.reduce((sum, count) => sum + count) > size) return;
  const sample = costs.pick(rows);
  const some = pick(labels, rows);
  yield* roughPrices(sample, some, prices, limits);
  yield* new Transport(sample, some, prices).solve(limits);
}
