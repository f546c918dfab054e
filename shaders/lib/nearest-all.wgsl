// Nearest targets by comparing all pairs. One thread owns the heaps of 4 queries in one slice: every `slices`-th stripe
// of targets from `firstStripe` to `endStripe`. Slices add threads when there are too few queries to fill the GPU.
// include: search.wgsl

struct Params {
  // The number of queries, padded to whole stripes.
  size: u32,
  dimensions: u32,
  count: u32,
  ward: u32,
  fold: u32,
  slices: u32,
  firstStripe: u32,
  endStripe: u32,
  // The stripe at the start of `points`, which may be one shard of the targets.
  shardStripe: u32,
}

@group(0) @binding(0) var<uniform> params: Params;

fn blockKeys(squares: mat4x4f, own: vec4f, others: vec4f) -> mat4x4f {
  return mat4x4f(
    keysOf(squares[0], own.x, others),
    keysOf(squares[1], own.y, others),
    keysOf(squares[2], own.z, others),
    keysOf(squares[3], own.w, others),
  );
}

fn blockBits(keys: mat4x4f, limits: vec4f) -> u32 {
  return bitsUnder(keys[0], limits.x) | (bitsUnder(keys[1], limits.y) << 4u)
    | (bitsUnder(keys[2], limits.z) << 8u) | (bitsUnder(keys[3], limits.w) << 12u);
}

fn tops(base: u32) -> vec4f {
  let count = params.count;
  return vec4f(heaps[base].key, heaps[base + count].key, heaps[base + 2u * count].key, heaps[base + 3u * count].key);
}

// Offers a stripe's targets to the heaps of the 4 queries from `first`, and returns each heap's greatest key.
fn offerBlock(sums: Block, stripe: u32, first: u32, base: u32, own: vec4f, limits: vec4f) -> vec4f {
  let a = blockKeys(sums.a, own, modifiers[stripe * 4u]);
  let b = blockKeys(sums.b, own, modifiers[stripe * 4u + 1u]);
  let c = blockKeys(sums.c, own, modifiers[stripe * 4u + 2u]);
  let d = blockKeys(sums.d, own, modifiers[stripe * 4u + 3u]);
  var low = blockBits(a, limits) | (blockBits(b, limits) << 16u);
  var high = blockBits(c, limits) | (blockBits(d, limits) << 16u);
  if ((low | high) == 0u) {
    return limits;
  }
  // Indexing by a variable moves values out of registers, so the array is built only when some key is under its limit.
  var keys = array(a, b, c, d);
  while ((low | high) != 0u) {
    var bit: u32;
    if (low != 0u) {
      bit = firstTrailingBit(low);
      low &= low - 1u;
    } else {
      bit = 32u + firstTrailingBit(high);
      high &= high - 1u;
    }
    let q = (bit >> 2u) & 3u;
    let index = stripe * 16u + (bit >> 4u) * 4u + (bit & 3u);
    offer(base + q * params.count, params.count, states[first + q].group, keys[bit >> 4u][q][bit & 3u], index);
  }
  return tops(base);
}

@compute @workgroup_size(QUADS, SLICES)
fn main(
  @builtin(global_invocation_id) id: vec3u,
  @builtin(workgroup_id) group: vec3u,
  @builtin(local_invocation_id) place: vec3u,
) {
  let slice = sliceOf(group, place);
  let live = id.x * 4u < params.size;
  let first = select(0u, id.x * 4u, live);
  let base = (slice * params.size + first) * params.count;
  let own = vec4f(states[first].ownModifier, states[first + 1u].ownModifier, states[first + 2u].ownModifier, states[first + 3u].ownModifier);
  var limits: vec4f;
  if (live) {
    limits = tops(base);
  }
  for (var start = params.firstStripe; start < params.endStripe; start += params.slices) {
    let stripe = start + slice;
    let wanted = live && stripe < params.endStripe;
    let sums = squaresOf(id.x, stripe - params.shardStripe, wanted, place);
    if (wanted) {
      limits = offerBlock(sums, stripe, first, base, own, limits);
    }
  }
  checkLoops();
}
