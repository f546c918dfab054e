// Lists the queries whose walk of the box tree has not finished. One thread owns one query.
// include: lib/ask.wgsl

struct Params { size: u32 }

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage, read> states: array<Query>;
@group(0) @binding(2) var<storage, read_write> asks: Asks;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
  if (id.x < params.size && states[id.x].node != 0u) {
    asks.entries[atomicAdd(&asks.count, 1u)] = states[id.x].ask;
  }
}
