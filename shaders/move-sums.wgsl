// Exact sums by cluster. One thread owns one point: if its verdict changed, it takes the point's float64 terms
// out of one cluster and adds them to another, cut into digits as in src/structures/exact-sums.ts.
// A sum is a 64-bit integer in two words, which 2^24 digits of 28 bits cannot overflow.
// include: lib/status.wgsl

struct Params { first: u32, end: u32, width: u32, lowest: u32, places: u32 }

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(2) var<storage, read> terms: array<vec2u>;
@group(0) @binding(3) var<storage, read> verdicts: array<i32>;
// One more than the cluster that each point is summed in, or 0 for none.
@group(0) @binding(4) var<storage, read_write> summed: array<i32>;
@group(0) @binding(5) var<storage, read_write> sums: array<atomic<u32>>;

const DIGIT_BITS = 28u;
const MASK = 0xfffffffu;

// Whichever thread wraps the low word carries, so the total is the same in any order.
fn addDigit(sum: u32, digit: u32, negative: bool) {
  if (digit == 0u) {
    return;
  }
  let low = select(digit, 0u - digit, negative);
  let before = atomicAdd(&sums[2u * sum], low);
  let high = u32(before + low < before) - u32(negative);
  if (high != 0u) {
    atomicAdd(&sums[2u * sum + 1u], high);
  }
}

fn addTerms(point: u32, cluster: u32, takeOut: bool) {
  for (var c = 0u; c < params.width; c++) {
    let words = terms[point * params.width + c];
    let exponent = (words.y >> 20u) & 2047u;
    let high = (words.y & 0xfffffu) | (min(exponent, 1u) << 20u);
    let shift = max(exponent, params.lowest) - params.lowest;
    let up = shift % DIGIT_BITS;
    let down = DIGIT_BITS - up;
    let rest = (words.x >> down) | (high << (32u - down));
    let negative = (words.y >> 31u == 1u) != takeOut;
    let sum = (cluster * params.width + c) * params.places + shift / DIGIT_BITS;
    addDigit(sum, (words.x << up) & MASK, negative);
    addDigit(sum + 1u, rest & MASK, negative);
    addDigit(sum + 2u, (rest >> DIGIT_BITS) | ((high >> down) << (32u - DIGIT_BITS)), negative);
  }
}

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let point = params.first + id.x;
  if (point >= params.end) {
    return;
  }
  let before = summed[point] - 1;
  let after = max(verdicts[point], -1);
  if (before == after) {
    return;
  }
  if (before >= 0) {
    addTerms(point, u32(before), true);
  }
  if (after >= 0) {
    addTerms(point, u32(after), false);
  }
  summed[point] = after + 1;
  checkLoops();
}
