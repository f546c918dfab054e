// Products with a covariance matrix, in float64. Every sum is in a fixed order, so all machines get the same bits.

/**
 * Adds row·(row·v) to the image of each vector v, for `size` rows. Rows, vectors and images are `width` numbers each.
 * `width` and `count` are even: vectors are taken two at a time, to share the loads of the row.
 */
export function addImages(
  rows: usize,
  size: i32,
  width: i32,
  vectors: usize,
  count: i32,
  images: usize,
): void {
  const bytes = <usize>width * 8;
  for (let row = rows; row < rows + <usize>size * bytes; row += bytes) {
    for (let pair: usize = 0; pair < <usize>count * bytes; pair += 2 * bytes) {
      const u = vectors + pair;
      let a = f64x2.splat(0);
      let b = f64x2.splat(0);
      for (let c: usize = 0; c < bytes; c += 16) {
        const x = v128.load(row + c);
        a = f64x2.add(a, f64x2.mul(x, v128.load(u + c)));
        b = f64x2.add(b, f64x2.mul(x, v128.load(u + bytes + c)));
      }
      a = f64x2.splat(f64x2.extract_lane(a, 0) + f64x2.extract_lane(a, 1));
      b = f64x2.splat(f64x2.extract_lane(b, 0) + f64x2.extract_lane(b, 1));
      for (let c: usize = 0; c < bytes; c += 16) {
        const x = v128.load(row + c);
        const to = images + pair + c;
        v128.store(to, f64x2.add(v128.load(to), f64x2.mul(a, x)));
        v128.store(to + bytes, f64x2.add(v128.load(to + bytes), f64x2.mul(b, x)));
      }
    }
  }
}
