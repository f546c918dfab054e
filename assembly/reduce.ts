// `Reducer.reduce` of src/backend/contract.ts: each point's sum of terms over each piece of a list of sources.
import { ARC, FAR, GREATEST, LINE, PLAIN, POWER, SQUARE } from '../src/base/kernel-constants';
import { fold, foldedSquares } from './folds';
import { floatAt, intAt, pointAt, STEP } from './layout';
import { chunkedSquares } from './squares';

// 2⁻³², which turns a chord into the argument of a curve; see src/base/kernel-constants.ts.
const UNSCALE: f32 = 1.0 / 4294967296.0;

const squares = memory.data(64, 16);
const sums = memory.data(64, 16);
/** Set in the lanes whose sum has a term that cannot be computed accurately. Such a sum is reported as `FAR`. */
const inaccurate = memory.data(64, 16);

let curve = 0;
let scale: f32 = 0;
let mode = 0;
let exponent: f32 = 0;

export function setLaw(lawCurve: i32, lawScale: f32, lawMode: i32, lawExponent: f32): void {
  curve = lawCurve;
  scale = lawScale;
  mode = lawMode;
  exponent = lawExponent;
}

/** a·b + c. */
function step(a: v128, b: v128, c: f32): v128 {
  return f32x4.add(f32x4.mul(a, b), f32x4.splat(c));
}

function times(a: v128, b: f32): v128 {
  return f32x4.mul(a, f32x4.splat(b));
}

/** sin(x / 2), given sin(x). */
function halve(sine: v128): v128 {
  const cosine = f32x4.sqrt(f32x4.pmax(f32x4.splat(0), step(f32x4.neg(sine), sine, 1)));
  return f32x4.div(sine, f32x4.sqrt(step(cosine, f32x4.splat(2), 2)));
}

function arcSine(sine: v128): v128 {
  const s = halve(halve(halve(sine)));
  const t = f32x4.mul(s, s);
  const series = step(
    t,
    step(t, step(t, step(t, f32x4.splat(35.0 / 1152), 5.0 / 112), 3.0 / 40), 1.0 / 6),
    1,
  );
  return times(f32x4.mul(s, series), 8);
}

function log2(x: v128): v128 {
  const whole = i32x4.shr_s(i32x4.sub(x, i32x4.splat(0x3f3504f3)), 23);
  const mantissa = i32x4.sub(x, i32x4.shl(whole, 23));
  const s = f32x4.div(f32x4.sub(mantissa, f32x4.splat(1)), f32x4.add(mantissa, f32x4.splat(1)));
  const t = f32x4.mul(s, s);
  const series = step(t, step(t, step(t, f32x4.splat(1.0 / 7), 0.2), 1.0 / 3), 1);
  return f32x4.add(f32x4.convert_i32x4_s(whole), times(f32x4.mul(s, series), 2 * Mathf.LOG2E));
}

/** (e^t - 1)/t, for |t| up to about 1. */
function growth(t: v128): v128 {
  const tail = step(
    t,
    step(t, step(t, step(t, f32x4.splat(1.0 / 3628800), 1.0 / 362880), 1.0 / 40320), 1.0 / 5040),
    1.0 / 720,
  );
  return step(t, step(t, step(t, step(t, step(t, tail, 1.0 / 120), 1.0 / 24), 1.0 / 6), 0.5), 1);
}

function markInaccurate(at: usize, lanes: v128): void {
  v128.store(inaccurate + at, v128.or(v128.load(inaccurate + at), lanes));
}

function powerTerm(x: v128, at: usize): v128 {
  const doublings = inline.always(log2(x));
  const power = times(doublings, exponent);
  markInaccurate(
    at,
    v128.or(f32x4.gt(f32x4.abs(doublings), f32x4.splat(24)), f32x4.gt(f32x4.abs(power), f32x4.splat(80))),
  );
  if (mode !== POWER)
    return f32x4.mul(times(doublings, Mathf.LN2), inline.always(growth(times(power, Mathf.LN2))));
  const whole = f32x4.nearest(power);
  const t = times(f32x4.sub(power, whole), Mathf.LN2);
  const term = i32x4.add(step(t, inline.always(growth(t)), 1), i32x4.shl(i32x4.trunc_sat_f32x4_s(whole), 23));
  return exponent < 0 ? f32x4.neg(term) : term;
}

