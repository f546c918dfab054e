// Tightens each component's reach. One thread owns one point, and offers the edge to its nearest listed neighbour in
// another component to the components at both ends.
// include: lib/links.wgsl
// include: lib/ask.wgsl

// If `asked` is 0 all points take part; otherwise only the first `asked` entries of `asks`.
struct Params { asked: u32, size: u32, count: u32, relative: f32, horizon: f32 }

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(6) var<storage, read_write> asks: Asks;

fn offer(group: i32, bound: u32) {
  // Load first: most offers to a large component lose, and can skip the slower atomicMax.
  if (bound > atomicLoad(&reach[group])) {
    atomicMax(&reach[group], bound);
  }
}

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
  if (id.x >= select(params.size, params.asked, params.asked != 0u)) {
    return;
  }
  let point = select(id.x, asks.entries[id.x].position, params.asked != 0u);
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
