// The kernel shape in which a workgroup loads 128 queries and 64 targets into shared memory, 16 coordinates at a time.
// That saves memory traffic on wide points, at the cost of barriers. Each thread still owns one 4 x 16 block.
// include: block.wgsl

const QUADS = 32u;
const SLICES = 4u;
const DEPTH = 16u;

// Queries are indexed by coordinate, then quad. Targets are indexed by slice, then as in a stripe.
var<workgroup> queryTile: array<vec4f, DEPTH * QUADS>;
var<workgroup> runTile: array<vec4f, SLICES * DEPTH * 4u>;

fn sliceOf(group: vec3u, place: vec3u) -> u32 {
  return group.y * SLICES + place.y;
}

// Every thread must call this, even if not `wanted`, since the workgroup shares the loads. Reads past an array's end
// are clamped, and their values are never used.
fn squaresOf(quad: u32, stripe: u32, wanted: bool, place: vec3u) -> Block {
  let d = params.dimensions;
  let query = (quad / 4u) * d * 4u + quad % 4u;
  let own = place.y * DEPTH * 4u;
  var sums: Block;
  for (var first = 0u; first < d; first += DEPTH) {
    for (var c = place.y; c < DEPTH; c += SLICES) {
      queryTile[c * QUADS + place.x] = queries[min(query + (first + c) * 4u, arrayLength(&queries) - 1u)];
    }
    for (var at = place.x; at < DEPTH * 4u; at += QUADS) {
      runTile[own + at] = points[min((stripe * d + first) * 4u + at, arrayLength(&points) - 1u)];
    }
    workgroupBarrier();
    let depth = select(0u, min(DEPTH, d - first), wanted);
    for (var c = 0u; c < depth; c++) {
      let four = queryTile[c * QUADS + place.x];
      let at = own + c * 4u;
      sums.a = addSquares(sums.a, four, runTile[at]);
      sums.b = addSquares(sums.b, four, runTile[at + 1u]);
      sums.c = addSquares(sums.c, four, runTile[at + 2u]);
      sums.d = addSquares(sums.d, four, runTile[at + 3u]);
    }
    workgroupBarrier();
  }
  return sums;
}
