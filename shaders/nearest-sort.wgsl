// Sorts heaps into result lists. One thread owns one query: it merges that query's heaps from every slice into the
// first, and pops that heap into the query's list, from slot `top` down to `bottom`.
// include: lib/status.wgsl
// include: lib/heap.wgsl
// include: lib/ask.wgsl

struct Params { asked: u32, size: u32, count: u32, slices: u32, slots: u32, top: u32, bottom: u32 }

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(3) var<storage, read> states: array<Query>;
// All keys, then all targets.
@group(0) @binding(4) var<storage, read_write> lists: array<u32>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
  if (id.x >= params.asked) {
    return;
  }
  let count = params.count;
  let base = id.x * count;
  for (var slice = 1u; slice < params.slices && params.top == count; slice++) {
    for (var slot = 0u; slot < count; slot++) {
      let entry = heaps[slice * params.size * count + base + slot];
      if (entry.key < heaps[base].key) {
        replaceTop(base, count, entry);
      }
    }
  }
  let list = states[id.x].ask.slot * count;
  for (var size = params.top; size > params.bottom; size--) {
    lists[list + size - 1u] = bitcast<u32>(heaps[base].key);
    lists[params.slots * count + list + size - 1u] = bitcast<u32>(heaps[base].index);
    replaceTop(base, size - 1u, heaps[base + size - 1u]);
  }
  checkLoops();
}
