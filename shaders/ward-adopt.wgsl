// Ward's linkage: stores a search's results as lists of candidates. One thread owns one cluster that was a query.
// include: lib/centroids.wgsl
// include: lib/ask.wgsl

struct Params { asked: u32, round: u32, dimensions: u32, relative: f32, perNorm: f32, floor: f32 }

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(5) var<storage, read> roots: array<u32>;
@group(0) @binding(6) var<storage, read_write> asks: Asks;
// All keys, then all targets.
@group(0) @binding(7) var<storage, read> lists: array<i32>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
  if (id.x >= params.asked) {
    return;
  }
  let root = roots[asks.entries[id.x].position];
  for (var slot = 0u; slot < LISTED; slot++) {
    let other = lists[(params.asked + id.x) * LISTED + slot];
    candidates[2u * LISTED * root + slot] = select(roots[max(other, 0)] + 1u, 0u, other < 0);
  }
  clusters[root].searched = params.round;
  clusters[root].bound = max(0.0, lower(chordOf(bitcast<f32>(lists[(id.x + 1u) * LISTED - 1u])), slackOf(root)));
  checkLoops();
}
