// Assigns weighted rows within limits on each cluster's total mass, its *load*. This is bin packing, so the method is
// a heuristic.

import { countSizes } from '../../base/labels.ts';
import type { Slices } from '../../base/progress.ts';
import { orderBy } from '../../base/sort.ts';
import type { Costs } from './costs.ts';
import { ROUNDING, type SizeLimits } from './size-limits.ts';
import { type RowLimits, Transport } from './transport.ts';

/** Rounds of `Transport`, with the limits converted to row counts, before single rows are moved. */
const TRANSPORT_ROUNDS = 8;

export class Loads {
  private readonly masses: Float64Array;
  private readonly limits: SizeLimits;
  private readonly labels: Int32Array;
  private readonly prices: Float64Array;
  private readonly loads: Float64Array;

  /** `labels` and `prices` are as for `Transport`. */
  constructor(masses: Float64Array, limits: SizeLimits, labels: Int32Array, prices: Float64Array) {
    this.masses = masses;
    this.limits = limits;
    this.labels = labels;
    this.prices = prices;
    this.loads = new Float64Array(prices.length - 1);
  }

  /** Reassigns the rows, and returns whether the labels now meet the limits. */
  *assign(costs: Costs): Slices<boolean> {
    const transport = new Transport(costs, this.labels, this.prices);
    for (let round = 0; round < TRANSPORT_ROUNDS; round++) {
      this.weigh();
      yield* transport.solve(this.inRows());
      if (this.weigh() && round > 0) return true;
    }
    if (yield* this.repair(costs)) return true;
    this.pack();
    return yield* this.repair(costs);
  }

  /** How far a load lies outside the limits. */
  private breach(load: number): number {
    const { least, most } = this.limits;
    return Math.max(0, least * (1 - ROUNDING) - load, load - most * (1 + ROUNDING));
  }

  /** Sums the loads, and tells whether all are within the limits. */
  private weigh(): boolean {
    const { loads, labels, masses } = this;
    loads.fill(0);
    for (let row = 0; row < labels.length; row++) loads[labels[row]] += masses[row];
    return !loads.some((load) => this.breach(load));
  }

  /** Converts the limits on mass to row counts, using each cluster's current mean row mass. */
  private inRows(): RowLimits {
    const { loads, labels, limits } = this;
    const sizes = countSizes(labels, loads.length);
    const usual = loads.reduce((sum, load) => sum + load) / labels.length;
    const rowsFor = (load: number, j: number): number =>
      Math.max(1, Math.min(labels.length, sizes[j] + (load - loads[j]) / (loads[j] / sizes[j] || usual)));
    const most = sizes.map((_, j) => Math.floor(rowsFor(limits.most, j)));
    const least = sizes.map((_, j) => Math.min(most[j], Math.ceil(rowsFor(limits.least, j))));
    const lightest = orderBy(loads);
    const total = (rows: Int32Array): number => rows.reduce((sum, count) => sum + count, 0);
    for (let lack = labels.length - total(most), turn = 0; turn < lack; turn++)
      most[lightest[turn % most.length]]++;
    for (let over = total(least) - labels.length, turn = 0; over > 0; turn++) {
      const j = lightest[least.length - 1 - (turn % least.length)];
      if (least[j] === 1) continue;
      least[j]--;
      over--;
    }
    return { least, most };
  }

  /** Moves rows, or else swaps two, while that brings a cluster nearer to its limits. */
  private *repair(costs: Costs): Slices<boolean> {
    const { loads } = this;
    for (let moved = true; moved && !this.weigh(); ) {
      moved = false;
      for (let j = 0; j < loads.length; j++)
        if (
          this.breach(loads[j]) &&
          ((yield* this.mend(j, costs, false)) || (yield* this.mend(j, costs, true)))
        )
          moved = true;
    }
    return this.weigh();
  }

  /** Makes the move or swap at cluster `home` with the least added cost per unit of violation removed. */
  private *mend(home: number, costs: Costs, swapping: boolean): Slices<boolean> {
    const { loads, labels, masses, prices } = this;
    const rise = (row: number, to: number): number =>
      row < 0
        ? 0
        : masses[row] *
          (costs.toCenter(row, to) + prices[to] - costs.toCenter(row, labels[row]) - prices[labels[row]]);
    let best: { leaving: number; coming: number; other: number; rate: number } | undefined;
    const consider = (leaving: number, coming: number, other: number): void => {
      const shift = (leaving < 0 ? 0 : masses[leaving]) - (coming < 0 ? 0 : masses[coming]);
      const before = this.breach(loads[home]) + this.breach(loads[other]);
      const gain = before - this.breach(loads[home] - shift) - this.breach(loads[other] + shift);
      if (other === home || gain <= (ROUNDING * Math.max(loads[home], loads[other])) / 4) return;
      const rate = (rise(leaving, other) + rise(coming, home)) / gain;
      if (!best || rate < best.rate) best = { leaving, coming, other, rate };
    };
    for (let row = 0; row < labels.length; row++) {
      if (labels[row] !== home) consider(-1, row, labels[row]);
      else {
        if (swapping)
          for (let coming = 0; coming < labels.length; coming++) consider(row, coming, labels[coming]);
        else for (let other = 0; other < loads.length; other++) consider(row, -1, other);
        yield;
      }
    }
    if (!best) return false;
    if (best.leaving >= 0) labels[best.leaving] = best.other;
    if (best.coming >= 0) labels[best.coming] = home;
    this.weigh();
    return true;
  }

  /** The last resort, which ignores distances: puts each row, heaviest first, in the lightest cluster. */
  private pack(): void {
    const { loads, labels, masses } = this;
    loads.fill(0);
    for (const row of orderBy(masses).reverse()) {
      labels[row] = loads.indexOf(loads.reduce((least, load) => Math.min(least, load)));
      loads[labels[row]] += masses[row];
    }
  }
}
