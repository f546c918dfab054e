// Nearest centres, with distance and argmin fused. One thread owns the verdicts of 4 points, and keeps their
// three least squares in registers.
// include: lib/status.wgsl
// include: lib/block.wgsl

struct Params {
  firstQuad: u32,
  endQuad: u32,
  dimensions: u32,
  centers: u32,
  relative: f32,
}

@group(0) @binding(0) var<uniform> params: Params;
// The centres.
@group(0) @binding(2) var<storage, read> points: array<vec4f>;
@group(0) @binding(3) var<storage, read> queries: array<vec4f>;
@group(0) @binding(4) var<storage, read> slacks: array<vec4f>;
@group(0) @binding(5) var<storage, read_write> verdicts: array<vec4i>;

// As in src/backend.ts.
const FAR = 1e38f;
const UNCLEAR = -1;
const PAIR = 32768;

var<private> first = vec4f(FAR);
var<private> second = vec4f(FAR);
var<private> third = vec4f(FAR);
var<private> firstIndex: vec4i;
var<private> secondIndex: vec4i;

fn rank(computed: vec4f, center: u32) {
  let squares = select(vec4f(FAR), computed, center < params.centers);
  let index = vec4i(i32(center));
  secondIndex = select(select(secondIndex, index, squares < second), firstIndex, squares < first);
  firstIndex = select(firstIndex, index, squares < first);
  third = min(third, max(second, squares));
  second = min(second, max(first, squares));
  first = min(first, squares);
}

fn rankFour(squares: mat4x4f, center: u32) {
  let byCenter = transpose(squares);
  rank(byCenter[0], center);
  rank(byCenter[1], center + 1u);
  rank(byCenter[2], center + 2u);
  rank(byCenter[3], center + 3u);
}

// WGSL states no accuracy for the root of 0. Raising a square to this moves its root by less than any slack's floor.
fn chords(squares: vec4f) -> vec4f {
  return sqrt(max(squares, vec4f(1e-36f)));
}

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let quad = params.firstQuad + id.x;
  if (quad >= params.endQuad) {
    return;
  }
  for (var center = 0u; center < params.centers; center += 16u) {
    let sums = blockSquares(quad, center / 16u, params.dimensions, 0u, params.dimensions);
    rankFour(sums.a, center);
    rankFour(sums.b, center + 4u);
    rankFour(sums.c, center + 8u);
    rankFour(sums.d, center + 12u);
  }
  let beaten = chords(first) * (1.0 + params.relative) + 2.0 * slacks[quad];
  let one = chords(second) * (1.0 - params.relative) > beaten;
  let two = (chords(third) * (1.0 - params.relative) > beaten) & vec4(params.centers <= u32(PAIR));
  verdicts[quad] = select(select(vec4i(UNCLEAR), -2 - (firstIndex * PAIR + secondIndex), two), firstIndex, one);
  checkLoops();
}
