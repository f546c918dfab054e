// Exact sums by cluster, with values cut into digits as in src/structures/exact-sums.ts.

const DIGIT_BITS = 28;
const MASK: u64 = 0xfffffff;

/** Takes the `width` float64 terms at `row` out of the sums at `from`, and adds them to those at `to`. */
export function moveTerms(row: usize, width: i32, lowest: i32, places: i32, from: usize, to: usize): void {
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
    const place = shift / DIGIT_BITS;
    const up = <u64>(shift - place * DIGIT_BITS);
    const rest = mantissa >> (DIGIT_BITS - up);
    const flip = <i64>bits >> 63;
    const low = (((mantissa << up) & MASK) ^ flip) - flip;
    const middle = ((rest & MASK) ^ flip) - flip;
    const high = ((rest >> DIGIT_BITS) ^ flip) - flip;
    const sum = column + ((<usize>place) << 3);
    if (from !== 0) inline.always(addDigits(from + sum, -low, -middle, -high));
    if (to !== 0) inline.always(addDigits(to + sum, low, middle, high));
  }
}

function addDigits(sum: usize, low: i64, middle: i64, high: i64): void {
  store<i64>(sum, load<i64>(sum) + low);
  store<i64>(sum, load<i64>(sum, 8) + middle, 8);
  store<i64>(sum, load<i64>(sum, 16) + high, 16);
}

/** Writes `count` integer sums to `out` as float64, which holds them exactly. */
export function sumsToFloats(sums: usize, count: i32, out: usize): void {
  for (let at: usize = 0; at < (<usize>count) << 3; at += 8) store<f64>(out + at, <f64>load<i64>(sums + at));
}
