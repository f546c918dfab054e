// The state that the kernels of Ward's linkage share. A cluster is identified by its root. A *height* is Ward's
// distance: the square root of the key of a `NearestRequest` under `ward`.
// The including kernel declares `params` with `dimensions`, `relative`, `perNorm` and `floor`.
// include: status.wgsl
// include: chords.wgsl

// Candidates per cluster. A list has twice this many slots, so that a merge can append the other cluster's list.
const LISTED: u32 = $LISTED;

// `bound` is a lower bound on the height to every cluster that is not on this one's list. `heir` is the root that it
// was merged into, plus 1. In round `changed`, the clusters that list it must measure their candidates again; in round
// `searched`, it must measure its own.
struct Cluster { weight: f32, bound: f32, heir: u32, changed: u32, searched: u32 }

@group(0) @binding(2) var<storage, read_write> centroids: array<f32>;
@group(0) @binding(3) var<storage, read_write> clusters: array<Cluster>;
// Each cluster's list of candidates, as roots plus 1, so that 0 is an empty slot.
@group(0) @binding(4) var<storage, read_write> candidates: array<u32>;

// The absolute error bound of a cluster's heights. A key divides by at least 1 / (2 * weight), which magnifies the
// error.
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
