// Nearest centres: by coarse copies, and in float32 for the centres that those cannot rule out. A rank is an
// integer square with the centre in its low bits, so that one comparison orders both.
import { PAIR } from '../src/base/kernel-constants';
import { coarseAt, coarseSquares, coarseStripeBytes, INSIDE } from './coarse';
import { confirm, labelOf, logCloseCall, relabel } from './labels';
import { floatAt, STEP } from './layout';
import { coarseRowBytes, d, place, placed, rowBytes } from './rows';
import { squareBetween } from './squares';

// As in src/backend/contract.ts.
const UNCLEAR = -1;

/** For each of two points: its least ranks and its second least, one a lane. */
const ranks = memory.data(64, 16);

let coarseRows: usize = 0;
let norms: usize = 0;
let margins: usize = 0;
let scale: f64 = 0;
let rounding: f64 = 0;
let relative: f64 = 0;
let perNorm: f64 = 0;
let slackFloor: f64 = 0;

let centerRows: usize = 0;
let coarseCenters: usize = 0;
let k = 0;
let stripes = 0;
let stripeBytes: usize = 0;
let mask = 0;
/** By stripe: what `coarseSquares` gave for the two points in hand. */
let squares: usize = 0;

export function setPoints(
  coarseAt: usize,
  coarseScale: f32,
  normsAt: usize,
  marginsAt: usize,
  relativeError: f64,
  slackPerNorm: f64,
  floor: f64,
): void {
  coarseRows = coarseAt;
  scale = coarseScale;
  rounding = sqrt(2 * <f64>d);
  norms = normsAt;
  margins = marginsAt;
  relative = relativeError;
  perNorm = slackPerNorm;
  slackFloor = floor;
}

export function setCenters(coarseCentersAt: usize, rowsAt: usize, count: i32, squaresAt: usize): void {
  coarseCenters = coarseCentersAt;
  centerRows = rowsAt;
  k = count;
  squares = squaresAt;
  stripes = (k + 15) >> 4;
  stripeBytes = coarseStripeBytes(d);
  mask = (1 << (32 - clz(16 * stripes - 1))) - 1;
  // Padding must not pass for a centre at the origin: this norm marks it as drawn in, and far.
  for (let center = k; center < 16 * stripes; center++)
    store<i32>(coarseAt(coarseCenters, center, stripeBytes), 3 * INSIDE);
}

function rowOf(point: i32): usize {
  return coarseRows + <usize>point * coarseRowBytes(d);
}

function rankStripe(from: usize, indices: v128, own: usize): void {
  const high = i32x4.splat(~mask);
  const a = v128.or(v128.and(v128.load(from), high), indices);
  const b = v128.or(v128.and(v128.load(from, 16), high), i32x4.add(indices, i32x4.splat(4)));
  const c = v128.or(v128.and(v128.load(from, 32), high), i32x4.add(indices, i32x4.splat(8)));
  const e = v128.or(v128.and(v128.load(from, 48), high), i32x4.add(indices, i32x4.splat(12)));
  const left = i32x4.min_s(a, b);
  const right = i32x4.min_s(c, e);
  const least = i32x4.min_s(left, right);
  const next = i32x4.min_s(i32x4.max_s(left, right), i32x4.min_s(i32x4.max_s(a, b), i32x4.max_s(c, e)));
  const first = v128.load(own);
  v128.store(own, i32x4.min_s(first, least));
  v128.store(own, i32x4.min_s(i32x4.max_s(first, least), i32x4.min_s(v128.load(own, 16), next)), 16);
}

function rankTwo(first: i32, second: i32): void {
  for (let at: usize = 0; at < STEP; at += 16) v128.store(ranks + at, i32x4.splat(i32.MAX_VALUE));
  const one = rowOf(first);
  const two = rowOf(second);
  for (let stripe = 0; stripe < stripes; stripe++) {
    const out = squares + 2 * STEP * <usize>stripe;
    inline.always(coarseSquares(one, two, 4, coarseCenters + <usize>stripe * stripeBytes, stripeBytes, out));
    const indices = i32x4.add(i32x4.splat(16 * stripe), i32x4(0, 1, 2, 3));
    inline.always(rankStripe(out, indices, ranks));
    inline.always(rankStripe(out + STEP, indices, ranks + 32));
  }
}

