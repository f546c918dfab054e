// Turns ranks into labels. One thread owns 4 points: it merges their slices' ranks, labels the points whose nearest
// centre the error bound proves, and lists the others as close calls. Labels are stored plus 1.
// include: lib/status.wgsl
// include: lib/ranks.wgsl
// include: lib/chords.wgsl

struct Params {
  firstQuad: u32,
  quads: u32,
  slices: u32,
  centers: u32,
  mostCenters: u32,
  relative: f32,
  // The shard's first point, and its number of points.
  start: u32,
  size: u32,
  // As in lib/assign.wgsl.
  runSize: u32,
  runLabels: u32,
}

// `byCenter` holds each centre's first point, bitwise inverted so that 0 means none, and then each centre's count.
struct Tally { changed: atomic<u32>, byCenter: array<atomic<u32>> }
struct CloseCall { point: u32, label: i32, verdict: i32 }
struct CloseCalls { count: atomic<u32>, entries: array<CloseCall> }

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(2) var<storage, read> ranks: array<Ranks>;
@group(0) @binding(3) var<storage, read> slacks: array<f32>;
@group(0) @binding(4) var<storage, read> copies: array<u32>;
@group(0) @binding(5) var<storage, read_write> labels: array<u32>;
// The label under which each point is summed, before and after this pass. `labels` cannot tell the former, because the
// host may have changed it since the last pass.
@group(0) @binding(6) var<storage, read_write> moves: array<vec2u>;
@group(0) @binding(7) var<storage, read_write> tally: Tally;
@group(0) @binding(8) var<storage, read_write> closeCalls: CloseCalls;

// See `UNCLEAR` in src/backend/contract.ts, and `PAIR` in src/base/kernel-constants.ts.
const UNCLEAR = -1;
const PAIR = $PAIR;

fn verdictOf(lane: u32, slack: f32) -> i32 {
  let beaten = chordOf(best.first[lane]) * (1.0 + params.relative) + 2.0 * slack;
  if (chordOf(best.second[lane]) * (1.0 - params.relative) > beaten) {
    return best.firstIndex[lane];
  }
  let two = chordOf(best.third[lane]) * (1.0 - params.relative) > beaten && params.centers <= u32(PAIR);
  return select(UNCLEAR, -2 - (best.firstIndex[lane] * PAIR + best.secondIndex[lane]), two);
}

fn decide(point: u32, verdict: i32) {
  var label = labels[point];
  if (verdict < 0) {
    closeCalls.entries[atomicAdd(&closeCalls.count, 1u)] = CloseCall(params.start + point, i32(label) - 1, verdict);
  } else {
    let center = (params.start + point) / params.runSize * params.runLabels + u32(verdict);
    if (label != center + 1u) {
      label = center + 1u;
      labels[point] = label;
      atomicStore(&tally.changed, 1u);
    }
    // Load first: nearly every point is not its centre's first, and can skip the slower atomicMax.
    let flipped = ~(params.start + point);
    if (copies[point] != 0u && flipped > atomicLoad(&tally.byCenter[center])) {
      atomicMax(&tally.byCenter[center], flipped);
    }
  }
  let before = moves[point].y;
  moves[point] = vec2u(before, label);
  if (before != label) {
    atomicAdd(&tally.byCenter[params.mostCenters + label - 1u], copies[point]);
    if (before != 0u) {
      atomicSub(&tally.byCenter[params.mostCenters + before - 1u], copies[point]);
    }
  }
}

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
  if (id.x >= params.quads) {
    return;
  }
  for (var slice = 0u; slice < params.slices; slice++) {
    let own = ranks[slice * params.quads + id.x];
    rank(own.first, own.firstIndex);
    rank(own.second, own.secondIndex);
    rank(own.third, own.secondIndex);
  }
  let first = 4u * (params.firstQuad + id.x);
  for (var point = first; point < min(params.size, first + 4u); point++) {
    decide(point, verdictOf(point - first, slacks[point]));
  }
  checkLoops();
}
