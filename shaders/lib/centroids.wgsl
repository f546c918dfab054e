// Clusters under Ward's linkage, by root. A *height* is the root of a key, as in `NearestRequest` under `ward`.
// The including kernel declares `params` with `dimensions`, `relative`, `perNorm` and `floor`.
// include: status.wgsl
// include: chords.wgsl

// As in src/backend/webgpu/centroid-links.ts. A list has twice the room, for that of a cluster that has just joined it.
const LISTED: u32 = $LISTED;

// No unlisted cluster's height from it is under `bound`. `heir` is the root that it has joined, plus 1. `changed`
// is the round that must measure it, and those that list it, again; `searched` the same for itself alone.
struct Cluster { weight: f32, bound: f32, heir: u32, changed: u32, searched: u32 }

@group(0) @binding(2) var<storage, read_write> centroids: array<f32>;
@group(0) @binding(3) var<storage, read_write> clusters: array<Cluster>;
// Roots plus 1, so that 0 is an empty slot.
@group(0) @binding(4) var<storage, read_write> candidates: array<u32>;

// A key divides by at least the cluster's own modifier, which magnifies its error.
fn slackOf(root: u32) -> f32 {
  var squares = 0.0;
  for (var at = root * params.dimensions; at < (root + 1u) * params.dimensions; at++) {
    squares = fma(centroids[at], centroids[at], squares);
  }
  return (chordOf(squares) * params.perNorm + params.floor) * sqrt(2.0 * clusters[root].weight);
}

fn lower(height: f32, slack: f32) -> f32 {
  return height * (1.0 - params.relative) - slack;
}
