// Ranks the centres by distance from each point, without storing the distances. One thread owns the ranks of 4 points
// (a quad) in one slice: every `slices`-th stripe of centres from `firstStripe` to `endStripe`. Slices add threads when
// there are too few points to fill the GPU.
// include: status.wgsl
// include: ranks.wgsl

struct Params {
  firstQuad: u32,
  quads: u32,
  dimensions: u32,
  centers: u32,
  slices: u32,
  firstStripe: u32,
  endStripe: u32,
  // `start` is the shard's first point. Each `runSize` points form a k-means run with its own `runLabels` centres.
  start: u32,
  runSize: u32,
  runLabels: u32,
}

@group(0) @binding(0) var<uniform> params: Params;
// The centres.
@group(0) @binding(2) var<storage, read> points: array<vec4f>;
@group(0) @binding(3) var<storage, read> queries: array<vec4f>;
@group(0) @binding(4) var<storage, read_write> ranks: array<Ranks>;

fn rankOne(squares: vec4f, center: u32) {
  rank(select(vec4f(FAR), squares, center < params.centers), vec4i(i32(center)));
}

fn rankFour(squares: mat4x4f, center: u32) {
  let byCenter = transpose(squares);
  rankOne(byCenter[0], center);
  rankOne(byCenter[1], center + 1u);
  rankOne(byCenter[2], center + 2u);
  rankOne(byCenter[3], center + 3u);
}

@compute @workgroup_size(QUADS, SLICES)
fn main(
  @builtin(global_invocation_id) id: vec3u,
  @builtin(workgroup_id) group: vec3u,
  @builtin(local_invocation_id) place: vec3u,
) {
  let slice = sliceOf(group, place);
  let live = id.x < params.quads;
  let own = slice * params.quads + id.x;
  let skipped = (params.start + 4u * (params.firstQuad + id.x)) / params.runSize * params.runLabels / 16u;
  if (live && params.firstStripe != 0u) {
    best = ranks[own];
  }
  for (var base = params.firstStripe; base < params.endStripe; base += params.slices) {
    let stripe = base + slice;
    let wanted = live && stripe < params.endStripe;
    let sums = squaresOf(params.firstQuad + id.x, skipped + stripe, wanted, place);
    if (wanted) {
      rankFour(sums.a, 16u * stripe);
      rankFour(sums.b, 16u * stripe + 4u);
      rankFour(sums.c, 16u * stripe + 8u);
      rankFour(sums.d, 16u * stripe + 12u);
    }
  }
  if (live) {
    ranks[own] = best;
  }
  checkLoops();
}
