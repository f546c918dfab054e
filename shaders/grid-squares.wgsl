// A tile of a `GridJob`, in integers. One thread owns the squared distances from 4 queries to 4 targets.
// include: lib/status.wgsl

struct Params {
  height: u32,
  // Groups of 4 targets in a row of the result.
  quads: u32,
  words: u32,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(2) var<storage, read> points: array<i32>;
@group(0) @binding(3) var<storage, read> queries: array<i32>;
@group(0) @binding(4) var<storage, read_write> squares: array<vec4i>;

// The same word of 4 consecutive points. Reads past the array's end are clamped, and their values are never used.
fn queryWords(first: u32, word: u32) -> vec4i {
  let at = min((first + vec4u(0u, 1u, 2u, 3u)) * params.words + word, vec4u(arrayLength(&queries) - 1u));
  return vec4i(queries[at.x], queries[at.y], queries[at.z], queries[at.w]);
}

fn targetWords(first: u32, word: u32) -> vec4i {
  let at = min((first + vec4u(0u, 1u, 2u, 3u)) * params.words + word, vec4u(arrayLength(&points) - 1u));
  return vec4i(points[at.x], points[at.y], points[at.z], points[at.w]);
}

fn lowHalves(four: vec4i) -> vec4i {
  return (four << vec4u(16u)) >> vec4u(16u);
}

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let quad = id.x % params.quads;
  let first = 4u * (id.x / params.quads);
  if (first >= params.height) {
    return;
  }
  var dots = array<vec4i, 4>();
  for (var word = 1u; word < params.words; word++) {
    let own = queryWords(first, word);
    let others = targetWords(4u * quad, word);
    let ownLow = lowHalves(own);
    let ownHigh = own >> vec4u(16u);
    let low = lowHalves(others);
    let high = others >> vec4u(16u);
    dots[0] += ownLow.x * low + ownHigh.x * high;
    dots[1] += ownLow.y * low + ownHigh.y * high;
    dots[2] += ownLow.z * low + ownHigh.z * high;
    dots[3] += ownLow.w * low + ownHigh.w * high;
  }
  let norms = queryWords(first, 0u);
  for (var q = 0u; q < min(4u, params.height - first); q++) {
    squares[(first + q) * params.quads + quad] = norms[q] + targetWords(4u * quad, 0u) - 2 * dots[q];
  }
  checkLoops();
}
