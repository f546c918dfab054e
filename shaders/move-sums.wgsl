// Exact sums by cluster. One thread owns a range of one point's summands: if the point's label changed, it subtracts
// them from the old cluster and adds them to the new one, cut into digits as in src/base/exact-sums.ts.
// A sum is a 64-bit integer in two words, which 2^24 digits of 28 bits cannot overflow.
// include: lib/status.wgsl
// include: lib/wide.wgsl

struct Params { first: u32, end: u32, width: u32, each: u32, float32: u32, lowest: u32, places: u32 }

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(2) var<storage, read> summands: array<u32>;
// Each point's previous and current label, plus 1.
@group(0) @binding(3) var<storage, read> moves: array<vec2u>;
@group(0) @binding(4) var<storage, read> copies: array<u32>;
@group(0) @binding(5) var<storage, read_write> sums: array<atomic<u32>>;

const DIGIT_BITS: u32 = $DIGIT_BITS;
const MASK: u32 = $MASK;

// Adds to a 64-bit sum with 32-bit atomics. The thread that overflows the low word adds the carry, so the total is the
// same in any order.
fn addDigit(sum: u32, digit: u32, times: u32, negative: bool) {
  if (digit == 0u) {
    return;
  }
  let product = multiplyWide(digit, times);
  let term = select(product, addWide(~product, vec2u(1u, 0u)), negative);
  let before = atomicAdd(&sums[2u * sum], term.x);
  let high = term.y + u32(before + term.x < before);
  if (high != 0u) {
    atomicAdd(&sums[2u * sum + 1u], high);
  }
}

// A value's fields as a float64: the low and high word of its significand, its biased exponent, and its sign.
fn partsOf(index: u32) -> vec4u {
  if (params.float32 != 0u) {
    let word = summands[index];
    let exponent = (word >> 23u) & 255u;
    let significand = (word & 0x7fffffu) | (min(exponent, 1u) << 23u);
    return vec4u(significand << 29u, significand >> 3u, max(exponent, 1u) + 896u, word >> 31u);
  }
  let top = summands[2u * index + 1u];
  let exponent = (top >> 20u) & 2047u;
  return vec4u(summands[2u * index], (top & 0xfffffu) | (min(exponent, 1u) << 20u), exponent, top >> 31u);
}

fn addTerm(parts: vec4u, column: u32, times: u32, takeOut: bool) {
  let shift = max(parts.z, params.lowest) - params.lowest;
  let up = shift % DIGIT_BITS;
  let down = DIGIT_BITS - up;
  let rest = (parts.x >> down) | (parts.y << (32u - down));
  let negative = (parts.w == 1u) != takeOut;
  let sum = column * params.places + shift / DIGIT_BITS;
  addDigit(sum, (parts.x << up) & MASK, times, negative);
  addDigit(sum + 1u, rest & MASK, times, negative);
  addDigit(sum + 2u, (rest >> DIGIT_BITS) | ((parts.y >> down) << (32u - DIGIT_BITS)), times, negative);
}

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let point = params.first + id.x;
  if (point >= params.end || moves[point].x == moves[point].y) {
    return;
  }
  let labels = moves[point];
  for (var c = id.y * params.each; c < min(params.width, (id.y + 1u) * params.each); c++) {
    let parts = partsOf(point * params.width + c);
    if (labels.x != 0u) {
      addTerm(parts, (labels.x - 1u) * params.width + c, copies[point], true);
    }
    addTerm(parts, (labels.y - 1u) * params.width + c, copies[point], false);
  }
  checkLoops();
}
