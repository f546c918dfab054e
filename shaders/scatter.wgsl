// Writes values to scattered places. One thread owns one pair of an index and its value.

struct Params { size: u32 }

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage, read> pairs: array<vec2u>;
@group(0) @binding(2) var<storage, read_write> values: array<atomic<u32>>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
  if (id.x < params.size) {
    // An index may come twice, with the same value.
    atomicStore(&values[pairs[id.x].x], pairs[id.x].y);
  }
}
