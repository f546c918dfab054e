// The state that the three kernels of a FOREL move share. src/webgpu/spheres.ts writes and reads it.
// include: status.wgsl

struct Move { sphere: u32, band: f32, firstEvent: u32 }

struct Roll {
  // Given by the host for the first move: see `SpherePlace`.
  sphere: u32,
  cursor: u32,
  mass: f32,
  shift: f32,
  // Moves begun, and events logged.
  count: u32,
  events: atomic<u32>,
  halted: u32,
  // Of the move in hand.
  tiles: atomic<u32>,
  changed: atomic<u32>,
  moves: array<Move>,
}

@group(0) @binding(2) var<storage, read_write> roll: Roll;
// Vectors of dimensions + 1 values: the globe's origin, scratch, the mean, then each move's centre.
@group(0) @binding(3) var<storage, read_write> track: array<f32>;

const ORIGIN = 0u;
const SCRATCH = 1u;
const MEAN = 2u;
const CENTERS = 3u;

// As in src/backend.ts.
const CHANGED = 1u;
const CLOSE_CALL = 2u;

// Points that one workgroup marks.
const TILE = 256u;

fn slot(vector: u32, c: u32) -> u32 {
  return vector * (params.dimensions + 1u) + c;
}
