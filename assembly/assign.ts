// Nearest centres. Distances are first taken between coarse (16-bit) copies, and then in float32 only to the centres
// that those cannot rule out. A *rank* is an integer squared distance with the centre's index in its low bits, so that
// one comparison orders both.
//
// Centres are in groups, as in Ding and others' Yinyang k-means. A point keeps an upper bound on the chord to its own
// centre, and for each group a lower bound on the chords to the others. The bounds loosen as the centres move, and the
// point scans only the groups whose lower bound is no longer above its upper bound.
import { ASSIGN_BATCH, PAIR } from '../src/base/kernel-constants';
import { coarseAt, coarseSquares, coarseStripeBytes, INSIDE } from './coarse';
import { confirm, labelOf, logCloseCall, logMove, precedes } from './labels';
import { floatAt, intAt, STEP, setFloat, setInt } from './layout';
import { coarseRowBytes, d, place, placed, rowBytes } from './rows';
import { squareBetween } from './squares';

// As in src/backend/contract.ts.
const UNCLEAR = -1;
/** Factors that push a bound up or down by more than float32's rounding error. */
const UP: f32 = 1 + 2 * f32.EPSILON;
const DOWN: f32 = 1 - 2 * f32.EPSILON;

/**
 * Per slot of the batch: its point, a bit mask of the groups to scan, its least squared distance, and that one's group.
 */
const batch = memory.data(4 * ASSIGN_BATCH, 16);
const scans = memory.data(4 * ASSIGN_BATCH, 16);
const leasts = memory.data(4 * ASSIGN_BATCH, 16);
const homes = memory.data(4 * ASSIGN_BATCH, 16);
/** The slots that must scan the current group. */
const scanners = memory.data(4 * ASSIGN_BATCH + 4, 16);

let coarseRows: usize = 0;
let norms: usize = 0;
let uppers: usize = 0;
let lowers: usize = 0;
let lowerBytes: usize = 0;
/** Log₂ of the number of centres per group. */
let groupShift = 0;
/** The length of one coarse unit as a chord, and the most units by which rounding to 16 bits can change a chord. */
let step: f64 = 0;
let rounding: f64 = 0;
/** `rounding` and `step` in float32, rounded so that lower bounds stay valid. */
let steps: f32 = 0;
let perStep: f32 = 0;
let relative: f64 = 0;
let perNorm: f64 = 0;
let slackFloor: f64 = 0;

let centerRows: usize = 0;
let coarseCenters: usize = 0;
let k = 0;
let stripes = 0;
let groups = 0;
let stripeBytes: usize = 0;
let mask = 0;
/** By slot, then centre: the coarse squares of the groups that it scanned. */
let squares: usize = 0;
let slots = 0;
let pairs: f64 = 0;

/** Sets the points' arrays. One point's lower bounds take `boundBytes`, a whole number of vectors. */
export function setPoints(
  coarseAt: usize,
  coarseScale: f32,
  normsAt: usize,
  uppersAt: usize,
  lowersAt: usize,
  boundBytes: usize,
  shift: i32,
  relativeError: f64,
  slackPerNorm: f64,
  floor: f64,
): void {
  coarseRows = coarseAt;
  step = 1 / <f64>coarseScale;
  rounding = sqrt(2 * <f64>d);
  norms = normsAt;
  uppers = uppersAt;
  lowers = lowersAt;
  lowerBytes = boundBytes;
  groupShift = shift;
  relative = relativeError;
  perNorm = slackPerNorm;
  slackFloor = floor;
  steps = <f32>rounding * UP;
  perStep = <f32>lowerOf(step) * DOWN;
}

/** Sets the centres. Points are scanned in batches of `slotCount`. */
export function setCenters(
  coarseCentersAt: usize,
  rowsAt: usize,
  count: i32,
  squaresAt: usize,
  slotCount: i32,
): void {
  squares = squaresAt;
  slots = slotCount;
  coarseCenters = coarseCentersAt;
  centerRows = rowsAt;
  k = count;
  stripes = (k + 15) >> 4;
  groups = ((k - 1) >> groupShift) + 1;
  stripeBytes = coarseStripeBytes(d);
  mask = (1 << (32 - clz(16 * stripes - 1))) - 1;
  // Padding would look like a centre at the origin. This norm makes it far away, and marks it as clamped.
  for (let center = k; center < 16 * stripes; center++)
    store<i32>(coarseAt(coarseCenters, center, stripeBytes), 3 * INSIDE);
}

/** Drops a point's upper bound, so that it scans every group in the next pass. */
export function forget(point: i32): void {
  setFloat(uppers, point, Infinity);
}

/** Writes the number of pairs compared since the last call, as a float64. */
export function takePairs(out: usize): void {
  store<f64>(out, pairs);
  pairs = 0;
}

function rowOf(point: i32): usize {
  return coarseRows + <usize>point * coarseRowBytes(d);
}

function lowersOf(point: i32): usize {
  return lowers + <usize>point * lowerBytes;
}

