// The state that the kernels of Boruvka's algorithm share: each point's list of near points, and each component's
// *reach*, an upper bound on the length of its shortest outgoing edge.
// The including kernel declares `params` with `size`, `count`, `relative` and `horizon`.
// include: status.wgsl
// include: chords.wgsl

// All keys, then all targets.
@group(0) @binding(2) var<storage, read> lists: array<u32>;
@group(0) @binding(3) var<storage, read> groups: array<i32>;
@group(0) @binding(4) var<storage, read> slacks: array<f32>;
// Stored as BEYOND minus the reach's bits, so that 0 means no bound yet, and atomicMax keeps the tightest.
@group(0) @binding(5) var<storage, read_write> reach: array<atomic<u32>>;

// The bits of the float32 2^63, which is greater than every chord.
const BEYOND = 0x5f000000u;

fn keyAt(point: u32, slot: u32) -> f32 {
  return bitcast<f32>(lists[point * params.count + slot]);
}

// The target in a slot if it is in another component, else -1.
fn foreignAt(point: u32, slot: u32) -> i32 {
  let other = bitcast<i32>(lists[(params.size + point) * params.count + slot]);
  return select(-1, other, other >= 0 && groups[max(other, 0)] != groups[point]);
}

fn reachOf(point: u32) -> f32 {
  return bitcast<f32>(BEYOND - atomicLoad(&reach[groups[point]]));
}

// Whether an edge with this key could be the shortest out of the point's component.
fn mayWin(point: u32, key: f32) -> bool {
  return chordOf(key) * (1.0 - params.relative) - slacks[point] <= reachOf(point);
}
