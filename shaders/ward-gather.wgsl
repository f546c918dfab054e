// Ward's linkage: packs the live clusters' centroids as the targets of a search. One thread owns one target.
// include: lib/centroids.wgsl

struct Params { size: u32, padded: u32, dimensions: u32, relative: f32, perNorm: f32, floor: f32 }

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(5) var<storage, read> roots: array<u32>;
@group(0) @binding(6) var<storage, read_write> points: array<f32>;
@group(0) @binding(7) var<storage, read_write> groups: array<i32>;
@group(0) @binding(8) var<storage, read_write> modifiers: array<f32>;

const ABSENT = $ABSENT;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
  if (id.x >= params.padded) {
    return;
  }
  let d = params.dimensions;
  let root = roots[min(id.x, params.size - 1u)];
  for (var c = 0u; c < d; c++) {
    points[((id.x / 16u) * d + c) * 16u + id.x % 16u] = centroids[root * d + c];
  }
  groups[id.x] = select(ABSENT, i32(id.x), id.x < params.size);
  modifiers[id.x] = 0.5 / clusters[root].weight;
  checkLoops();
}