function firstStripe(group: i32): i32 {
  return min(stripes, group << (groupShift - 4));
}

function squaresOf(slot: i32, stripe: i32): usize {
  return squares + <usize>(slot * stripes + stripe) * STEP;
}

function leastIn(at: usize): v128 {
  const left = i32x4.min_s(v128.load(at), v128.load(at, 16));
  return i32x4.min_s(left, i32x4.min_s(v128.load(at, 32), v128.load(at, 48)));
}

function leastOf(four: v128): v128 {
  const two = i32x4.min_s(four, v128.shuffle<i32>(four, four, 2, 3, 0, 1));
  return i32x4.min_s(two, v128.shuffle<i32>(two, two, 1, 0, 3, 2));
}

// A centre is surely nearer than another if `upperOf` its chord is under `lowerOf` the other's.
function upperOf(point: i32, chord: f64): f64 {
  return chord * (1 + relative) + 2 * (floatAt(norms, point) * perNorm + slackFloor);
}

function lowerOf(chord: f64): f64 {
  return chord * (1 - relative);
}

/** A lower bound on the chord, from a coarse squared distance. A negative one is valid however it is rounded. */
function boundOf(square: i32): f32 {
  return (sqrt(<f32>square) * DOWN - steps) * perStep;
}

function note(slot: i32, group: i32, four: v128): void {
  const least = i32x4.extract_lane(inline.always(leastOf(four)), 0);
  setFloat(lowersOf(intAt(batch, slot)), group, inline.always(boundOf(least)));
  setInt(homes, slot, select(group, intAt(homes, slot), least < intAt(leasts, slot)));
  setInt(leasts, slot, min(least, intAt(leasts, slot)));
}

function scanTwo(one: i32, two: i32, group: i32, first: i32, end: i32): void {
  const row = rowOf(intAt(batch, one));
  const other = rowOf(intAt(batch, two));
  let a = i32x4.splat(i32.MAX_VALUE);
  let b = a;
  for (let stripe = first; stripe < end; stripe++) {
    const centers = coarseCenters + <usize>stripe * stripeBytes;
    const out = squaresOf(one, stripe);
    const otherOut = squaresOf(two, stripe);
    inline.always(coarseSquares(row, other, 4, centers, stripeBytes, out, otherOut));
    a = i32x4.min_s(a, inline.always(leastIn(out)));
    b = i32x4.min_s(b, inline.always(leastIn(otherOut)));
  }
  inline.always(note(one, group, a));
  inline.always(note(two, group, b));
}

/** Scans one group of centres for every slot that needs it, so that the group stays in the first-level cache. */
function scanGroup(group: i32, size: i32): void {
  let count = 0;
  for (let slot = 0; slot < size; slot++) {
    setInt(scanners, count, slot);
    count += (intAt(scans, slot) >>> group) & 1;
  }
  const first = firstStripe(group);
  const end = firstStripe(group + 1);
  pairs += count * (min(k, 16 * end) - 16 * first);
  for (let at = 0; at < count; at += 2)
    inline.always(scanTwo(intAt(scanners, at), intAt(scanners, min(at + 1, count - 1)), group, first, end));
}

function record(point: i32, label: i32, upper: f32): void {
  setFloat(uppers, point, upper);
  inline.always(logMove(point, label));
  inline.always(confirm(point, label));
}

function chordTo(center: i32): f64 {
  return sqrt(<f64>squareBetween(placed, centerRows + <usize>center * rowBytes, rowBytes));
}

/**
 * Decides a point in float32: measures `nearest`, then each scanned centre that its coarse distance does not rule out.
 */
function decideFinely(slot: i32, nearest: i32): void {
  const point = intAt(batch, slot);
  const scanned = intAt(scans, slot);
  place(point);
  const own = lowersOf(point);
  let first = chordTo(nearest);
  // A coarse square of `limit` or more means a chord over `beyond`, which is surely farther than `nearest`.
  const beyond = upperOf(point, first) / (1 - relative) + rounding * step;
  const root = beyond / step + rounding;
  const limit = i32x4.splat(<i32>min(ceil(root * root), <f64>i32.MAX_VALUE));
  let second = beyond;
  let third = beyond;
  let best = nearest;
  let runnerUp = nearest;
  for (let rest = scanned; rest !== 0; rest &= rest - 1) {
    if (floatAt(own, ctz(rest)) >= beyond) continue;
    for (let quad = 4 * firstStripe(ctz(rest)); quad < 4 * firstStripe(ctz(rest) + 1); quad++) {
      const near = i32x4.lt_s(v128.load(squaresOf(slot, 0) + ((<usize>quad) << 4)), limit);
      for (let lanes = i32x4.bitmask(near); lanes !== 0; lanes &= lanes - 1) {
        const center = 4 * quad + ctz(lanes);
        if (center === nearest || center >= k) continue;
        const chord = chordTo(center);
        if (chord < second) runnerUp = chord < first ? best : center;
        if (chord < first) best = center;
        third = min(third, max(second, chord));
        second = min(second, max(first, chord));
        first = min(first, chord);
      }
    }
  }
  const upper = upperOf(point, first);
  if (upper < lowerOf(second)) {
    for (let rest = scanned; rest !== 0; rest &= rest - 1)
      setFloat(own, ctz(rest), max(floatAt(own, ctz(rest)), <f32>lowerOf(second) * DOWN));
    record(point, best, <f32>upper * UP);
    return;
  }
  forget(point);
  logCloseCall(point, k <= PAIR && upper < lowerOf(third) ? -2 - (best * PAIR + runnerUp) : UNCLEAR);
}

