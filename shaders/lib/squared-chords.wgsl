// A block of the distance matrix. One thread owns the 4 x 16 entries between 4 queries and one stripe.
// include: status.wgsl

struct Params {
  quads: u32,
  stripes: u32,
  dimensions: u32,
  // Coordinates in the inner level of the sum.
  chunk: u32,
  fold: u32,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(2) var<storage, read> points: array<vec4f>;
@group(0) @binding(3) var<storage, read> queries: array<vec4f>;
@group(0) @binding(4) var<storage, read_write> squares: array<vec4f>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let quad = id.x % params.quads;
  let stripe = id.x / params.quads;
  if (stripe >= params.stripes) {
    return;
  }
  let total = chunkedSquares(quad, stripe, params.dimensions, params.chunk);
  for (var q = 0u; q < 4u; q++) {
    let at = ((quad * 4u + q) * params.stripes + stripe) * 4u;
    squares[at] = total.a[q];
    squares[at + 1u] = total.b[q];
    squares[at + 2u] = total.c[q];
    squares[at + 3u] = total.d[q];
  }
  checkLoops();
}
