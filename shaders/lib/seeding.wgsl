// The state that the two kernels of k-means++ share; see `Seeding`. Round 0 sets every point's D^2 to UNSEEDED, and
// round r chooses centre r - 1.
// include: wide.wgsl

// `fours` is the number of groups of 4 trials, and `blocks` the number of blocks of 64 points.
struct Params { size: u32, words: u32, k: u32, trials: u32, fours: u32, blocks: u32, restarts: u32 }

// One restart's state: the trial that won the last round, and this round's candidate points.
struct Seeder { round: u32, best: u32, trials: array<u32, 20> }

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(2) var<storage, read> weights: array<u32>;
@group(0) @binding(3) var<storage, read_write> states: array<Seeder>;
// Each point's D^2 if each trial were chosen, for this round and the last.
@group(0) @binding(4) var<storage, read_write> tried: array<u32>;
@group(0) @binding(5) var<storage, read_write> blockTotals: array<vec2u>;

fn trialOf(restart: u32, trial: u32) -> u32 {
  return restart * 4u * params.fours + trial;
}

fn triedAt(round: u32, restart: u32, trial: u32, point: u32) -> u32 {
  return trialOf((round & 1u) * params.restarts + restart, trial) * params.size + point;
}