/**
 * Subtracts `moves`, if given, from a point's lower bounds. Returns a bit for each group whose bound is at most
 * `upper`.
 */
function rivalsOf(point: i32, upper: f32, moves: usize): i32 {
  const own = lowersOf(point);
  let rivals = 0;
  let at: usize = 0;
  do {
    let bounds = v128.load(own + at);
    if (moves) {
      bounds = f32x4.mul(f32x4.sub(bounds, v128.load(moves + at)), f32x4.splat(DOWN));
      v128.store(own + at, bounds);
    }
    rivals |= i32x4.bitmask(f32x4.le(bounds, f32x4.splat(upper))) << (<i32>(at >> 2));
    at += 16;
  } while (at < lowerBytes);
  return rivals;
}

function ranksAt(at: usize, first: i32): v128 {
  return v128.or(
    v128.andnot(v128.load(at), i32x4.splat(mask)),
    i32x4.add(i32x4.splat(first), i32x4(0, 1, 2, 3)),
  );
}

function decide(slot: i32): void {
  const point = intAt(batch, slot);
  const home = intAt(homes, slot);
  // The two least ranks of each lane, in the group of the least square.
  let firsts = i32x4.splat(i32.MAX_VALUE);
  let seconds = firsts;
  let center = 16 * firstStripe(home);
  for (
    let at = squaresOf(slot, center >> 4), end = 16 * firstStripe(home + 1);
    center < end;
    center += 8, at += 32
  ) {
    const a = inline.always(ranksAt(at, center));
    const b = inline.always(ranksAt(at + 16, center + 4));
    const low = i32x4.min_s(a, b);
    seconds = i32x4.min_s(i32x4.min_s(seconds, i32x4.max_s(a, b)), i32x4.max_s(firsts, low));
    firsts = i32x4.min_s(firsts, low);
  }
  const least = inline.always(leastOf(firsts));
  const next = inline.always(leastOf(v128.bitselect(seconds, firsts, i32x4.eq(firsts, least))));
  const rank = i32x4.extract_lane(least, 0);
  const nearest = min(rank & mask, k - 1);
  const upper = <f32>inline.always(upperOf(point, (sqrt(<f64>(rank | mask)) + rounding) * step)) * UP;
  const bound = lowersOf(point) + ((<usize>home) << 2);
  const withNearest = load<f32>(bound);
  store<f32>(bound, inline.always(boundOf(i32x4.extract_lane(next, 0) & ~mask)));
  // A coarse distance gives no upper bound if either point was clamped to the ball; see coarse.ts.
  const norm = max(load<i32>(rowOf(point)), load<i32>(coarseAt(coarseCenters, rank & mask, stripeBytes)));
  if ((inline.always(rivalsOf(point, upper, 0)) & intAt(scans, slot)) === 0 && norm < INSIDE) {
    inline.always(record(point, nearest, upper));
    return;
  }
  store<f32>(bound, withNearest);
  decideFinely(slot, nearest);
}

/** Logs the moves and close calls of the points from `first` to `end`, given how far centres and groups have moved. */
export function assign(first: i32, end: i32, centerMoves: usize, groupMoves: usize): void {
  const all = -1 >>> (32 - groups);
  const room = slots;
  for (let point = first; point < end; ) {
    let size = 0;
    for (; point < end && size < room; point++) {
      const label = max(labelOf(point), 0);
      const upper = (floatAt(uppers, point) + floatAt(centerMoves, label)) * UP;
      const rivals = inline.always(rivalsOf(point, upper, groupMoves)) & all;
      // Avoid a branch on whether the point must scan, as it would often be mispredicted.
      setFloat(uppers, point, upper);
      if (inline.always(precedes(point, label)) && rivals === 0) confirm(point, label);
      setInt(batch, size, point);
      setInt(scans, size, (rivals | (1 << (label >> groupShift))) & all);
      setInt(leasts, size, i32.MAX_VALUE);
      size += <i32>(rivals !== 0);
    }
    for (let group = 0; group < groups; group++) scanGroup(group, size);
    for (let slot = 0; slot < size; slot++) inline.always(decide(slot));
  }
}

/** Scans all centres `times` times, to measure the CPU's speed. */
export function scanRepeatedly(times: i32): void {
  setInt(batch, 0, 0);
  for (let i = 0; i < times; i++) scanTwo(0, 0, 0, 0, stripes);
}
