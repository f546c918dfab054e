import { coarse, coarseAt, coarseRunBytes, coarseSquares, INSIDE } from './coarse';
import { STEP } from './layout';

// Nearest centres by coarse copies. A rank is an integer square with the centre in its low bits, so that one
// comparison orders both.

/** For each of two points: its least ranks and its second least, one a lane. */
const ranks = memory.data(64, 16);

let points: usize = 0;
let centers: usize = 0;
let runs = 0;
let runBytes: usize = 0;
let mask = 0;
let scale: f64 = 0;
let rounding: f64 = 0;

/** What `readRanks` gives: a centre, the most that its chord can be, and the least that another's can. */
export let nearest = 0;
export let nearestChord: f64 = 0;
export let otherChord: f64 = 0;

export function setCoarse(pointsAt: usize, centersAt: usize, k: i32, d: i32, coarseScale: f32): void {
  points = pointsAt;
  centers = centersAt;
  runs = (k + 15) >> 4;
  runBytes = coarseRunBytes(d);
  mask = (1 << (32 - clz(16 * runs - 1))) - 1;
  scale = coarseScale;
  rounding = sqrt(2 * <f64>d);
  // Padding must not pass for a centre at the origin: this norm marks it as drawn in, and far.
  for (let center = k; center < 16 * runs; center++)
    store<i32>(coarseAt(centers, center, runBytes), 3 * INSIDE);
}

function rankRun(squares: usize, indices: v128, own: usize): void {
  const high = i32x4.splat(~mask);
  let first = v128.load(own);
  let second = v128.load(own, 16);
  let index = indices;
  for (let at: usize = 0; at < STEP; at += 16) {
    const rank = v128.or(v128.and(v128.load(squares + at), high), index);
    second = i32x4.min_s(second, i32x4.max_s(first, rank));
    first = i32x4.min_s(first, rank);
    index = i32x4.add(index, i32x4.splat(4));
  }
  v128.store(own, first);
  v128.store(own, second, 16);
}

export function rankTwo(first: i32, second: i32): void {
  for (let at: usize = 0; at < STEP; at += 16) v128.store(ranks + at, i32x4.splat(i32.MAX_VALUE));
  const one = coarseAt(points, first, runBytes);
  const two = coarseAt(points, second, runBytes);
  for (let run = 0; run < runs; run++) {
    inline.always(coarseSquares(one, two, centers + <usize>run * runBytes, runBytes));
    const indices = i32x4.add(i32x4.splat(16 * run), i32x4(0, 1, 2, 3));
    inline.always(rankRun(coarse, indices, ranks));
    inline.always(rankRun(coarse + STEP, indices, ranks + 32));
  }
}

function leastOf(four: v128): v128 {
  const two = i32x4.min_s(four, v128.shuffle<i32>(four, four, 2, 3, 0, 1));
  return i32x4.min_s(two, v128.shuffle<i32>(two, two, 1, 0, 3, 2));
}

/** Reads the ranks of `point`, which was in this slot of `rankTwo`. False if its chord has no upper bound. */
export function readRanks(slot: usize, point: i32): bool {
  const firsts = v128.load(ranks + 32 * slot);
  const least = inline.always(leastOf(firsts));
  const others = v128.bitselect(v128.load(ranks + 32 * slot, 16), firsts, i32x4.eq(firsts, least));
  const rank = i32x4.extract_lane(least, 0);
  nearest = rank & mask;
  nearestChord = (sqrt(<f64>(rank | mask)) + rounding) / scale;
  otherChord =
    (sqrt(<f64>(i32x4.extract_lane(inline.always(leastOf(others)), 0) & ~mask)) - rounding) / scale;
  const norm = load<i32>(coarseAt(points, point, runBytes));
  return max(norm, load<i32>(coarseAt(centers, nearest, runBytes))) < INSIDE;
}
