// Lists the points whose unlisted neighbours could give their component's shortest edge. One thread owns one point.
// include: lib/links.wgsl
// include: lib/ask.wgsl

struct Params {
  size: u32,
  count: u32,
  relative: f32,
  horizon: f32,
  resting: i32,
  // List only every `stride`-th point. If `relisting`, skip the points whose list already reaches the horizon, since
  // another search would add nothing.
  stride: u32,
  relisting: u32,
  // Set when the search walks a box tree, where a short cutoff makes it quicker.
  limited: u32,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(6) var<storage, read_write> asks: Asks;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let point = id.x;
  if (point >= params.size || point % params.stride != 0u || groups[point] == params.resting) {
    return;
  }
  let last = keyAt(point, params.count - 1u);
  if (mayWin(point, last) && (params.relisting == 0u || last < params.horizon)) {
    // Search twice as far as this round needs, so that the result also serves later rounds.
    let far = min(2.0 * (reachOf(point) + slacks[point]), 1.2e19f);
    let cutoff = select(params.horizon, min(far * far, params.horizon), params.limited != 0u);
    asks.entries[atomicAdd(&asks.count, 1u)] = Ask(point, point, cutoff);
  }
}
