// Sets up a batch of queries. One thread owns one query's heap in one slice; in the first slice it also owns the
// query's state, and copies its coordinates if they are in this shard of the points.
// include: lib/status.wgsl
// include: lib/heap.wgsl
// include: lib/ask.wgsl

struct Params {
  // The index of the batch's first query in `asks`, the number of queries, and that number padded to whole stripes.
  first: u32,
  asked: u32,
  size: u32,
  dimensions: u32,
  count: u32,
  start: u32,
  end: u32,
  // Set when the query points are not among the targets.
  outside: u32,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(3) var<storage, read> points: array<f32>;
@group(0) @binding(4) var<storage, read_write> queries: array<f32>;
@group(0) @binding(5) var<storage, read_write> states: array<Query>;
@group(0) @binding(6) var<storage, read> groups: array<i32>;
@group(0) @binding(7) var<storage, read> modifiers: array<f32>;
@group(0) @binding(8) var<storage, read_write> asks: Asks;

// The group of such a query.
const OUTSIDE = $OUTSIDE;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let query = id.x;
  if (query >= params.size) {
    return;
  }
  // Padding repeats the last query, with a cutoff that lets it find nothing.
  let real = query < params.asked;
  var ask = asks.entries[params.first + min(query, params.asked - 1u)];
  ask.cutoff = select(0.0, ask.cutoff, real);
  for (var slot = 0u; slot < params.count; slot++) {
    heaps[(id.y * params.size + query) * params.count + slot] = Entry(ask.cutoff, -1);
  }
  if (id.y == 0u && ask.position >= params.start && ask.position < params.end) {
    var state = Query(ask, OUTSIDE, 0.0, u32(real), 1u);
    if (params.outside == 0u) {
      state.group = groups[ask.position];
      state.ownModifier = modifiers[ask.position];
    }
    states[query] = state;
    let d = params.dimensions;
    let point = ask.position - params.start;
    for (var c = 0u; c < d; c++) {
      queries[((query / 16u) * d + c) * 16u + query % 16u] = points[((point / 16u) * d + c) * 16u + point % 16u];
    }
  }
  checkLoops();
}
