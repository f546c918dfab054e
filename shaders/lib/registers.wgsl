// The shape in which each thread loads its own block. See tile.wgsl for the other.
// include: block.wgsl

const QUADS = 64u;
const SLICES = 1u;

fn squaresOf(quad: u32, run: u32, wanted: bool, place: vec3u) -> Block {
  return blockSquares(quad, run, params.dimensions, 0u, select(0u, params.dimensions, wanted));
}
