// Guesses where FOREL's sphere goes next, in one workgroup. If the last move changed any point, each thread sums one
// coordinate over some of the points that entered or left. Otherwise each checks some of the seeds for a free one.
// Nothing here needs an error bound, or even a finite result: the host checks every centre, and no index comes from a
// float.
// include: lib/mean-shift.wgsl

struct Params {
  size: u32,
  dimensions: u32,
  // The batch of moves stops once it has logged more than `mostEvents` events in all, or `mostInMove` in one move.
  mostEvents: u32,
  mostInMove: u32,
  // It also stops if none of this many seeds is free.
  mostSeeds: u32,
  bandBase: f32,
  bandScale: f32,
  // 0 unless centres lie on a globe. Its power is radius^2 - |origin|^2.
  globeRadius: f32,
  globePower: f32,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(4) var<storage, read> points: array<f32>;
@group(0) @binding(5) var<storage, read> weights: array<f32>;
@group(0) @binding(6) var<storage, read> seeds: array<u32>;
@group(0) @binding(7) var<storage, read> owners: array<u32>;
@group(0) @binding(8) var<storage, read> events: array<u32>;

const HALT = 0u;
const GIVEN = 1u;
const RECENTER = 2u;
const RESEED = 3u;

var<workgroup> chosen: u32;
var<workgroup> freeSeed: atomic<u32>;
var<workgroup> partial: array<f32, 64>;

fn coordinate(point: u32, c: u32) -> f32 {
  return points[((point / 16u) * params.dimensions + c) * 16u + point % 16u];
}

fn choose() -> u32 {
  if (meanShift.count == 0u) {
    return GIVEN;
  }
  let logged = atomicLoad(&meanShift.events);
  if (meanShift.halted != 0u || logged > params.mostEvents || logged - meanShift.moves[meanShift.count - 1u].firstEvent > params.mostInMove) {
    return HALT;
  }
  return select(RESEED, RECENTER, atomicLoad(&meanShift.changed) != 0u);
}

// Writes to SCRATCH the change in the weighted sum of offsets from the mean, followed by the change in total weight.
fn sumChanges(thread: u32) {
  let d = params.dimensions;
  let columns = min(64u, 2u << firstLeadingBit(d));
  let end = atomicLoad(&meanShift.events);
  for (var base = 0u; base <= d; base += columns) {
    let c = base + thread % columns;
    var sum = 0.0;
    for (var e = meanShift.moves[meanShift.count - 1u].firstEvent + thread / columns; e < end && c <= d; e += 64u / columns) {
      let point = events[e] >> 2u;
      let weight = select(-weights[point], weights[point], owners[point] != 0u) * f32(events[e] & CHANGED);
      sum += weight * select(coordinate(point, min(c, d - 1u)) - track[slot(MEAN, c)], 1.0, c == d);
    }
    partial[thread] = sum;
    workgroupBarrier();
    if (thread < columns && c <= d) {
      for (var other = thread + columns; other < 64u; other += columns) {
        sum += partial[other];
      }
      track[slot(SCRATCH, c)] = sum;
    }
    workgroupBarrier();
  }
}

fn seedsEnd() -> u32 {
  return min(params.size, meanShift.cursor + params.mostSeeds);
}

fn findSeed(thread: u32) {
  for (var i = meanShift.cursor + thread; i < atomicLoad(&freeSeed); i += 64u) {
    if (owners[seeds[i]] == 0u) {
      atomicMin(&freeSeed, i);
    }
  }
}

fn recenter() -> bool {
  let d = params.dimensions;
  meanShift.mass += track[slot(SCRATCH, d)];
  if (meanShift.mass < 1e-20f) {
    return false;
  }
  // radius^2 - |mean - origin|^2, in a form that avoids cancellation when the points cover little of the globe.
  var depth = params.globePower;
  for (var c = 0u; c < d; c++) {
    let mean = track[slot(MEAN, c)] + track[slot(SCRATCH, c)] / meanShift.mass;
    track[slot(MEAN, c)] = mean;
    depth += mean * (2.0 * track[slot(ORIGIN, c)] - mean);
  }
  var lift = 0.0;
  if (params.globeRadius > 0.0) {
    let height = sqrt(max(1.0, params.globeRadius * params.globeRadius - depth));
    lift = depth / (height * (height + params.globeRadius));
  }
  var squares = 1e-36f;
  for (var c = 0u; c < d; c++) {
    let mean = track[slot(MEAN, c)];
    let x = mean + lift * (mean - track[slot(ORIGIN, c)]);
    let gap = x - track[slot(CENTERS + meanShift.count - 1u, c)];
    track[slot(CENTERS + meanShift.count, c)] = x;
    squares += gap * gap;
  }
  meanShift.shift = sqrt(squares);
  return true;
}

fn reseed() -> bool {
  if (atomicLoad(&freeSeed) >= seedsEnd()) {
    return false;
  }
  meanShift.cursor = atomicLoad(&freeSeed);
  for (var c = 0u; c < params.dimensions; c++) {
    let x = coordinate(seeds[meanShift.cursor], c);
    track[slot(MEAN, c)] = x;
    track[slot(CENTERS + meanShift.count, c)] = x;
  }
  meanShift.sphere++;
  meanShift.mass = 0.0;
  meanShift.shift = -1.0;
  return true;
}

fn beginMove(action: u32) {
  atomicStore(&meanShift.tiles, 0u);
  atomicStore(&meanShift.changed, 0u);
  if (action == HALT || (action == RECENTER && !recenter()) || (action == RESEED && !reseed())) {
    meanShift.halted = 1u;
    return;
  }
  var squares = 1e-36f;
  for (var c = 0u; c < params.dimensions; c++) {
    let x = track[slot(CENTERS + meanShift.count, c)];
    squares += x * x;
  }
  meanShift.moves[meanShift.count] = Move(meanShift.sphere, params.bandBase + params.bandScale * sqrt(squares), atomicLoad(&meanShift.events));
  meanShift.count++;
}

@compute @workgroup_size(64)
fn main(@builtin(local_invocation_index) thread: u32) {
  if (thread == 0u) {
    chosen = choose();
    atomicStore(&freeSeed, seedsEnd());
  }
  let action = workgroupUniformLoad(&chosen);
  if (action == RECENTER) {
    sumChanges(thread);
  } else if (action == RESEED) {
    findSeed(thread);
  }
  workgroupBarrier();
  storageBarrier();
  if (thread == 0u) {
    beginMove(action);
    checkLoops();
  }
}
