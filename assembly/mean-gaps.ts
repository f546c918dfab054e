// SIMD versions of the passes over all rows that one move of Thorndike's method takes. src/methods/mean-distances has
// the same passes in plain TypeScript.
import { intAt, setInt } from './layout';

const DOWN = 1 - 2 * f64.EPSILON;
const UP = 1 + 2 * f64.EPSILON;

/** Adds each length to the sum of its label, in order. */
export function sumByLabel(lengths: usize, labels: usize, size: i32, sums: usize): void {
  for (let row = 0; row < size; row++) {
    const sum = sums + ((<usize>intAt(labels, row)) << 3);
    store<f64>(sum, load<f64>(sum) + load<f64>(lengths + ((<usize>row) << 3)));
  }
}

/** `SumBounds.shift`, for a table of all rows. Arrays are padded to an even length. */
export function shiftSums(
  lengths: usize,
  labels: usize,
  size: i32,
  group: i32,
  sign: f64,
  members: f64,
  own: usize,
  column: usize,
  floor: usize,
): void {
  const share = f64x2.splat(DOWN / members);
  for (let at: usize = 0; at < (<usize>size) << 3; at += 16) {
    const inside = i64x2.extend_low_i32x4_s(
      i32x4.eq(v128.load64_zero(labels + (at >> 1)), i32x4.splat(group)),
    );
    const change = f64x2.mul(v128.load(lengths + at), f64x2.splat(sign));
    const before = v128.load(own + at);
    const sum = f64x2.pmax(
      f64x2.splat(0),
      f64x2.mul(f64x2.add(v128.load(column + at), change), f64x2.splat(DOWN)),
    );
    const least = v128.load(floor + at);
    v128.store(
      own + at,
      v128.bitselect(f64x2.mul(f64x2.add(before, change), f64x2.splat(UP)), before, inside),
    );
    v128.store(column + at, sum);
    v128.store(floor + at, v128.bitselect(least, f64x2.pmin(least, f64x2.mul(sum, share)), inside));
  }
}

/** `SumBounds.hopeful`. Returns how many rows it has listed. */
export function listHopeful(
  own: usize,
  floor: usize,
  labels: usize,
  size: i32,
  shares: usize,
  hopes: usize,
  least: f64,
  out: usize,
): i32 {
  let count = 0;
  for (let row = 0; row < size; row++) {
    const at = (<usize>row) << 3;
    const hope =
      load<f64>(own + at) * load<f64>(shares + ((<usize>intAt(labels, row)) << 3)) - load<f64>(floor + at);
    if (hope <= least) continue;
    store<f64>(hopes + at, hope);
    setInt(out, count++, row);
  }
  return count;
}
