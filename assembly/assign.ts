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

function rank(run: usize, centers: usize, k: i32, d: i32): void {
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

function decide(count: i32, k: i32, relative: f64, slacks: usize, margins: usize, verdicts: usize): void {
  for (let lane = 0; lane < count; lane++) {
    const point = <usize>intAt(waiting, lane);
    const beaten = chordAt(lane) * (1 + relative) + 2 * load<f64>(slacks + (point << 3));
    const margin = chordAt(16 + lane) * (1 - relative) - beaten;
    let verdict = intAt(ranks, 48 + lane);
    if (margin <= 0) {
      const two = k <= PAIR && chordAt(32 + lane) * (1 - relative) > beaten;
      verdict = two ? -2 - (verdict * PAIR + intAt(ranks, 64 + lane)) : UNCLEAR;
    }
    store<f64>(margins + (point << 3), margin);
    store<i32>(verdicts + (point << 2), verdict);
  }
}

/**
 * Verdicts for the points from `first` to `end`. A point's margin is how much nearer its centre surely is than
 * any other. It loses `losses[centre]` as the centres move, and while some is left the point needs no scan.
 * Returns how many were scanned. `run` is room for one run of points.
 */
export function assign(
  points: usize,
  first: i32,
  end: i32,
  d: i32,
  centers: usize,
  k: i32,
  relative: f64,
  slacks: usize,
  losses: usize,
  margins: usize,
  verdicts: usize,
  run: usize,
): i32 {
  let scanned = 0;
  for (let point = first; point < end; point++) {
    const own = margins + ((<usize>point) << 3);
    if (load<f64>(own) > 0)
      store<f64>(own, load<f64>(own) - load<f64>(losses + ((<usize>intAt(verdicts, point)) << 3)));
    if (load<f64>(own) > 0) continue;
    const lane = (<usize>(scanned++ & 15)) << 2;
    const from = pointAt(points, point, d);
    for (let at: usize = 0; at < <usize>d * STEP; at += STEP)
      store<i32>(run + lane + at, load<i32>(from + at));
    store<i32>(waiting + lane, point);
    if ((scanned & 15) !== 0) continue;
    rank(run, centers, k, d);
    decide(16, k, relative, slacks, margins, verdicts);
  }
  if ((scanned & 15) !== 0) {
    rank(run, centers, k, d);
    decide(scanned & 15, k, relative, slacks, margins, verdicts);
  }
  return scanned;
}
