// One epoch of a `Layout`. One thread owns one point. It reads the other points' positions from the previous epoch, and
// all its arithmetic is in integers, so neither the order of threads nor rounding can change the map.
// include: lib/status.wgsl

struct Params { size: u32, dimensions: u32, widest: u32, seed: u32, epoch: u32, rate: u32, first: u32, end: u32 }

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(2) var<storage, read> starts: array<u32>;
@group(0) @binding(3) var<storage, read> edges: array<vec2u>;
@group(0) @binding(4) var<storage, read> forces: array<i32>;
@group(0) @binding(5) var<storage, read> before: array<i32>;
@group(0) @binding(6) var<storage, read_write> after: array<i32>;

fn scramble(word: u32) -> u32 {
  let once = (word ^ (word >> 16u)) * 0x21f0aaadu;
  let twice = (once ^ (once >> 15u)) * 0x735a2d97u;
  return twice ^ (twice >> 15u);
}

// Differences along one axis: to the neighbour that attracts, and to the three points from `cursor` that repel.
fn gapsFrom(here: i32, axis: u32, neighbor: u32, cursor: u32) -> vec4i {
  let at = axis * params.size;
  let others = vec4i(before[at + neighbor], before[at + cursor], before[at + cursor + 1u], before[at + cursor + 2u]);
  let most = vec4i(i32(params.widest));
  return clamp((vec4i(here) - others) >> vec4u($GAP_SHIFT), -most, most);
}

fn stepOf(gaps: vec4i, force: vec4i) -> i32 {
  let steps = (gaps * force) >> vec4u(12u);
  return ((steps.x + steps.y + steps.z + steps.w) * i32(params.rate)) >> 10u;
}

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let point = params.first + id.x;
  if (point >= params.end) {
    return;
  }
  let n = params.size;
  let d = params.dimensions;
  // Two axes stay in registers, and any others in `after`.
  let second = min(1u, d - 1u);
  var across = before[point];
  var upward = before[second * n + point];
  for (var c = 2u; c < d; c++) {
    after[c * n + point] = before[c * n + point];
  }
  var cursor = scramble(scramble(params.seed + params.epoch) + point) % (n - 2u);
  for (var e = starts[point]; e < starts[point + 1u]; e++) {
    let edge = edges[e];
    if (((params.epoch * edge.y) & 0xffffu) + edge.y < 0x10000u) {
      continue;
    }
    let dx = gapsFrom(across, 0u, edge.x, cursor);
    let dy = gapsFrom(upward, second, edge.x, cursor) * i32(second);
    var squares = dx * dx + dy * dy;
    for (var c = 2u; c < d; c++) {
      let gaps = gapsFrom(after[c * n + point], c, edge.x, cursor);
      squares += gaps * gaps;
    }
    // The index into `forces` comes from the square's leading bits, by conversion to float32. Clearing the ninth bit
    // first stops the conversion's rounding, which varies by device, from carrying into the first eight.
    let odd = vec4u(squares) | vec4u(1u);
    let at = (bitcast<vec4u>(vec4f(odd & ~(odd >> vec4u(8u)))) >> vec4u(19u)) - vec4u(2032u);
    let found = vec4i(forces[at.x], forces[at.y + $FORCES], forces[at.z + $FORCES], forces[at.w + $FORCES]);
    let force = select(found, vec4i(0), vec4u(point) == vec4u(n, cursor, cursor + 1u, cursor + 2u));
    across += stepOf(dx, force);
    upward += stepOf(dy, force);
    for (var c = 2u; c < d; c++) {
      after[c * n + point] += stepOf(gapsFrom(after[c * n + point], c, edge.x, cursor), force);
    }
    cursor = select(cursor + 3u, 0u, cursor + 6u > n);
  }
  after[second * n + point] = upward;
  after[point] = across;
  checkLoops();
}
