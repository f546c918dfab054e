// Lists the edges that may be their component's shortest. One thread owns one point's candidates.
// include: lib/links.wgsl

struct Params { size: u32, count: u32, relative: f32, resting: i32 }
struct Edge { point: u32, other: i32 }
struct Edges { count: atomic<u32>, entries: array<Edge> }

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(6) var<storage, read_write> edges: Edges;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let point = id.x;
  if (point >= params.size || groups[point] == params.resting) {
    return;
  }
  for (var slot = 0u; slot < params.count && mayWin(point, keyAt(point, slot)); slot++) {
    let other = foreignAt(point, slot);
    if (other >= 0) {
      edges.entries[atomicAdd(&edges.count, 1u)] = Edge(point, other);
    }
  }
  checkLoops();
}
