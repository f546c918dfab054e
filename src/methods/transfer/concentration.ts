// The criterion of Aivazyan and others for an unknown k: scatter, plus a price for many clusters by Kolmogorov's
// measure of concentration.

import { invalid } from '../../base/errors.ts';
import type { Progress } from '../../base/progress.ts';
import type { Balance } from './balance.ts';
import { type Criterion, clearlyUnder, type Judge, type Problem } from './criterion.ts';
import type { Report } from './descend.ts';
import { Groups } from './groups.ts';
import { PowerSums } from './power-sums.ts';

/** Σ w·w'·d^r over a group's pairs, and Σ w·d^r from a row to a group. */
interface PairSums {
  pairs(group: number): number;
  about(row: number, group: number): number;
  move?(row: number, to: number, progress: Progress): Promise<void>;
}

/** One value per group, all of the same sign, and their sum. */
class Tally {
  total = 0;
  private values: number[] = [];

  set(values: number[]): void {
    this.values = values;
    this.total = values.reduce((sum, value) => sum + value, 0);
  }

  /** The sum without groups a and b. It is summed again if subtracting them would cancel too many digits. */
  without(a: number, b: number): number {
    const rest = this.total - this.values[a] - this.values[b];
    if (Math.abs(rest) >= Math.abs(this.total) / 16) return rest;
    return this.values.reduce((sum, value, group) => (group === a || group === b ? sum : sum + value), 0);
  }
}

/**
 * The concentration criterion on a partition. A row may also move to a new cluster of its own, and a cluster may
 * become empty.
 */
class Concentration implements Criterion {
  readonly groups: Groups;
  private readonly balance: Balance;
  private readonly sums: PairSums;
  private readonly mass: number;
  private readonly wholeCost: number;
  private readonly costs = new Tally();
  private readonly terms = new Tally();
  /** The lowest empty group. */
  private vacant = 0;

  constructor(groups: Groups, balance: Balance, sums: PairSums, mass: number, wholePairs: number) {
    this.groups = groups;
    this.balance = balance;
    this.sums = sums;
    this.mass = mass;
    this.wholeCost = wholePairs / mass;
    this.count();
  }

  bestGroup(row: number): number {
    const { groups, balance, sums, costs, terms } = this;
    const own = groups.labels[row];
    const weight = groups.massOf(row);
    const rest = groups.massBeside(row);
    const restCost = rest && Math.max(0, sums.pairs(own) - weight * sums.about(row, own)) / rest;
    const restTerm = balance.term(rest / this.mass);
    let best = own;
    let least = this.score();
    for (let group = 0; group < groups.size; group++) {
      const mass = groups.mass(group);
      if (group === own || (mass === 0 && (group !== this.vacant || rest === 0))) continue;
      const cost = mass && (sums.pairs(group) + weight * sums.about(row, group)) / (mass + weight);
      const value = balance.value(
        costs.without(own, group) + restCost + cost,
        this.wholeCost,
        terms.without(own, group) + restTerm + balance.term((mass + weight) / this.mass),
      );
      if (clearlyUnder(value, least)) [best, least] = [group, value];
    }
    return best;
  }

  async move(row: number, to: number, progress: Progress): Promise<void> {
    this.groups.move(row, to);
    await this.sums.move?.(row, to, progress);
    this.count();
  }

  score(): number {
    return this.balance.value(this.costs.total, this.wholeCost, this.terms.total);
  }

  report(): Report {
    const objective = this.score();
    if (!Number.isFinite(objective))
      throw invalid('the objective overflows float64; use milder alpha, beta, r or s');
    return { objective };
  }

  private count(): void {
    const { groups } = this;
    const masses = Array.from({ length: groups.size }, (_, group) => groups.mass(group));
    if (!masses.includes(0)) {
      groups.addGroup();
      masses.push(0);
    }
    this.vacant = masses.indexOf(0);
    this.costs.set(masses.map((mass, group) => mass && this.sums.pairs(group) / mass));
    this.terms.set(masses.map((mass) => this.balance.term(mass / this.mass)));
  }
}

/**
 * The `Judge` for concentration. At r = 2 the sums over pairs follow from centroids; any other r must measure all
 * pairs.
 */
export function judgeConcentration(problem: Problem, balance: Balance): Judge {
  const { space, quantizer, masses } = problem;
  let whole: Groups | undefined;
  const table = balance.r === 2 ? undefined : new PowerSums(problem, balance.powerOf(problem));
  return async (groups, progress) => {
    whole ??= await progress.through(Groups.of(space, quantizer, new Int32Array(space.size), 1, masses));
    await table?.reset(groups.labels, progress);
    const sums = table ?? {
      pairs: (group: number) => groups.pairSquares(group),
      about: (row: number, group: number) => groups.inertiaAbout(row, group),
    };
    return new Concentration(groups, balance, sums, whole.mass(0), table?.whole() ?? whole.pairSquares(0));
  };
}
