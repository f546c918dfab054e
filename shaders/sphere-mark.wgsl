// Marks the free points inside the sphere, and logs those that enter, leave or are close calls. The workgroups share
// out the listed tiles, and one thread owns 4 points of each.
// include: lib/mean-shift.wgsl

struct Params {
  dimensions: u32,
  // The range of points in `points`, which may be one shard of them.
  start: u32,
  end: u32,
  radius: f32,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(4) var<storage, read> points: array<vec4f>;
@group(0) @binding(5) var<storage, read> tiles: array<u32>;
@group(0) @binding(6) var<storage, read_write> owners: array<u32>;
@group(0) @binding(7) var<storage, read_write> events: array<u32>;

fn mark(point: u32, square: f32, now: Move) {
  let before = owners[point];
  if (point >= params.end || (before != 0u && before != now.sphere)) {
    return;
  }
  let inner = max(0.0, params.radius - now.band);
  let outer = params.radius + now.band;
  let owner = select(0u, now.sphere, square <= params.radius * params.radius);
  let flags = select(0u, CHANGED, owner != before) | select(0u, CLOSE_CALL, square >= inner * inner && square <= outer * outer);
  if (flags != 0u) {
    events[atomicAdd(&meanShift.events, 1u)] = 4u * point + flags;
  }
  if (owner != before) {
    owners[point] = owner;
    atomicStore(&meanShift.changed, 1u);
  }
}

@compute @workgroup_size(64)
fn main(
  @builtin(workgroup_id) group: vec3u,
  @builtin(num_workgroups) groups: vec3u,
  @builtin(local_invocation_index) thread: u32,
) {
  let listed = atomicLoad(&meanShift.tiles);
  let now = meanShift.moves[meanShift.count - 1u];
  var scanned = 0u;
  for (var i = group.x; i < listed; i += groups.x) {
    let first = tiles[i] * TILE + 4u * thread;
    if (first < params.start || first >= params.end) {
      continue;
    }
    let at = ((first - params.start) / 16u) * params.dimensions * 4u + thread % 4u;
    var sums = vec4f(0.0);
    for (var c = 0u; c < params.dimensions; c++) {
      let gaps = points[at + 4u * c] - track[slot(CENTERS + meanShift.count - 1u, c)];
      sums = fma(gaps, gaps, sums);
    }
    mark(first, sums.x, now);
    mark(first + 1u, sums.y, now);
    mark(first + 2u, sums.z, now);
    mark(first + 3u, sums.w, now);
    scanned += TILE / 16u;
  }
  if (thread == 0u && scanned != 0u) {
    atomicAdd(&status.scanned, scanned);
  }
  checkLoops();
}
