import { CURVES, type TermLaw } from '../../backend/contract.ts';
import { BOX_COX, GREATEST, PLAIN, POWER } from '../../base/kernel-constants.ts';
import type { Space } from '../../space/space.ts';
import type { Quantizer } from '../filter/quantizer.ts';

/** Float32's unit roundoff, u. */
const UNIT = 2 ** -24;
/** A kernel's value is trusted if rounding the input changes its chords by at most this relative error. */
export const INPUT_ERROR = 2e-6;
/** Below this |r|, the root of a sum of powers would magnify its rounding too much. */
const SMALL_EXPONENT = 1 / 16;
/** Exponents are clamped to this, so that r·log x is finite in float32. Beyond it only x = 1 is trusted anyway. */
const LARGE_EXPONENT = 2 ** 100;
/**
 * Per curve: the factor by which it magnifies a chord's error, and its own rounding error in units of u. WGSL allows
 * 9u for a root and 5u for a division, and `scale` adds 3u. An arc is at worst 3.6 times as steep, and its three
 * halvings add 65u.
 */
const CURVE_ERRORS = { line: [1, 17], square: [2, 33], arc: [4, 120] };

/** The median of a few lengths, and at least what float32 can resolve. */
function typicalLength(space: Space, quantizer: Quantizer): number {
  const { size, geometry } = space;
  const lengths = Float64Array.from({ length: 15 }, (_, i) =>
    space.length(Math.floor((i * size) / 31), Math.floor(((i + 16) * size) / 31)),
  );
  return Math.min(2 ** 1023, Math.max(lengths.sort()[7], geometry.toLength(quantizer.unscale(4))));
}

/**
 * Turns a power mean of exponent r into a plain mean of *terms*, which kernels can add. Terms rise with length. With
 * x = length / `typical`, the term is x at r = 1 or Infinity, (x^r - 1)/r near r = 0, and ±x^r elsewhere.
 */
export class PairTerms {
  readonly law: TermLaw;
  /** The most terms in one float32 sum. */
  readonly perSum: number;
  /** A bound on the relative error of a mean length made from kernels' sums. */
  readonly error: number;
  readonly typical: number;
  /** The least trusted chord. A shorter one's term may underflow to zero, and so break the bound `error`. */
  readonly leastChord: number;

  constructor(space: Space, quantizer: Quantizer, exponent: number) {
    const { curve } = space.geometry;
    const curved = Math.abs(exponent) < SMALL_EXPONENT ? BOX_COX : POWER;
    const mode = exponent === 1 ? PLAIN : exponent === Infinity ? GREATEST : curved;
    this.typical = typicalLength(space, quantizer);
    const y = Math.min(curve === 'arc' ? 1 : Infinity, quantizer.toChord(this.typical) * 2 ** -32);
    const scale = 1 / { line: y, square: y * y, arc: Math.asin(y) }[curve];
    const clamped = Math.max(-LARGE_EXPONENT, Math.min(LARGE_EXPONENT, exponent));
    this.law = { curve: CURVES.indexOf(curve), scale, mode, exponent: mode === curved ? clamped : 1 };
    this.leastChord = curve === 'square' ? 2 ** -18 : 0;
    this.perSum = mode === curved ? 16 : 64;

    // Summing adds an error of 2u per term, and exp2 or the series 24u; taking the root divides both by |r|. A base-2
    // logarithm of up to 24 adds under 150u. A Box-Cox term is under 30, and its error is magnified at most 2.9 times
    // in the length.
    const summing = (2 * this.perSum + 24) * UNIT;
    const own = [summing, 0, summing / Math.abs(exponent) + 150 * UNIT, 30 * 2.9 * summing][mode];
    const [steepness, roundings] = CURVE_ERRORS[curve];
    this.error = steepness * (quantizer.relative + INPUT_ERROR) + roundings * UNIT + own;
  }

  /** Whether a mean is a sum of terms, and not their greatest. */
  get adds(): boolean {
    return this.law.mode !== GREATEST;
  }

  /** Whether one chord that is too short makes a sum untrusted. Otherwise only a mean that is too short does. */
  get perPair(): boolean {
    return this.law.mode >= POWER;
  }

  term(length: number): number {
    const { mode, exponent: r } = this.law;
    const x = length / this.typical;
    if (mode === POWER) return Math.sign(r) * x ** r;
    if (mode === BOX_COX) return r === 0 ? Math.log(x) : Math.expm1(r * Math.log(x)) / r;
    return x;
  }

  length(term: number): number {
    const { mode, exponent: r } = this.law;
    if (mode === POWER) return this.typical * Math.abs(term) ** (1 / r);
    if (mode === BOX_COX) return this.typical * Math.exp(r === 0 ? term : Math.log1p(r * term) / r);
    return this.typical * term;
  }
}
