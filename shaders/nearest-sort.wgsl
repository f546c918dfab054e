// One thread owns one query: it merges that query's heaps from every slice into the first, and sorts it.
// include: lib/status.wgsl
// include: lib/heap.wgsl

struct Params { size: u32, count: u32, slices: u32 }

@group(0) @binding(0) var<uniform> params: Params;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
  if (id.x >= params.size) {
    return;
  }
  let count = params.count;
  let base = id.x * count;
  for (var slice = 1u; slice < params.slices; slice++) {
    for (var slot = 0u; slot < count; slot++) {
      let entry = heaps[slice * params.size * count + base + slot];
      if (entry.key < heaps[base].key) {
        replaceTop(base, count, entry);
      }
    }
  }
  for (var last = count - 1u; last > 0u; last--) {
    let entry = heaps[base + last];
    heaps[base + last] = heaps[base];
    replaceTop(base, last, entry);
  }
  checkLoops();
}
