// The cheapest assignment of rows to centres within limits on the clusters' sizes: a minimum-cost flow, as Bradley,
// Bennett and Demiriz put it, solved by successive shortest paths. Each centre has a price, and every row sits where
// cost + price is least. Paths run between centres, by the few offers that each row has had; a row that would do better
// elsewhere then gets that offer too, so the end is optimal over all centres.

import { pick } from '../../base/arrays.ts';
import { Heap } from '../../base/heap.ts';
import { countSizes, membersOf } from '../../base/labels.ts';
import type { Slices } from '../../base/progress.ts';
import { Shortlist } from '../../base/shortlist.ts';
import type { Costs } from './costs.ts';

/** A row gets offers from this many centres at a time, whose borders lie within so many times its own centre's distance. */
const [OFFERS, MARGIN] = [3, 1.05];
/** Costs that are taken between chances to yield. */
const SLICE = 2 ** 12;
/** A coarser problem has this many times fewer rows, and at least so many for each cluster. */
const [COARSER, FEWEST_EACH] = [4, 6];

/** By cluster. */
export interface RowLimits {
  least: Int32Array;
  most: Int32Array;
}

export class Transport {
  private readonly costs: Costs;
  private readonly labels: Int32Array;
  /** The last is the sink's, which takes each cluster's quota of rows. */
  private readonly prices: Float64Array;
  private readonly k: number;
  /** The cost of each row where it is, and its latest offer. */
  private readonly own: Float64Array;
  private readonly latest: Int32Array;
  private readonly offers = { centers: [] as number[], costs: [] as number[], earlier: [] as number[] };
  /** A move takes a row up on an offer. It lapses when the row has left the cluster that it was made for. */
  private readonly moves = { rows: [] as number[], offers: [] as number[], rises: [] as number[] };
  /** For each cluster and each other one, the moves from the first to the second, cheapest first. */
  private readonly queues: Map<number, Heap>[];
  /** Each node's rows beyond its quota. */
  private readonly excess: Int32Array;
  private readonly quotas: Int32Array;
  private readonly best = new Shortlist(OFFERS);

  /** `labels` and `prices` may be any, and are changed in place. Those of a like problem save most of the work. */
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

  /** The row takes the offer at once if it is better. */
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

  /** Makes new offers: to all rows near a border, or only to those that would take one. */
  private *survey(toAll: boolean): Slices<void> {
    const { costs, prices, k } = this;
    const borders = new Float64Array(k);
    const margin = toAll ? MARGIN : 1 + 1e-9;
    for (const [home, members] of membersOf(this.labels, k).entries()) {
      const farthest = margin * Math.sqrt(this.measure(members, home));
      const near: number[] = [];
      for (let j = 0; j < k; j++) {
        const square = costs.betweenCenters(home, j);
        // How far from home the plane lies on which the two cost the same.
        borders[j] = square > 0 ? (square + prices[j] - prices[home]) / (2 * Math.sqrt(square)) : -1;
        if (j !== home && borders[j] <= farthest) near.push(j);
      }
      near.sort((a, b) => borders[a] - borders[b]);
      const step = Math.ceil(SLICE / (near.length + 1));
      for (let first = 0; first < members.length; first += step) {
        this.surveyRows(members.subarray(first, first + step), near, borders, margin);
        yield;
      }
    }
  }

  /** The greatest cost among a cluster's rows. */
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

  /** Offers each row of clusters that no move leaves the best centre beyond them. */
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

  /** Sends one row's worth along the cheapest path to a node that lacks one, by Dijkstra's method; or gives the nodes reached. */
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

/** Brings `prices` near to those of the optimum, by solving for every few rows. Few rows then have to move. */
export function* roughPrices(
  costs: Costs,
  labels: Int32Array,
  prices: Float64Array,
  { least, most }: RowLimits,
): Slices<void> {
  const size = Math.floor(labels.length / COARSER);
  if (size < FEWEST_EACH * least.length) return;
  // Rows may come by turns from a few sources, so the place in each run varies.
  const rows = new Int32Array(size).map((_, i) => COARSER * i + Math.floor(((i * Math.SQRT2) % 1) * COARSER));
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
