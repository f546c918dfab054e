// k-means++: each point's D^2 if a trial centre were added. One thread owns one point's values for 4 trials of one
// restart, and a workgroup owns its block's totals.
// include: lib/status.wgsl
// include: lib/seeding.wgsl

@group(0) @binding(6) var<storage, read> points: array<i32>;

// A point's D^2 before any centre is chosen.
const UNSEEDED: u32 = $UNSEEDED;

var<workgroup> terms: array<vec2u, 256>;

fn startOf(point: u32) -> u32 {
  return (point / 16u) * params.words * 16u + point % 16u;
}

fn wordsAt(at: vec4u) -> vec4i {
  return vec4i(points[at.x], points[at.y], points[at.z], points[at.w]);
}

fn squaresTo(point: u32, others: vec4u) -> vec4u {
  let own = startOf(point);
  var dots = vec4i(0);
  for (var at = 16u; at < params.words * 16u; at += 16u) {
    let x = points[own + at];
    let y = wordsAt(others + at);
    dots += (x >> 16u) * (y >> vec4u(16u)) + ((x << 16u) >> 16u) * ((y << vec4u(16u)) >> vec4u(16u));
  }
  return vec4u(points[own] + wordsAt(others) - 2 * dots);
}

@compute @workgroup_size(64)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
  let point = 64u * group.x + thread;
  let restart = group.y / params.fours;
  let first = 4u * (group.y % params.fours);
  let round = states[restart].round;
  if (point < params.size) {
    var squares = vec4u(UNSEEDED);
    if (round != 0u) {
      var others: vec4u;
      for (var t = 0u; t < 4u; t++) {
        others[t] = startOf(states[restart].trials[first + t]);
      }
      squares = min(squaresTo(point, others), vec4u(tried[triedAt(round - 1u, restart, states[restart].best, point)]));
    }
    for (var t = 0u; t < 4u; t++) {
      tried[triedAt(round, restart, first + t, point)] = squares[t];
      terms[4u * thread + t] = multiplyWide(squares[t], weights[point]);
    }
  }
  workgroupBarrier();
  if (thread < 4u) {
    var total = vec2u(0u);
    for (var at = thread; at < 256u; at += 4u) {
      total = addWide(total, terms[at]);
    }
    blockTotals[trialOf(restart, first + thread) * params.blocks + group.x] = total;
  }
  checkLoops();
}
