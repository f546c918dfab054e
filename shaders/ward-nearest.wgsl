// Ward's linkage: each live cluster's nearest, where its list can prove it. One thread owns one cluster: it measures
// its candidates' current centroids, and keeps those whose height may be under its bound.
// include: lib/centroids.wgsl

struct Params { size: u32, round: u32, dimensions: u32, relative: f32, perNorm: f32, floor: f32 }
struct Rival { root: u32, other: u32 }
struct Rivals { count: atomic<u32>, entries: array<Rival> }

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(5) var<storage, read> roots: array<u32>;
@group(0) @binding(6) var<storage, read_write> nearest: array<i32>;
@group(0) @binding(7) var<storage, read_write> rivals: Rivals;

// As in src/backend/contract.ts.
const OPEN = -1;
const AS_BEFORE = -2;

var<private> others: array<u32, 2u * LISTED>;
var<private> heights: array<f32, 2u * LISTED>;

fn heightOf(a: u32, b: u32) -> f32 {
  let d = params.dimensions;
  var sum = 0.0;
  for (var c = 0u; c < d; c++) {
    let gap = centroids[a * d + c] - centroids[b * d + c];
    sum = fma(gap, gap, sum);
  }
  return chordOf(sum / (0.5 / clusters[a].weight + 0.5 / clusters[b].weight));
}

// Fills `others` with the candidates by ascending height, and returns their number. A merged candidate is replaced by
// its heir, which is live because lists are updated after every round of merges.
fn measure(root: u32, slack: f32) -> u32 {
  var size = 0u;
  for (var slot = 2u * LISTED * root; slot < 2u * LISTED * (root + 1u); slot++) {
    let listed = candidates[slot];
    if (listed == 0u) {
      continue;
    }
    candidates[slot] = 0u;
    let heir = clusters[listed - 1u].heir;
    let other = select(heir, listed, heir == 0u) - 1u;
    var known = other == root;
    for (var at = 0u; at < size; at++) {
      known |= others[at] == other;
    }
    if (known) {
      continue;
    }
    let height = heightOf(root, other);
    if (lower(height, slack) >= clusters[root].bound) {
      continue;
    }
    var at = size;
    for (; at > 0u && heights[max(at, 1u) - 1u] > height; at--) {
      others[at] = others[at - 1u];
      heights[at] = heights[at - 1u];
    }
    others[at] = other;
    heights[at] = height;
    size++;
  }
  return size;
}

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
  if (id.x >= params.size) {
    return;
  }
  let root = roots[id.x];
  var stale = clusters[root].searched == params.round;
  for (var slot = 2u * LISTED * root; !stale && candidates[slot] != 0u; slot++) {
    stale = clusters[candidates[slot] - 1u].changed == params.round;
  }
  if (!stale) {
    nearest[id.x] = AS_BEFORE;
    return;
  }
  let slack = slackOf(root);
  let size = measure(root, slack);
  if (size > LISTED) {
    clusters[root].bound = max(0.0, lower(heights[LISTED], slack));
  }
  let reach = heights[0] * (1.0 + params.relative) + slack;
  let proved = size > 0u && reach < clusters[root].bound;
  nearest[id.x] = select(OPEN, i32(others[0]), proved);
  for (var at = 0u; at < min(size, LISTED); at++) {
    candidates[2u * LISTED * root + at] = others[at] + 1u;
    if (proved && at > 0u && lower(heights[at], slack) <= reach) {
      rivals.entries[atomicAdd(&rivals.count, 1u)] = Rival(root, others[at]);
    }
  }
  checkLoops();
}
