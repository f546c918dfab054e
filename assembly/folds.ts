// Squared chords under each fold of src/base/kernel-constants.ts.

import { BITS, GAPS, SQUARES, UNEQUAL, WHOLE } from '../src/base/kernel-constants';
import { pointAt, STEP } from './layout';

export let fold = SQUARES;

export function setFold(kind: i32): void {
  fold = kind;
}

/** Adds one coordinate's term. `UNEQUAL` counts in 32-bit integers, and `BITS` in 16-bit ones. */
function addTerm(kind: i32, sum: v128, a: v128, b: v128): v128 {
  if (kind === GAPS) return f32x4.add(sum, f32x4.abs(f32x4.sub(a, b)));
  if (kind === UNEQUAL) return i32x4.sub(sum, f32x4.ne(a, b));
  return i16x8.add(sum, i16x8.extadd_pairwise_i8x16_u(i8x16.popcnt(v128.xor(a, b))));
}

function addTo(kind: i32, out: usize, sum: v128): void {
  const whole = kind === BITS ? i32x4.extadd_pairwise_i16x8_u(sum) : sum;
  v128.store(out, f32x4.add(v128.load(out), kind === GAPS ? sum : f32x4.convert_i32x4_s(whole)));
}

/** Adds to `out` the 16 sums from one point to a stripe, over `count` coordinates. */
function addSums(kind: i32, point: usize, stripe: usize, count: i32, out: usize): void {
  let s0 = i32x4.splat(0);
  let s1 = s0;
  let s2 = s0;
  let s3 = s0;
  let own = point;
  let row = stripe;
  const end = stripe + <usize>count * STEP;
  do {
    const x = v128.load32_splat(own);
    s0 = inline.always(addTerm(kind, s0, x, v128.load(row)));
    s1 = inline.always(addTerm(kind, s1, x, v128.load(row, 16)));
    s2 = inline.always(addTerm(kind, s2, x, v128.load(row, 32)));
    s3 = inline.always(addTerm(kind, s3, x, v128.load(row, 48)));
    own += STEP;
    row += STEP;
  } while (row !== end);
  inline.always(addTo(kind, out, s0));
  inline.always(addTo(kind, out + 16, s1));
  inline.always(addTo(kind, out + 32, s2));
  inline.always(addTo(kind, out + 48, s3));
}

/** `chunkedSquares` of squares.ts, for the folds other than `SQUARES`. */
export function foldedSquares(point: usize, stripe: usize, d: i32, chunk: i32, out: usize): void {
  const summed = fold === BITS ? d - 1 : d;
  for (let at: usize = 0; at < STEP; at += 16) v128.store(out + at, f32x4.splat(0));
  for (let c = 0; c < summed; c += chunk) {
    const skip = <usize>c * STEP;
    const count = min(chunk, summed - c);
    if (fold === GAPS) inline.always(addSums(GAPS, point + skip, stripe + skip, count, out));
    else if (fold === UNEQUAL) inline.always(addSums(UNEQUAL, point + skip, stripe + skip, count, out));
    else inline.always(addSums(BITS, point + skip, stripe + skip, count, out));
  }
  const last = <usize>(d - 1) * STEP;
  for (let at: usize = 0; at < STEP; at += 16) {
    let chord = v128.load(out + at);
    if (fold !== GAPS) {
      // Two sets' sizes plus the size of their symmetric difference is twice the size of their union.
      const twice = f32x4.add(
        chord,
        f32x4.add(v128.load32_splat(point + last), v128.load(stripe + last + at)),
      );
      const all =
        fold === BITS ? f32x4.pmax(f32x4.splat(1), f32x4.mul(twice, f32x4.splat(0.5))) : f32x4.splat(<f32>d);
      chord = f32x4.mul(f32x4.div(chord, all), f32x4.splat(<f32>WHOLE));
    }
    v128.store(out + at, f32x4.mul(chord, chord));
  }
}

/** `squaredChords` of squares.ts, for the folds other than `SQUARES`. */
export function squaredChords(
  a: usize,
  rows: i32,
  b: usize,
  stripes: i32,
  d: i32,
  chunk: i32,
  out: usize,
  firstStripe: i32,
  endStripe: i32,
): void {
  for (let stripe = firstStripe; stripe < endStripe; stripe++) {
    const others = b + <usize>(stripe * d) * STEP;
    for (let row = 0; row < rows; row++)
      foldedSquares(pointAt(a, row, d), others, d, chunk, out + <usize>(row * stripes + stripe) * STEP);
  }
}
