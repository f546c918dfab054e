// Float64 distances from one row to all, rounded exactly as in src/space/euclidean.ts and cosine.ts: each lane adds its
// squares in column order. Rows are in stripes of 16, like `Packed`, in float32 (`narrow`) or float64.

function addGap(sum: v128, x: v128, others: v128): v128 {
  const gap = f64x2.sub(x, others);
  return f64x2.add(sum, f64x2.mul(gap, gap));
}

function pairAt(at: usize, pair: usize, narrow: bool): v128 {
  return narrow ? f64x2.promote_low_f32x4(v128.load64_zero(at + 8 * pair)) : v128.load(at + 16 * pair);
}

/**
 * If `halves`, cosine distance: half the square. Otherwise its root, or -1 near overflow or underflow, where the host
 * must rescale.
 */
function lengthsOf(squares: v128, halves: bool): v128 {
  if (halves) return f64x2.pmin(f64x2.splat(2), f64x2.mul(squares, f64x2.splat(0.5)));
  const inRange = v128.and(f64x2.gt(squares, f64x2.splat(1e-280)), f64x2.lt(squares, f64x2.splat(1e280)));
  return v128.bitselect(f64x2.sqrt(squares), f64x2.splat(-1), inRange);
}

function measureStripes(
  points: usize,
  stripes: i32,
  d: i32,
  query: usize,
  halves: bool,
  out: usize,
  narrow: bool,
): void {
  const step: usize = narrow ? 64 : 128;
  let row = points;
  for (let to = out, last = out + 128 * <usize>stripes; to < last; to += 128) {
    let s0 = f64x2.splat(0);
    let s1 = s0;
    let s2 = s0;
    let s3 = s0;
    let s4 = s0;
    let s5 = s0;
    let s6 = s0;
    let s7 = s0;
    for (let own = query, end = query + 8 * <usize>d; own !== end; own += 8, row += step) {
      const x = v128.load64_splat(own);
      s0 = inline.always(addGap(s0, x, inline.always(pairAt(row, 0, narrow))));
      s1 = inline.always(addGap(s1, x, inline.always(pairAt(row, 1, narrow))));
      s2 = inline.always(addGap(s2, x, inline.always(pairAt(row, 2, narrow))));
      s3 = inline.always(addGap(s3, x, inline.always(pairAt(row, 3, narrow))));
      s4 = inline.always(addGap(s4, x, inline.always(pairAt(row, 4, narrow))));
      s5 = inline.always(addGap(s5, x, inline.always(pairAt(row, 5, narrow))));
      s6 = inline.always(addGap(s6, x, inline.always(pairAt(row, 6, narrow))));
      s7 = inline.always(addGap(s7, x, inline.always(pairAt(row, 7, narrow))));
    }
    v128.store(to, inline.always(lengthsOf(s0, halves)));
    v128.store(to, inline.always(lengthsOf(s1, halves)), 16);
    v128.store(to, inline.always(lengthsOf(s2, halves)), 32);
    v128.store(to, inline.always(lengthsOf(s3, halves)), 48);
    v128.store(to, inline.always(lengthsOf(s4, halves)), 64);
    v128.store(to, inline.always(lengthsOf(s5, halves)), 80);
    v128.store(to, inline.always(lengthsOf(s6, halves)), 96);
    v128.store(to, inline.always(lengthsOf(s7, halves)), 112);
  }
}

/** Writes the distances from `query`, one float64 row, to every point. */
export function exactLengths(
  points: usize,
  stripes: i32,
  d: i32,
  query: usize,
  halves: bool,
  out: usize,
  narrow: bool,
): void {
  if (narrow) inline.always(measureStripes(points, stripes, d, query, halves, out, true));
  else inline.always(measureStripes(points, stripes, d, query, halves, out, false));
}

/** The first index from `first` on whose length is -1, for the host to compute; or `count` if there is none. */
export function nextUnmeasured(lengths: usize, first: i32, count: i32): i32 {
  let row = first;
  while (row < count && load<i32>(lengths + ((<usize>row) << 3), 4) >= 0) row++;
  return row;
}
