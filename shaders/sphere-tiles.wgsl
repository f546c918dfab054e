// Lists the tiles in which a point may enter or leave the sphere. One thread owns one tile's box.
// include: lib/mean-shift.wgsl

struct Params {
  dimensions: u32,
  tileCount: u32,
  // The box tree's node for tile 0; with no tree it is 0, and every tile is listed.
  firstNode: u32,
  radius: f32,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(4) var<storage, read> boxes: array<f32>;
@group(0) @binding(5) var<storage, read_write> tiles: array<u32>;

fn straddles(node: u32) -> bool {
  let d = params.dimensions;
  var near = 0.0;
  var far = 0.0;
  for (var c = 0u; c < d; c++) {
    let x = track[slot(CENTERS + meanShift.count - 1u, c)];
    let below = boxes[node * (2u * d + 1u) + c] - x;
    let above = x - boxes[node * (2u * d + 1u) + d + c];
    let gap = max(0.0, max(below, above));
    near += gap * gap;
    far += min(below, above) * min(below, above);
  }
  // A point can enter or leave only if its distance from the surface is at most the length of the last move.
  let shell = 1.01 * max(0.0, meanShift.shift) + 3.0 * meanShift.moves[meanShift.count - 1u].band;
  let reach = params.radius + shell;
  let core = select(max(0.0, params.radius - shell), 0.0, meanShift.shift < 0.0);
  return near <= reach * reach && far >= core * core;
}

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
  if (id.x < params.tileCount && meanShift.halted == 0u && (params.firstNode == 0u || straddles(params.firstNode + id.x))) {
    tiles[atomicAdd(&meanShift.tiles, 1u)] = id.x;
  }
}
