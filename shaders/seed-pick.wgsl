// k-means++: keeps the best trial and draws the next ones. A workgroup owns one restart: each thread sums one range of
// blocks, and then the first few threads own one trial each.
// include: lib/status.wgsl
// include: lib/seeding.wgsl

@group(0) @binding(6) var<storage, read> draws: array<u32>;
@group(0) @binding(7) var<storage, read_write> rows: array<u32>;
@group(0) @binding(8) var<storage, read_write> totals: array<vec2u>;

// Totals of weight * D^2: `stripes` by trial and then thread, and `whole` by trial.
var<workgroup> stripes: array<vec2u, 20 * 64>;
var<workgroup> whole: array<vec2u, 20>;

var<private> goal: vec2u;
var<private> running: vec2u;

// Adds a term to the running total and returns true, unless that would pass the goal.
fn fits(term: vec2u) -> bool {
  let next = addWide(running, term);
  if (isUnder(goal, next)) {
    return false;
  }
  running = next;
  return true;
}

fn draw(round: u32, restart: u32, best: u32, each: u32, share: u32) -> u32 {
  // goal = total * share / 2^16. The total is under 2^54, so it is multiplied in parts that cannot overflow.
  let total = whole[best];
  let top = multiplyWide(total.y, share);
  goal = addWide(vec2u(top.x << 16u, (top.y << 16u) | (top.x >> 16u)), vec2u((total.x >> 16u) * share, 0u));
  goal = addWide(goal, vec2u(((total.x & 0xffffu) * share) >> 16u, 0u));
  var at = 0u;
  while (at < 63u && fits(stripes[best * 64u + at])) {
    at++;
  }
  at = min(at * each, params.blocks - 1u);
  while (at + 1u < params.blocks && fits(blockTotals[trialOf(restart, best) * params.blocks + at])) {
    at++;
  }
  at *= 64u;
  while (at + 1u < params.size && fits(multiplyWide(tried[triedAt(round, restart, best, at)], weights[at]))) {
    at++;
  }
  return at;
}

@compute @workgroup_size(64)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
  let restart = group.y;
  let round = states[restart].round;
  let each = (params.blocks + 63u) / 64u;
  for (var t = 0u; t < params.trials; t++) {
    var sum = vec2u(0u);
    for (var at = thread * each; at < min(params.blocks, (thread + 1u) * each); at++) {
      sum = addWide(sum, blockTotals[trialOf(restart, t) * params.blocks + at]);
    }
    stripes[t * 64u + thread] = sum;
  }
  workgroupBarrier();
  if (thread < params.trials) {
    for (var stripe = 0u; stripe < 64u; stripe++) {
      whole[thread] = addWide(whole[thread], stripes[thread * 64u + stripe]);
    }
  }
  workgroupBarrier();
  storageBarrier();
  var best = 0u;
  for (var t = 1u; t < params.trials; t++) {
    best = select(best, t, isUnder(whole[t], whole[best]));
  }
  if (thread == best) {
    if (round != 0u) {
      rows[restart * params.k + round - 1u] = states[restart].trials[best];
    }
    totals[restart] = whole[best];
    states[restart].best = best;
    states[restart].round = round + 1u;
  }
  // With a total of 0 there is nothing left to draw.
  if (thread < params.trials && round < params.k && any(whole[best] != vec2u(0u))) {
    let share = draws[(restart * params.k + round) * params.trials + thread];
    states[restart].trials[thread] = draw(round, restart, best, each, share);
  }
  checkLoops();
}
