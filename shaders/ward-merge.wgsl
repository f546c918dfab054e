// Ward's linkage: applies the merges that the host chose. One thread owns both clusters of one merge.
// include: lib/centroids.wgsl

struct Params { size: u32, round: u32, dimensions: u32, relative: f32, perNorm: f32, floor: f32 }

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(5) var<storage, read> pairs: array<vec2u>;
// For each merge: its height, then its centroid.
@group(0) @binding(6) var<storage, read> merged: array<f32>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
  if (id.x >= params.size) {
    return;
  }
  let d = params.dimensions;
  let pair = pairs[id.x];
  let a = clusters[pair.x];
  let b = clusters[pair.y];
  // As `Ward.mergedBound` in src/methods/linkage/ward-distance.ts. The height is under both bounds, so nothing cancels,
  // and `relative` covers the rounding.
  let unit = max(a.bound, b.bound);
  let ratios = vec3f(a.bound, b.bound, merged[id.x * (d + 1u)]) / unit;
  let s = ratios * ratios;
  let weight = a.weight + b.weight;
  let square = min(((a.weight + 1.0) * s.x + (b.weight + 1.0) * s.y - s.z) / (weight + 1.0), s.x + s.y - s.z);
  clusters[pair.x] = Cluster(weight, lower(unit * chordOf(square), 0.0), 0u, params.round, params.round);
  clusters[pair.y].heir = pair.x + 1u;
  clusters[pair.y].changed = params.round;
  for (var c = 0u; c < d; c++) {
    centroids[pair.x * d + c] = merged[id.x * (d + 1u) + 1u + c];
  }
  for (var slot = 0u; slot < LISTED; slot++) {
    candidates[LISTED * (2u * pair.x + 1u) + slot] = candidates[2u * LISTED * pair.y + slot];
  }
  checkLoops();
}
