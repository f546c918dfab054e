// `Reducer.reduce`: each point's sum of terms over each piece of a list of sources. One thread owns 4 points' sums for
// the pieces of one slice. WGSL's asin is too inaccurate, as are its log2 and exp2 far from 1, so arguments are reduced
// to a small range first.
// include: status.wgsl

struct Params {
  quads: u32,
  dimensions: u32,
  chunk: u32,
  fold: u32,
  // The number of pieces in all, and per slice.
  pieces: u32,
  each: u32,
  // A `TermLaw`.
  curve: u32,
  scale: f32,
  mode: u32,
  exponent: f32,
}

@group(0) @binding(0) var<uniform> params: Params;
// The sources.
@group(0) @binding(2) var<storage, read> points: array<vec4f>;
@group(0) @binding(3) var<storage, read> queries: array<vec4f>;
@group(0) @binding(4) var<storage, read> near: array<vec4f>;
@group(0) @binding(5) var<storage, read> weights: array<f32>;
@group(0) @binding(7) var<storage, read> ends: array<u32>;
@group(0) @binding(6) var<storage, read_write> sums: array<vec4f>;

// See src/base/kernel-constants.ts.
const FAR: f32 = $FAR;
const SQUARE: u32 = $SQUARE;
const ARC: u32 = $ARC;
const GREATEST: u32 = $GREATEST;
const POWER: u32 = $POWER;

const LN2 = 0.6931471805599453;

// Set for the points whose sum has a term that cannot be computed accurately. Such a sum is reported as FAR.
var<private> inaccurate: vec4<bool>;

// sin(x / 2), given sin(x).
fn halve(sine: vec4f) -> vec4f {
  return sine / sqrt(2.0 + 2.0 * sqrt(1.0 - sine * sine));
}

fn arcSine(sine: vec4f) -> vec4f {
  let s = halve(halve(halve(sine)));
  let t = s * s;
  return 8.0 * s * (1.0 + t * (1.0 / 6.0 + t * (3.0 / 40.0 + t * (5.0 / 112.0 + t * (35.0 / 1152.0)))));
}

// (e^t - 1)/t, for |t| up to about 1.
fn growth(t: vec4f) -> vec4f {
  let tail = 1.0 / 720.0 + t * (1.0 / 5040.0 + t * (1.0 / 40320.0 + t * (1.0 / 362880.0 + t * (1.0 / 3628800.0))));
  return 1.0 + t * (0.5 + t * (1.0 / 6.0 + t * (1.0 / 24.0 + t * (1.0 / 120.0 + t * tail))));
}

fn powerTerm(x: vec4f) -> vec4f {
  let parts = frexp(max(x, vec4f(1e-30f)));
  let doublings = vec4f(parts.exp) + log2(parts.fract);
  let exact = doublings * params.exponent;
  inaccurate |= (abs(doublings) > vec4f(24.0)) | (abs(exact) > vec4f(80.0));
  let power = clamp(exact, vec4f(-80.0), vec4f(80.0));
  if (params.mode != POWER) {
    return doublings * LN2 * growth(power * LN2);
  }
  let whole = round(power);
  return sign(params.exponent) * ldexp(exp2(power - whole), vec4i(whole));
}

fn termOf(squares: vec4f, nearSquares: vec4f) -> vec4f {
  var x = sqrt(max(squares, vec4f(1e-36f))) / 4294967296.0;
  if (params.curve == SQUARE) {
    x *= x;
  } else if (params.curve == ARC) {
    inaccurate |= x > vec4f(0.98);
    x = arcSine(min(x, vec4f(0.98)));
  }
  if (params.mode < POWER) {
    return x * params.scale;
  }
  inaccurate |= squares < nearSquares;
  return powerTerm(x * params.scale);
}

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let quad = id.x;
  if (quad >= params.quads) {
    return;
  }
  var piece = id.y * params.each;
  var source = select(0u, ends[max(piece, 1u) - 1u], piece > 0u);
  let end = ends[min(params.pieces, piece + params.each) - 1u];
  var sum = vec4f(0.0);
  while (source < end) {
    let stripe = source / 16u;
    let squares = chunkedSquares(quad, stripe, params.dimensions, params.chunk);
    var bySource = array<mat4x4f, 4>(transpose(squares.a), transpose(squares.b), transpose(squares.c), transpose(squares.d));
    for (; source < min(end, 16u * stripe + 16u); source++) {
      let term = termOf(bySource[(source / 4u) % 4u][source % 4u], near[quad]);
      sum = select(fma(term, vec4f(weights[source]), sum), max(sum, term), params.mode == GREATEST);
      if (source + 1u == ends[piece]) {
        sums[piece * params.quads + quad] = select(sum, vec4f(FAR), inaccurate);
        sum = vec4f(0.0);
        inaccurate = vec4<bool>(false);
        piece++;
      }
    }
  }
  checkLoops();
}
