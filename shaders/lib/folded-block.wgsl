// Replaces block.wgsl for Manhattan, Hamming and Jaccard distance; see the folds in src/base/kernel-constants.ts. The
// including kernel also declares `params.fold`.

struct Block { a: mat4x4f, b: mat4x4f, c: mat4x4f, d: mat4x4f }

const GAPS: u32 = $GAPS;
const BITS: u32 = $BITS;
const WHOLE: f32 = $WHOLE.0;

fn termsOf(own: f32, others: vec4f) -> vec4f {
  if (params.fold == BITS) {
    return vec4f(countOneBits(bitcast<vec4u>(others) ^ vec4u(bitcast<u32>(own))));
  }
  // Hamming's codes are whole numbers, so two that differ are at least 1 apart.
  return min(abs(others - own), vec4f(select(1.0, $FAR, params.fold == GAPS)));
}

fn addTerms(sums: mat4x4f, four: vec4f, others: vec4f) -> mat4x4f {
  return sums + mat4x4f(termsOf(four.x, others), termsOf(four.y, others), termsOf(four.z, others), termsOf(four.w, others));
}

// Squared chords from the sums of terms. For Jaccard, `sizes` is |A| + |B| and `sums` is the size of the symmetric
// difference, so together they are twice the size of the union.
fn squareOfSums(sums: vec4f, sizes: vec4f) -> vec4f {
  let whole = select(vec4f(f32(params.dimensions)), max(0.5 * (sizes + sums), vec4f(1.0)), params.fold == BITS);
  let chords = select(sums / whole * WHOLE, sums, params.fold == GAPS);
  return chords * chords;
}

fn squaresOfSums(sums: mat4x4f, four: vec4f, others: vec4f) -> mat4x4f {
  return mat4x4f(
    squareOfSums(sums[0], others + four.x),
    squareOfSums(sums[1], others + four.y),
    squareOfSums(sums[2], others + four.z),
    squareOfSums(sums[3], others + four.w),
  );
}

// The squared chords from queries 4 * quad and the next three to a stripe, summed `chunk` coordinates at a time.
fn chunkedSquares(quad: u32, stripe: u32, dimensions: u32, chunk: u32) -> Block {
  let query = (quad / 4u) * dimensions * 4u + quad % 4u;
  let other = stripe * dimensions * 4u;
  let last = (dimensions - 1u) * 4u;
  let end = select(last + 4u, last, params.fold == BITS);
  var total: Block;
  for (var first = 0u; first < end; first += chunk * 4u) {
    var sums = Block();
    for (var at = first; at < min(end, first + chunk * 4u); at += 4u) {
      let four = queries[query + at];
      sums.a = addTerms(sums.a, four, points[other + at]);
      sums.b = addTerms(sums.b, four, points[other + at + 1u]);
      sums.c = addTerms(sums.c, four, points[other + at + 2u]);
      sums.d = addTerms(sums.d, four, points[other + at + 3u]);
    }
    total = Block(total.a + sums.a, total.b + sums.b, total.c + sums.c, total.d + sums.d);
  }
  let four = queries[query + last];
  return Block(
    squaresOfSums(total.a, four, points[other + last]),
    squaresOfSums(total.b, four, points[other + last + 1u]),
    squaresOfSums(total.c, four, points[other + last + 2u]),
    squaresOfSums(total.d, four, points[other + last + 3u]),
  );
}

fn wholeSquares(quad: u32, stripe: u32, dimensions: u32) -> Block {
  return chunkedSquares(quad, stripe, dimensions, dimensions);
}