function leastOf(four: v128): v128 {
  const two = i32x4.min_s(four, v128.shuffle<i32>(four, four, 2, 3, 0, 1));
  return i32x4.min_s(two, v128.shuffle<i32>(two, two, 1, 0, 3, 2));
}

/** How much nearer a centre at the first chord surely is than one at the second. */
function marginOf(point: i32, near: f64, far: f64): f64 {
  return far * (1 - relative) - near * (1 + relative) - 2 * (floatAt(norms, point) * perNorm + slackFloor);
}

function record(point: i32, verdict: i32, margin: f64): void {
  store<f64>(margins + ((<usize>point) << 3), margin);
  if (verdict < 0) logCloseCall(point, verdict);
  else {
    relabel(point, verdict);
    confirm(point, verdict);
  }
}

function chordTo(center: i32): f64 {
  return sqrt(<f64>squareBetween(placed, centerRows + <usize>center * rowBytes, rowBytes));
}

/** Measures `nearest` in float32, and then each centre whose coarse square leaves it a chance. */
function decideFinely(slot: usize, point: i32, nearest: i32): void {
  place(point);
  let first = chordTo(nearest);
  // A coarse square from this limit on stands for a chord past `beyond`, which loses by a margin of a few steps.
  const beyond = (first - marginOf(point, first, first)) / (1 - relative) + rounding / scale;
  const root = beyond * scale + rounding;
  const limit = i32x4.splat(<i32>min(ceil(root * root), <f64>i32.MAX_VALUE));
  let second = beyond;
  let third = beyond;
  let best = nearest;
  let runnerUp = nearest;
  for (let quad = 0; 4 * quad < k; quad++) {
    const at = squares + (2 * <usize>(quad >> 2) + slot) * STEP + ((<usize>(quad & 3)) << 4);
    for (let lanes = i32x4.bitmask(i32x4.lt_s(v128.load(at), limit)); lanes !== 0; lanes &= lanes - 1) {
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
  const margin = marginOf(point, first, second);
  const two = k <= PAIR && marginOf(point, first, third) > 0;
  record(point, margin > 0 ? best : two ? -2 - (best * PAIR + runnerUp) : UNCLEAR, margin);
}

/** Decides a point that was in this slot of `rankTwo`. */
function decide(slot: usize, point: i32): void {
  const firsts = v128.load(ranks + 32 * slot);
  const least = inline.always(leastOf(firsts));
  const others = v128.bitselect(v128.load(ranks + 32 * slot, 16), firsts, i32x4.eq(firsts, least));
  const rank = i32x4.extract_lane(least, 0);
  const nearest = rank & mask;
  const near = sqrt(<f64>(rank | mask)) + rounding;
  const far = sqrt(<f64>(i32x4.extract_lane(inline.always(leastOf(others)), 0) & ~mask)) - rounding;
  const margin = inline.always(marginOf(point, near / scale, far / scale));
  // A chord has no upper bound if either end was drawn in.
  const norm = max(load<i32>(rowOf(point)), load<i32>(coarseAt(coarseCenters, nearest, stripeBytes)));
  if (margin > 0 && norm < INSIDE) inline.always(record(point, nearest, margin));
  else decideFinely(slot, point, min(nearest, k - 1));
}

/**
 * Labels the points from `first` to `end`, by Hamerly's rule. A point's margin is how much nearer its centre surely
 * is than any other. It loses `losses[centre]` as the centres move, and while some is left the point needs no scan.
 * Returns how many were scanned.
 */
export function assign(first: i32, end: i32, losses: usize): i32 {
  let scanned = 0;
  let unpaired = -1;
  for (let point = first; point < end; point++) {
    const own = margins + ((<usize>point) << 3);
    const label = labelOf(point);
    const margin = load<f64>(own) - load<f64>(losses + ((<usize>max(label, 0)) << 3));
    if (margin > 0) {
      store<f64>(own, margin);
      inline.always(confirm(point, label));
      continue;
    }
    scanned++;
    if (unpaired < 0) unpaired = point;
    else {
      rankTwo(unpaired, point);
      decide(0, unpaired);
      decide(1, point);
      unpaired = -1;
    }
  }
  if (unpaired >= 0) {
    rankTwo(unpaired, unpaired);
    decide(0, unpaired);
  }
  return scanned;
}

/** Ranks a point over and over, for timing. */
export function rankRepeatedly(times: i32): void {
  for (let i = 0; i < times; i++) rankTwo(0, 0);
}
