// What every kernel reports beside its results. `Session` binds and reads it.

struct Status {
  // Always 2, which no compiler can know.
  two: u32,
  cutShort: atomic<u32>,
  // Runs of targets scanned by kernels that skip some.
  scanned: atomic<u32>,
}

@group(0) @binding(1) var<storage, read_write> status: Status;

// Mesa's software driver silently ends all of a thread's loops after 65,535 steps. One more loop shows it.
fn checkLoops() {
  var product = 1u;
  for (var i = 0u; i < status.two; i++) {
    product = product * 3u + i;
  }
  if (product != 10u) {
    atomicStore(&status.cutShort, 1u);
  }
}
