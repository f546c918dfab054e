// Register blocking: 4 queries against a stripe of 16 targets, 64 sums for 5 loads a coordinate.
// The including kernel declares `queries` and `points` as array<vec4f>, in the layout of `Packed`.

// Squared chords between 4 queries and 16 targets. Each matrix has 4 targets as rows and the 4 queries as columns.
struct Block { a: mat4x4f, b: mat4x4f, c: mat4x4f, d: mat4x4f }

fn addSquares(sums: mat4x4f, four: vec4f, others: vec4f) -> mat4x4f {
  let x = others - four.x;
  let y = others - four.y;
  let z = others - four.z;
  let w = others - four.w;
  return mat4x4f(fma(x, x, sums[0]), fma(y, y, sums[1]), fma(z, z, sums[2]), fma(w, w, sums[3]));
}

// Sums of squared differences over the coordinates from `first` to `end`, for queries 4 * quad to 4 * quad + 3.
fn blockSquares(quad: u32, stripe: u32, dimensions: u32, first: u32, end: u32) -> Block {
  var sums: Block;
  let query = (quad / 4u) * dimensions * 4u + quad % 4u;
  let other = stripe * dimensions * 4u;
  for (var at = first * 4u; at < end * 4u; at += 4u) {
    let four = queries[query + at];
    sums.a = addSquares(sums.a, four, points[other + at]);
    sums.b = addSquares(sums.b, four, points[other + at + 1u]);
    sums.c = addSquares(sums.c, four, points[other + at + 2u]);
    sums.d = addSquares(sums.d, four, points[other + at + 3u]);
  }
  return sums;
}

// The same over all coordinates, summed `chunk` at a time so that the error grows slowly with their number.
fn chunkedSquares(quad: u32, stripe: u32, dimensions: u32, chunk: u32) -> Block {
  var total: Block;
  for (var c = 0u; c < dimensions; c += chunk) {
    let sums = blockSquares(quad, stripe, dimensions, c, min(c + chunk, dimensions));
    total = Block(total.a + sums.a, total.b + sums.b, total.c + sums.c, total.d + sums.d);
  }
  return total;
}

fn wholeSquares(quad: u32, stripe: u32, dimensions: u32) -> Block {
  return blockSquares(quad, stripe, dimensions, 0u, dimensions);
}
