// What every kernel reports beside its results. `Session` binds and reads it.

struct Status {
  // Always 2. It comes from a buffer so that no compiler can remove the loop in `checkLoops`.
  two: u32,
  cutShort: atomic<u32>,
  // Stripes of targets scanned, counted by the kernels that skip some.
  scanned: atomic<u32>,
}

@group(0) @binding(1) var<storage, read_write> status: Status;

// Mesa's software driver silently ends all of a thread's loops after 65,535 iterations in total. Call this last: if its
// own short loop does not finish, that limit was hit, and it sets `cutShort`.
fn checkLoops() {
  var product = 1u;
  for (var i = 0u; i < status.two; i++) {
    product = product * 3u + i;
  }
  if (product != 10u) {
    atomicStore(&status.cutShort, 1u);
  }
}
