// Lists the points whose unlisted neighbours could give their component's shortest edge. One thread owns one point.
// include: lib/links.wgsl
// include: lib/ask.wgsl

struct Params {
  size: u32,
  count: u32,
  relative: f32,
  horizon: f32,
  resting: i32,
  // Only every so many points are listed, and when `relisting` only those that a search could tell more.
  stride: u32,
  relisting: u32,
  // Set when a short cutoff makes a search quicker.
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
    // Searches reach past what this round needs, so that the bound they leave serves later ones.
    let far = min(2.0 * (reachOf(point) + slacks[point]), 1.2e19f);
    let cutoff = select(params.horizon, min(far * far, params.horizon), params.limited != 0u);
    asks.entries[atomicAdd(&asks.count, 1u)] = Ask(point, point, cutoff);
  }
}
