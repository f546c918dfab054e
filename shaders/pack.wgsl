// Turns `Rows` into packed points. One thread owns one point, and computes its slack (its absolute error bound).
// include: lib/status.wgsl
// include: lib/chords.wgsl

struct Params { size: u32, dimensions: u32, scale: f32, perNorm: f32, floor: f32 }

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(2) var<storage, read> rows: array<f32>;
@group(0) @binding(3) var<storage, read> shift: array<f32>;
@group(0) @binding(4) var<storage, read_write> queries: array<f32>;
@group(0) @binding(5) var<storage, read_write> slacks: array<f32>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
  if (id.x >= params.size) {
    return;
  }
  let d = params.dimensions;
  var squares = 0.0;
  for (var c = 0u; c < d; c++) {
    let x = (rows[id.x * d + c] - shift[c]) * params.scale;
    queries[((id.x / 16u) * d + c) * 16u + id.x % 16u] = x;
    squares += x * x;
  }
  slacks[id.x] = chordOf(squares) * params.perNorm + params.floor;
  checkLoops();
}
