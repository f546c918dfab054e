// The layout of `Packed` in src/backend/contract.ts: stripes of 16 points, coordinate by coordinate.

/** Bytes from one coordinate of a point to its next. */
export const STEP: usize = 64;

/** Bytes of a row that is padded to whole vectors. */
export function rowBytesOf(dimensions: i32): usize {
  return (<usize>((dimensions + 3) >> 2)) << 4;
}

export function pointAt(points: usize, point: i32, dimensions: i32): usize {
  return points + <usize>(point >> 4) * <usize>dimensions * STEP + ((<usize>(point & 15)) << 2);
}

export function floatAt(array: usize, index: i32): f32 {
  return load<f32>(array + ((<usize>index) << 2));
}

export function setFloat(array: usize, index: i32, value: f32): void {
  store<f32>(array + ((<usize>index) << 2), value);
}

export function intAt(array: usize, index: i32): i32 {
  return load<i32>(array + ((<usize>index) << 2));
}

export function setInt(array: usize, index: i32, value: i32): void {
  store<i32>(array + ((<usize>index) << 2), value);
}

export function sumOf(four: v128): f32 {
  const low = f32x4.extract_lane(four, 0) + f32x4.extract_lane(four, 1);
  return low + (f32x4.extract_lane(four, 2) + f32x4.extract_lane(four, 3));
}

export function addSquare(sum: v128, a: v128, b: v128): v128 {
  const gap = f32x4.sub(a, b);
  return f32x4.add(sum, f32x4.mul(gap, gap));
}

/** One bit for each of 16 lanes, from four comparisons. */
export function lanesOf(a: v128, b: v128, c: v128, d: v128): i32 {
  return i8x16.bitmask(i8x16.narrow_i16x8_s(i16x8.narrow_i32x4_s(a, b), i16x8.narrow_i32x4_s(c, d)));
}
