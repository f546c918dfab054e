// The kernel shape in which each thread loads its own queries and targets into registers. tile.wgsl is the other shape.

const QUADS = 64u;
const SLICES = 1u;

// A whole workgroup has the same slice, which lets a compiler load each target once for all its threads.
fn sliceOf(group: vec3u, place: vec3u) -> u32 {
  return group.y;
}

fn squaresOf(quad: u32, stripe: u32, wanted: bool, place: vec3u) -> Block {
  if (!wanted) {
    return Block();
  }
  return wholeSquares(quad, stripe, params.dimensions);
}
