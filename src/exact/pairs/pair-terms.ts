import { CURVES, type TermLaw } from '../../backend/contract.ts';
import { BOX_COX, GREATEST, PLAIN, POWER } from '../../base/kernel-constants.ts';
import type { Space } from '../../space/space.ts';
import type { Quantizer } from '../filter/quantizer.ts';

const UNIT = 2 ** -24;
/** A kernel's value is kept when rounding the input can have moved its chords by at most this share. */
export const INPUT_ERROR = 2e-6;
/** Below this |r|, the root of a sum of powers would magnify its rounding too much. */
const SMALL_EXPONENT = 1 / 16;
/** Times a logarithm, it is still finite in float32. Past it, a kernel vouches only for x = 1 anyway. */
const LARGE_EXPONENT = 2 ** 100;
/**
 * How much each curve magnifies a chord's error, and its own roundings in units of u. WGSL allows a root 9u and a
 * division 5u, and `scale` adds 3u. An arc is 3.6 times as steep at its worst, and its three halvings add 65u.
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
 * A power mean as a plain mean of *terms* that rise with length, which kernels can add. With x the length
 * over a typical one, the term is x at r = 1 or Infinity, (x^r - 1)/r near r = 0, and ±x^r elsewhere.
 */
export class PairTerms {
  readonly law: TermLaw;
  /** The most terms in one float32 sum. */
  readonly perSum: number;
  /** A bound on the relative error of a mean length made from kernels' sums. */
  readonly error: number;
  readonly typical: number;
  /** A shorter chord's term may be flushed to zero, by more than `error` allows. */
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

    // A sum adds 2u a term, and exp2 or the series 24u, which the root divides by |r|. A logarithm of up to 24
    // doublings adds under 150u. A Box-Cox term is under 30, and an error in it weighs at most 2.9 times as much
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

  /** Whether one short chord spoils a sum. Otherwise only a short mean does. */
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
