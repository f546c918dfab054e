import { COARSE_RADIUS } from '../src/base/kernel-constants';
import { addSquare, STEP } from './layout';

// *Coarse* copies of points: a first filter in 16-bit integers, whose dot products take a quarter of the instructions
// of float32 sums. A coarse stripe holds its 16 squared norms, then the coordinates in pairs, one 32-bit word per
// point.
//
// Points are scaled, and those outside a ball are *clamped*: projected onto its surface, which never lengthens a chord.
// Rounding then moves each point by at most sqrt(d)/2, and float32's error in clamping by under sqrt(d)/5, since d is
// at most 2¹⁶. So for the integer squared distance D, the scaled chord is at least sqrt(D) - sqrt(2d). If neither point
// was clamped, it is also at most sqrt(D) + sqrt(2d).

/** A point whose coarse squared norm is under this was not clamped. */
export const INSIDE = 21500 * 21500;

/** Scratch space for the results of `coarseSquares`. */
export const coarse = memory.data(128, 16);

export function coarseStripeBytes(d: i32): usize {
  return <usize>((d + 3) >> 1) * STEP;
}

export function coarseAt(points: usize, point: i32, stripeBytes: usize): usize {
  return points + <usize>(point >> 4) * stripeBytes + ((<usize>(point & 15)) << 2);
}

/** The factor for points with these squared norms: `scale`, or less for those that must be clamped. */
export function factorOf(squares: v128, scale: f32): v128 {
  return f32x4.pmin(f32x4.splat(scale), f32x4.div(f32x4.splat(<f32>COARSE_RADIUS), f32x4.sqrt(squares)));
}

export function rounded(at: usize, factors: v128): v128 {
  // Adding 1.5·2²³ leaves the nearest integer in the low bits.
  return f32x4.add(f32x4.mul(v128.load(at), factors), f32x4.splat(12582912));
}

function coarsenFour(from: usize, d: i32, scale: f32, to: usize): void {
  let squares = f32x4.splat(0);
  for (let c = 0; c < d; c++)
    squares = inline.always(addSquare(squares, v128.load(from + <usize>c * STEP), f32x4.splat(0)));
  const factors = inline.always(factorOf(squares, scale));
  let norms = i32x4.splat(0);
  for (let c = 0; c < d; c += 2) {
    const at = from + <usize>c * STEP;
    let pair = v128.and(inline.always(rounded(at, factors)), i32x4.splat(0xffff));
    if (c + 1 < d) pair = v128.or(pair, i32x4.shl(inline.always(rounded(at + STEP, factors)), 16));
    v128.store(to + <usize>((c >> 1) + 1) * STEP, pair);
    norms = i32x4.add(norms, i32x4.dot_i16x8_s(pair, pair));
  }
  v128.store(to, norms);
}

export function coarsen(points: usize, stripes: i32, d: i32, scale: f32, out: usize): void {
  for (let stripe = 0; stripe < stripes; stripe++) {
    for (let at: usize = 0; at < STEP; at += 16)
      coarsenFour(
        points + <usize>(stripe * d) * STEP + at,
        d,
        scale,
        out + <usize>stripe * coarseStripeBytes(d) + at,
      );
  }
}

function addDot(sum: v128, a: v128, b: v128): v128 {
  return i32x4.add(sum, i32x4.dot_i16x8_s(a, b));
}

function squaresFrom(dots: v128, point: usize, others: usize): v128 {
  return i32x4.sub(i32x4.add(v128.load32_splat(point), v128.load(others)), i32x4.add(dots, dots));
}

/**
 * Writes the 16 integer squared distances from each of two points to a stripe. A point's words are `step` bytes apart.
 */
export function coarseSquares(
  first: usize,
  second: usize,
  step: usize,
  stripe: usize,
  stripeBytes: usize,
  out: usize,
  secondOut: usize,
): void {
  let a0 = i32x4.splat(0);
  let a1 = a0;
  let a2 = a0;
  let a3 = a0;
  let b0 = a0;
  let b1 = a0;
  let b2 = a0;
  let b3 = a0;
  let one = first + step;
  let two = second + step;
  let row = stripe + STEP;
  const end = stripe + stripeBytes;
  do {
    const x = v128.load32_splat(one);
    const y = v128.load32_splat(two);
    let t = v128.load(row);
    a0 = inline.always(addDot(a0, x, t));
    b0 = inline.always(addDot(b0, y, t));
    t = v128.load(row, 16);
    a1 = inline.always(addDot(a1, x, t));
    b1 = inline.always(addDot(b1, y, t));
    t = v128.load(row, 32);
    a2 = inline.always(addDot(a2, x, t));
    b2 = inline.always(addDot(b2, y, t));
    t = v128.load(row, 48);
    a3 = inline.always(addDot(a3, x, t));
    b3 = inline.always(addDot(b3, y, t));
    one += step;
    two += step;
    row += STEP;
  } while (row !== end);
  v128.store(out, inline.always(squaresFrom(a0, first, stripe)));
  v128.store(out, inline.always(squaresFrom(a1, first, stripe + 16)), 16);
  v128.store(out, inline.always(squaresFrom(a2, first, stripe + 32)), 32);
  v128.store(out, inline.always(squaresFrom(a3, first, stripe + 48)), 48);
  v128.store(secondOut, inline.always(squaresFrom(b0, second, stripe)));
  v128.store(secondOut, inline.always(squaresFrom(b1, second, stripe + 16)), 16);
  v128.store(secondOut, inline.always(squaresFrom(b2, second, stripe + 32)), 32);
  v128.store(secondOut, inline.always(squaresFrom(b3, second, stripe + 48)), 48);
}
