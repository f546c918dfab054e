// Exact sums by cluster, with values cut into digits as in src/base/exact-sums.ts.
import { DIGIT_BITS, MASK } from '../src/base/kernel-constants';
import { forget } from './assign';
import { copiesOf, labelOf, setLabel } from './labels';
import { intAt } from './layout';

let width = 0;
let float32 = false;
let lowest = 0;
let places = 0;
let sums: usize = 0;

export function setSums(
  termWidth: i32,
  isFloat32: bool,
  lowestExponent: i32,
  placeCount: i32,
  sumsAt: usize,
): void {
  width = termWidth;
  float32 = isFloat32;
  lowest = lowestExponent;
  places = placeCount;
  sums = sumsAt;
}

function addAt(sum: usize, digit: i64): void {
  store<i64>(sum, load<i64>(sum) + digit);
}

/**
 * Moves a float32 row between two sums. Its 24 significant bits span two digits. Adding 925 to its exponent accounts
 * for float64's larger bias and longer significand.
 */
function moveNarrow(row: usize, copies: i64, leaves: bool, from: usize, to: usize): void {
  const stride = (<usize>places) << 3;
  const base = 925 - lowest;
  for (
    let at = row, end = row + ((<usize>width) << 2), column: usize = 0;
    at < end;
    at += 4, column += stride
  ) {
    const bits = load<i32>(at);
    const exponent = (bits >> 23) & 255;
    // Only 0 can have an exponent below `lowest`, so it gets a shift of 0.
    const shift = <u32>select<i32>(max(exponent, 1) + base, 0, bits << 1);
    const place = (shift * 2341) >> 16;
    const whole =
      (<u64>((bits & 0x7fffff) | ((<i32>(exponent !== 0)) << 23))) << (<u64>(shift - place * DIGIT_BITS));
    const times = <i64>((bits >> 31) | 1) * copies;
    const low = (whole & <u64>MASK) * times;
    const high = (whole >> DIGIT_BITS) * times;
    const sum = column + ((<usize>place) << 3);
    addAt(to + sum, low);
    addAt(to + sum + 8, high);
    if (!leaves) continue;
    addAt(from + sum, -low);
    addAt(from + sum + 8, -high);
  }
}

function moveWide(row: usize, copies: i64, leaves: bool, from: usize, to: usize): void {
  const stride = (<usize>places) << 3;
  for (
    let at = row, end = row + ((<usize>width) << 3), column: usize = 0;
    at < end;
    at += 8, column += stride
  ) {
    const bits = load<u64>(at);
    const exponent = <i32>(bits >> 52) & 2047;
    const mantissa = (bits & 0xfffffffffffff) | ((<u64>(exponent !== 0)) << 52);
    const shift = <u32>max(exponent - lowest, 0);
    const place = (shift * 2341) >> 16;
    const up = <u64>(shift - place * DIGIT_BITS);
    const rest = mantissa >> (DIGIT_BITS - up);
    const times = ((<i64>bits >> 63) | 1) * copies;
    const low = ((mantissa << up) & <u64>MASK) * times;
    const middle = (rest & <u64>MASK) * times;
    const high = (rest >> DIGIT_BITS) * times;
    const sum = column + ((<usize>place) << 3);
    if (leaves) inline.always(addDigits(from + sum, -low, -middle, -high));
    inline.always(addDigits(to + sum, low, middle, high));
  }
}

/**
 * Applies a log of moves, in the format of labels.ts, to the labels and sums. `summands` has one row per point, or if
 * `gathered` one per move. Set `dropBounds` for moves that came from no scan: those points' bounds are dropped.
 */
export function relabel(log: usize, summands: usize, gathered: bool, dropBounds: bool): void {
  const each = (<usize>(width * places)) << 3;
  const moves = log + 4;
  for (let move = 0, count = load<i32>(log) >> 3; move < count; move++) {
    const point = intAt(moves, 2 * move);
    const label = intAt(moves, 2 * move + 1);
    const before = labelOf(point);
    const row = summands + ((<usize>(gathered ? move : point) * <usize>width) << (float32 ? 2 : 3));
    const from = sums + <usize>before * each;
    const to = sums + <usize>label * each;
    if (float32) moveNarrow(row, copiesOf(point), before >= 0, from, to);
    else moveWide(row, copiesOf(point), before >= 0, from, to);
    setLabel(point, label);
    if (dropBounds) forget(point);
  }
}

function addDigits(sum: usize, low: i64, middle: i64, high: i64): void {
  store<i64>(sum, load<i64>(sum) + low);
  store<i64>(sum, load<i64>(sum, 8) + middle, 8);
  store<i64>(sum, load<i64>(sum, 16) + high, 16);
}

/** Writes the first `count` sums to `out` as float64, which holds them exactly. */
export function sumsToFloats(count: i32, out: usize): void {
  for (let at: usize = 0; at < (<usize>count) << 3; at += 8) store<f64>(out + at, <f64>load<i64>(sums + at));
}
