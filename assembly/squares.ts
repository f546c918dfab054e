// Squared Euclidean distances in float32.
import { addSquare, pointAt, rowBytesOf, STEP, sumOf } from './layout';

/** Writes to `out` the 16 sums of squares from one point to a stripe, over `count` coordinates. */
export function squaresOfOne(point: usize, stripe: usize, count: i32, out: usize): void {
  let s0 = f32x4.splat(0);
  let s1 = s0;
  let s2 = s0;
  let s3 = s0;
  // Advance two addresses. Given a base and an offset, V8 recomputes the base on every iteration.
  let own = point;
  let row = stripe;
  const end = stripe + <usize>count * STEP;
  do {
    const x = v128.load32_splat(own);
    s0 = inline.always(addSquare(s0, x, v128.load(row)));
    s1 = inline.always(addSquare(s1, x, v128.load(row, 16)));
    s2 = inline.always(addSquare(s2, x, v128.load(row, 32)));
    s3 = inline.always(addSquare(s3, x, v128.load(row, 48)));
    own += STEP;
    row += STEP;
  } while (row !== end);
  v128.store(out, s0);
  v128.store(out, s1, 16);
  v128.store(out, s2, 32);
  v128.store(out, s3, 48);
}

/** The squared distance between two rows that are padded to whole vectors. */
export function squareBetween(first: usize, second: usize, bytes: usize): f32 {
  let a = first;
  let b = second;
  const end = a + bytes;
  let sums = f32x4.splat(0);
  do {
    sums = inline.always(addSquare(sums, v128.load(a), v128.load(b)));
    a += 16;
    b += 16;
  } while (a !== end);
  return inline.always(sumOf(sums));
}

/** Copies packed points to rows that are padded to whole vectors. `out` must be zeros. */
export function toRows(packed: usize, size: i32, dimensions: i32, out: usize): void {
  for (let point = 0; point < size; point++) {
    let from = pointAt(packed, point, dimensions);
    const row = out + <usize>point * rowBytesOf(dimensions);
    for (let to = row, end = row + ((<usize>dimensions) << 2); to < end; to += 4, from += STEP)
      store<i32>(to, load<i32>(from));
  }
}

const partial = memory.data(64, 16);

/** `squaresOfOne` over all `d` coordinates, summed `chunk` at a time to keep the rounding error small. */
export function chunkedSquares(point: usize, stripe: usize, d: i32, chunk: i32, out: usize): void {
  inline.always(squaresOfOne(point, stripe, min(chunk, d), out));
  for (let c = chunk; c < d; c += chunk) {
    squaresOfOne(point + <usize>c * STEP, stripe + <usize>c * STEP, min(chunk, d - c), partial);
    for (let at: usize = 0; at < STEP; at += 16) {
      v128.store(out + at, f32x4.add(v128.load(out + at), v128.load(partial + at)));
    }
  }
}

/** The operation `squaredChords`, for the stripes from `firstStripe` to `endStripe`. */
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
  for (let top = 0; top < rows; top += 16) {
    for (let stripe = firstStripe; stripe < endStripe; stripe++) {
      for (let row = top; row < min(rows, top + 16); row++) {
        const sums = out + <usize>(row * stripes + stripe) * STEP;
        inline.always(chunkedSquares(pointAt(a, row, d), b + <usize>(stripe * d) * STEP, d, chunk, sums));
      }
    }
  }
}