function addTerms(weight: f32, near: usize): void {
  for (let at: usize = 0; at < STEP; at += 16) {
    const square = v128.load(squares + at);
    let x = times(f32x4.sqrt(square), UNSCALE);
    if (curve === SQUARE) x = f32x4.mul(x, x);
    else if (curve === ARC) {
      markInaccurate(at, f32x4.gt(x, f32x4.splat(0.98)));
      x = arcSine(x);
    }
    x = times(x, scale);
    if (mode >= POWER) {
      markInaccurate(at, f32x4.lt(square, v128.load(near + at)));
      x = inline.always(powerTerm(x, at));
    }
    v128.store(sums + at, f32x4.add(v128.load(sums + at), times(x, weight)));
  }
}

let sources: usize = 0;
let weights: usize = 0;
let d = 0;
let chunk = 0;

function measure(source: i32, stripe: usize): void {
  const point = pointAt(sources, source, d);
  if (fold) foldedSquares(point, stripe, d, chunk, squares);
  else inline.always(chunkedSquares(point, stripe, d, chunk, squares));
}

function folded(sum: v128, at: usize, weight: v128, greatest: bool): v128 {
  const square = v128.load(squares + at);
  return greatest ? f32x4.pmax(sum, square) : f32x4.add(sum, f32x4.mul(f32x4.sqrt(square), weight));
}

/** Writes to `out` the greatest square from these sources, or their Σ weight·chord·`factor`. */
function foldChords(first: i32, end: i32, stripe: usize, greatest: bool, factor: f32, out: usize): void {
  let s0 = f32x4.splat(0);
  let s1 = s0;
  let s2 = s0;
  let s3 = s0;
  for (let source = first; source < end; source++) {
    inline.always(measure(source, stripe));
    const weight = v128.load32_splat(weights + ((<usize>source) << 2));
    s0 = inline.always(folded(s0, 0, weight, greatest));
    s1 = inline.always(folded(s1, 16, weight, greatest));
    s2 = inline.always(folded(s2, 32, weight, greatest));
    s3 = inline.always(folded(s3, 48, weight, greatest));
  }
  v128.store(out, times(s0, factor));
  v128.store(out, times(s1, factor), 16);
  v128.store(out, times(s2, factor), 32);
  v128.store(out, times(s3, factor), 48);
}

function foldTerms(first: i32, end: i32, stripe: usize, near: usize, out: usize): void {
  for (let at: usize = 0; at < STEP; at += 16) {
    v128.store(sums + at, f32x4.splat(0));
    v128.store(inaccurate + at, f32x4.splat(0));
  }
  if (mode === GREATEST) {
    inline.always(foldChords(first, end, stripe, true, 1, squares));
    addTerms(1, near);
  } else {
    for (let source = first; source < end; source++) {
      inline.always(measure(source, stripe));
      inline.always(addTerms(floatAt(weights, source), near));
    }
  }
  for (let at: usize = 0; at < STEP; at += 16) {
    v128.store(
      out + at,
      v128.bitselect(f32x4.splat(<f32>FAR), v128.load(sums + at), v128.load(inaccurate + at)),
    );
  }
}

/** `Reducer.reduce`, for the stripes from `firstStripe` to `endStripe`. */
export function reduce(
  points: usize,
  stripes: i32,
  dimensions: i32,
  sumChunk: i32,
  near: usize,
  sourcesAt: usize,
  weightsAt: usize,
  ends: usize,
  pieces: i32,
  out: usize,
  firstStripe: i32,
  endStripe: i32,
): void {
  sources = sourcesAt;
  weights = weightsAt;
  d = dimensions;
  chunk = sumChunk;
  const linear = curve === LINE && mode === PLAIN;
  for (let stripe = firstStripe; stripe < endStripe; stripe++) {
    const base = points + <usize>(stripe * d) * STEP;
    for (let piece = 0, first = 0; piece < pieces; first = intAt(ends, piece++)) {
      const to = out + <usize>(piece * stripes + stripe) * STEP;
      if (linear) inline.always(foldChords(first, intAt(ends, piece), base, false, scale * UNSCALE, to));
      else foldTerms(first, intAt(ends, piece), base, near + <usize>stripe * STEP, to);
    }
  }
}
