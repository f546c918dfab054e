import * as DEFAULTS from '../../base/defaults.ts';
import { invalid, show } from '../../base/errors.ts';
import { exp, log } from '../../space/logarithms.ts';
import type { Problem } from './criterion.ts';

export interface BalanceOptions {
  /** The weight of the scatter I, 1 by default. */
  alpha?: number;
  /**
   * The weight of 1/Z; a lower one gives more clusters. By default 0.03, or chosen from the data if no other setting
   * is given.
   */
  beta?: number;
  /** The exponent of distances in I, above 0 and at most 64. 2 by default; any other takes quadratic time. */
  r?: number;
  /** The exponent of shares in Z, from -16 to 16. At the default, -1, 1/Z is the number of clusters. */
  s?: number;
}

/** The most clusters in a start that is chosen without `k`. */
const MAX_START_CLUSTERS = 256;

/** x^y for x ≥ 0, the same in every engine. */
function power(x: number, y: number): number {
  if (y === 1) return x;
  if (y === 0.5) return Math.sqrt(x);
  if (y === 2) return x * x;
  return y === 0 ? 1 : exp(y * log(x));
}

function read(name: string, value: unknown, expected: string, fits: (value: number) => boolean): number {
  if (typeof value === 'number' && fits(value)) return value;
  throw invalid(`${name} must be ${expected}, not ${show(value)}`);
}

/**
 * The concentration criterion, α·I/I₀ + β/Z, from two sums over clusters. A cluster's *cost* is Σ w·w'·d^r
 * over its pairs, divided by its mass, so that I/I₀ is the r-th root of the costs over that of the whole set.
 * Its *term* is p^(1+s) for its share p of the mass, or p·ln p at s = 0.
 */
export class Balance {
  readonly r: number;
  private readonly s: number;
  private readonly alpha: number;
  readonly beta: number;

  constructor({
    alpha = DEFAULTS.alpha,
    beta = DEFAULTS.beta,
    r = DEFAULTS.r,
    s = DEFAULTS.s,
  }: BalanceOptions) {
    const weight = (value: number): boolean => value >= 0 && value < Infinity;
    this.alpha = read('alpha', alpha, 'a finite number of at least 0', weight);
    this.beta = read('beta', beta, 'a finite number of at least 0', weight);
    if (alpha === 0 && beta === 0) throw invalid('alpha and beta must not both be 0');
    this.r = read('r', r, 'a number above 0 and at most 64', (value) => value > 0 && value <= 64);
    read('s', s, 'a number from -16 to 16', (value) => Math.abs(value) <= 16);
    // For s this near 0, the limit at s = 0 is more accurate than the rounded root.
    this.s = Math.abs(s) < 1e-8 ? 0 : s;
  }

  /**
   * The most clusters worth trying: with more of equal share, their price alone exceeds the value of a single
   * cluster.
   */
  get mostClusters(): number {
    return Math.min(MAX_START_CLUSTERS, 1 + Math.ceil(this.alpha / this.beta));
  }

  /** A cluster's term, from its share of the mass. */
  term(share: number): number {
    if (share === 0) return 0;
    return this.s === 0 ? share * log(share) : power(share, 1 + this.s);
  }

  /** The criterion, from the sum of the clusters' costs, the cost of the whole set, and the sum of their terms. */
  value(costs: number, wholeCost: number, terms: number): number {
    const scatter = wholeCost > 0 ? power(Math.max(0, costs) / wholeCost, 1 / this.r) : 0;
    const count = this.s === 0 ? exp(-terms) : power(terms, -1 / this.s);
    return this.alpha * scatter + (this.beta && this.beta * count);
  }

  /**
   * A function from a `Quantizer.square` to d^r. It is scaled so that the greatest distance does not overflow, and
   * small ones underflow as late as possible.
   */
  powerOf({ space, quantizer, masses }: Problem): (square: number) => number {
    const first = masses ? masses.findIndex((mass) => mass > 0) : 0;
    let reach = 0;
    for (let row = 0; row < space.size; row++) {
      if (masses?.[row] !== 0) reach = Math.max(reach, quantizer.square(space, row, space, first));
    }
    const half = this.r / 2;
    const lift = exp(500 / Math.max(half, 8));
    return (square) => (square > 0 ? power((square / reach / 4) * lift, half) : 0);
  }
}
