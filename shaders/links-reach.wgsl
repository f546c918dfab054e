// Bounds each component's reach. One thread owns one point, and offers its first foreign candidate to both ends.
// include: lib/links.wgsl

struct Params { size: u32, count: u32, relative: f32, horizon: f32 }

@group(0) @binding(0) var<uniform> params: Params;

fn offer(group: i32, bound: u32) {
  // Most offers to a large component can tell by a load that they lose.
  if (bound > atomicLoad(&reach[group])) {
    atomicMax(&reach[group], bound);
  }
}

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let point = id.x;
  if (point >= params.size) {
    return;
  }
  for (var slot = 0u; slot < params.count && keyAt(point, slot) < params.horizon; slot++) {
    let other = foreignAt(point, slot);
    if (other >= 0) {
      let bound = BEYOND - bitcast<u32>(chordOf(keyAt(point, slot)) * (1.0 + params.relative) + slacks[point]);
      offer(groups[point], bound);
      offer(groups[other], bound);
      break;
    }
  }
  checkLoops();
}
