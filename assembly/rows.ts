// The current `Rows`; see src/backend/contract.ts. To *place* a row is to shift and scale it into the kernels'
// coordinates, padded with zeros to whole vectors.
import { factorOf, rounded } from './coarse';
import { addSquare, pointAt, rowBytesOf, STEP, sumOf } from './layout';

let values: usize = 0;
export let d = 0;
/** Bytes of a placed row. */
export let rowBytes: usize = 0;
/** Each column's shift, followed by each column's scale, which is 0 for the padding. */
let columns: usize = 0;
/** The row that `place` last wrote. */
export let placed: usize = 0;

/** Sets the rows. `columnsAt` holds the shifts and the scales, followed by room for one placed row. */
export function setRows(valuesAt: usize, dimensions: i32, columnsAt: usize): void {
  values = valuesAt;
  d = dimensions;
  rowBytes = rowBytesOf(d);
  columns = columnsAt;
  placed = columnsAt + 2 * rowBytes;
}

/** Writes a point's placed row to `placed`, and returns its squared norm. */
export function place(point: i32): f32 {
  const row = values + ((<usize>point * <usize>d) << 2);
  let squares = f32x4.splat(0);
  for (let at: usize = 0; at < rowBytes; at += 16) {
    const x = f32x4.mul(
      f32x4.sub(v128.load(row + at), v128.load(columns + at)),
      v128.load(columns + rowBytes + at),
    );
    v128.store(placed + at, x);
    squares = inline.always(addSquare(squares, x, f32x4.splat(0)));
  }
  return inline.always(sumOf(squares));
}

/** A coarse row holds its squared norm, then its coordinates. */
export function coarseRowBytes(dimensions: i32): usize {
  return 4 + ((<usize>((dimensions + 3) >> 2)) << 3);
}

/** Writes the norm and the coarse row of each point from `first` to `end`. */
export function coarsenRows(first: i32, end: i32, scale: f32, norms: usize, out: usize): void {
  for (let point = first; point < end; point++) {
    const square = inline.always(place(point));
    const factors = inline.always(factorOf(f32x4.splat(square), scale));
    const to = out + <usize>point * coarseRowBytes(d);
    let sums = i32x4.splat(0);
    for (let at: usize = 0; at < rowBytes; at += 16) {
      const low = i8x16(0, 1, 4, 5, 8, 9, 12, 13, -1, -1, -1, -1, -1, -1, -1, -1);
      const four = i8x16.swizzle(inline.always(rounded(placed + at, factors)), low);
      v128.store64_lane(to + 4 + (at >> 1), four, 0);
      sums = i32x4.add(sums, i32x4.dot_i16x8_s(four, four));
    }
    store<i32>(to, i32x4.extract_lane(sums, 0) + i32x4.extract_lane(sums, 1));
    store<f32>(norms + ((<usize>point) << 2), sqrt(square));
  }
}

/** Writes the points from `first` to `end` in the layout of `Packed`. */
export function packRows(first: i32, end: i32, out: usize): void {
  for (let point = first; point < end; point++) {
    place(point);
    const to = pointAt(out, point, d);
    for (let c: usize = 0; c < <usize>d; c++) store<i32>(to + c * STEP, load<i32>(placed + (c << 2)));
  }
}
