import { nearest, nearestChord, otherChord, rankTwo, readRanks } from './assign-coarse';
import { floatAt, intAt, pointAt, STEP } from './layout';
import { squaresOfOne } from './squares';

// As in src/backend.ts.
const FAR: f32 = 1e38;
const UNCLEAR = -1;
const PAIR = 1 << 15;

const squares = memory.data(64, 16);
const waiting = memory.data(64, 16);
/** For each waiting point: its three least squares, then the centres of the first two. */
const ranks = memory.data(5 * 64, 16);
let waitingCount = 0;

let points: usize = 0;
let d = 0;
let centers: usize = 0;
let k = 0;
let relative: f64 = 0;
let slacks: usize = 0;
let margins: usize = 0;
let verdicts: usize = 0;
/** Room for the waiting points, as one run. */
let run: usize = 0;

export function setAssigned(
  pointsAt: usize,
  dimensions: i32,
  centersAt: usize,
  centerCount: i32,
  relativeError: f64,
  slacksAt: usize,
  marginsAt: usize,
  verdictsAt: usize,
  runAt: usize,
): void {
  points = pointsAt;
  d = dimensions;
  centers = centersAt;
  k = centerCount;
  relative = relativeError;
  slacks = slacksAt;
  margins = marginsAt;
  verdicts = verdictsAt;
  run = runAt;
}

function rank(): void {
  for (let at: usize = 0; at < 3 * STEP; at += 16) v128.store(ranks + at, f32x4.splat(FAR));
  for (let center = 0; center < k; center++) {
    inline.always(squaresOfOne(pointAt(centers, center, d), run, d, squares));
    const index = i32x4.splat(center);
    for (let at: usize = 0; at < STEP; at += 16) {
      const square = v128.load(squares + at);
      const own = ranks + at;
      const first = v128.load(own);
      const second = v128.load(own, 64);
      const firstIndex = v128.load(own, 192);
      const beatsFirst = f32x4.lt(square, first);
      const runnerUp = v128.bitselect(index, v128.load(own, 256), f32x4.lt(square, second));
      v128.store(own, f32x4.pmin(first, square));
      v128.store(own, f32x4.pmin(second, f32x4.pmax(first, square)), 64);
      v128.store(own, f32x4.pmin(v128.load(own, 128), f32x4.pmax(second, square)), 128);
      v128.store(own, v128.bitselect(index, firstIndex, beatsFirst), 192);
      v128.store(own, v128.bitselect(firstIndex, runnerUp, beatsFirst), 256);
    }
  }
}

function chordAt(slot: i32): f64 {
  return sqrt(<f64>floatAt(ranks, slot));
}

/** How much nearer a centre at the first chord surely is than one at the second. */
function marginOf(point: i32, near: f64, far: f64): f64 {
  return far * (1 - relative) - near * (1 + relative) - 2 * load<f64>(slacks + ((<usize>point) << 3));
}

function record(point: i32, verdict: i32, margin: f64): void {
  store<f64>(margins + ((<usize>point) << 3), margin);
  store<i32>(verdicts + ((<usize>point) << 2), verdict);
}

function decideWaiting(): void {
  rank();
  for (let lane = 0; lane < waitingCount; lane++) {
    const point = intAt(waiting, lane);
    const margin = marginOf(point, chordAt(lane), chordAt(16 + lane));
    let verdict = intAt(ranks, 48 + lane);
    if (margin <= 0) {
      const two = k <= PAIR && marginOf(point, chordAt(lane), chordAt(32 + lane)) > 0;
      verdict = two ? -2 - (verdict * PAIR + intAt(ranks, 64 + lane)) : UNCLEAR;
    }
    record(point, verdict, margin);
  }
  waitingCount = 0;
}

/** Has a point ranked in float32, once a run of them waits. */
function enqueue(point: i32): void {
  const lane = (<usize>waitingCount) << 2;
  const from = pointAt(points, point, d);
  for (let at: usize = 0, to = run + lane, end = <usize>d * STEP; at < end; at += STEP)
    store<i32>(to + at, load<i32>(from + at));
  store<i32>(waiting + lane, point);
  if (++waitingCount === 16) decideWaiting();
}

function decideCoarsely(slot: usize, point: i32): void {
  const bounded = inline.always(readRanks(slot, point));
  const margin = inline.always(marginOf(point, nearestChord, otherChord));
  if (bounded && margin > 0) record(point, nearest, margin);
  else enqueue(point);
}

/**
 * Verdicts for the points from `first` to `end`. A point's margin is how much nearer its centre surely is than
 * any other. It loses `losses[centre]` as the centres move, and while some is left the point needs no scan.
 * With `filtered`, a scan tries the copies of `setCoarse` first. Returns how many were scanned.
 */
export function assign(first: i32, end: i32, losses: usize, filtered: bool): i32 {
  let scanned = 0;
  let unpaired = -1;
  for (let point = first; point < end; point++) {
    const own = margins + ((<usize>point) << 3);
    if (load<f64>(own) > 0)
      store<f64>(own, load<f64>(own) - load<f64>(losses + ((<usize>intAt(verdicts, point)) << 3)));
    if (load<f64>(own) > 0) continue;
    scanned++;
    if (!filtered) enqueue(point);
    else if (unpaired < 0) unpaired = point;
    else {
      rankTwo(unpaired, point);
      decideCoarsely(0, unpaired);
      decideCoarsely(1, point);
      unpaired = -1;
    }
  }
  if (unpaired >= 0) enqueue(unpaired);
  if (waitingCount > 0) decideWaiting();
  return scanned;
}
