// The state that the three kernels of a FOREL move share. src/backend/webgpu/spheres.ts writes and reads it.
// include: status.wgsl

struct Move { sphere: u32, band: f32, firstEvent: u32 }

struct MeanShift {
  // Given by the host for the first move: see `SpherePlace`.
  sphere: u32,
  cursor: u32,
  mass: f32,
  shift: f32,
  // The number of moves begun, and of events logged.
  count: u32,
  events: atomic<u32>,
  halted: u32,
  // For the current move: the number of tiles listed, and whether any point entered or left.
  tiles: atomic<u32>,
  changed: atomic<u32>,
  moves: array<Move>,
}

@group(0) @binding(2) var<storage, read_write> meanShift: MeanShift;
// Vectors of dimensions + 1 values: the globe's origin, scratch, the mean, then each move's centre.
@group(0) @binding(3) var<storage, read_write> track: array<f32>;

const ORIGIN = 0u;
const SCRATCH = 1u;
const MEAN = 2u;
const CENTERS = 3u;

// The flags of an event, which is 4 * point + flags.
const CHANGED: u32 = $CHANGED;
const CLOSE_CALL: u32 = $CLOSE_CALL;

// Points that one workgroup marks.
const TILE: u32 = $TILE;

fn slot(vector: u32, c: u32) -> u32 {
  return vector * (params.dimensions + 1u) + c;
}
