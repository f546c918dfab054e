// One restart of greedy k-means++; see `Seeding` in src/backend/contract.ts. Its points are coarse stripes.
import { UNSEEDED } from '../src/base/kernel-constants';
import { coarse, coarseAt, coarseSquares } from './coarse';
import { intAt, lanesOf, STEP, setInt } from './layout';

/** Per trial: its point, how many points' D² it would lower, and by how much it would lower the total. */
const trialPoints = memory.data(4 * 20, 16);
const hitCounts = memory.data(4 * 20, 16);
const gains = memory.data(8 * 20, 16);

let points: usize = 0;
let stripes = 0;
let words = 0;
let weights: usize = 0;
let trials = 0;
/** Each point's D², each stripe's Σ weight·D², and the total of those. */
let squares: usize = 0;
let runTotals: usize = 0;
let total: i64 = 0;
/** Per trial: its point's words, and a (point, new D²) pair for each point whose D² it would lower. */
let trialRows: usize = 0;
let hits: usize = 0;

export function setSeeding(
  pointsAt: usize,
  runCount: i32,
  wordCount: i32,
  weightsAt: usize,
  trialCount: i32,
  squaresAt: usize,
  runTotalsAt: usize,
  trialRowsAt: usize,
  hitsAt: usize,
): void {
  points = pointsAt;
  stripes = runCount;
  words = wordCount;
  weights = weightsAt;
  trials = trialCount;
  squares = squaresAt;
  runTotals = runTotalsAt;
  trialRows = trialRowsAt;
  hits = hitsAt;
}

function termOf(point: i32, square: i32): i64 {
  return <i64>intAt(weights, point) * <i64>square;
}

function lower(point: i32, square: i32): void {
  const fall = termOf(point, intAt(squares, point) - square);
  const own = runTotals + ((<usize>(point >> 4)) << 3);
  store<i64>(own, load<i64>(own) - fall);
  total -= fall;
  setInt(squares, point, square);
}

export function restartSeeding(): void {
  memory.fill(squares, 0, <usize>stripes * STEP);
  memory.fill(runTotals, 0, (<usize>stripes) << 3);
  total = 0;
  for (let point = 0; point < 16 * stripes; point++) lower(point, UNSEEDED);
}

export function storeTotal(out: usize): void {
  store<f64>(out, <f64>total);
}

function draw(share: i64): i32 {
  let rest = (total >> 16) * share + (((total & 0xffff) * share) >> 16);
  let stripe = 0;
  for (let own = runTotals; load<i64>(own) <= rest; own += 8, stripe++) rest -= load<i64>(own);
  let point = 16 * stripe;
  while (termOf(point, intAt(squares, point)) <= rest) rest -= termOf(point, intAt(squares, point++));
  return point;
}

function hitsOf(trial: i32): usize {
  return hits + 2 * <usize>trial * <usize>stripes * STEP;
}

/** Records the points of a stripe whose D² a trial would lower. Its squared distances to them are at `from`. */
function noteHits(trial: i32, stripe: i32, from: usize): void {
  const own = squares + <usize>stripe * STEP;
  const a = i32x4.lt_s(v128.load(from), v128.load(own));
  const b = i32x4.lt_s(v128.load(from, 16), v128.load(own, 16));
  const c = i32x4.lt_s(v128.load(from, 32), v128.load(own, 32));
  const d = i32x4.lt_s(v128.load(from, 48), v128.load(own, 48));
  for (let lanes = inline.always(lanesOf(a, b, c, d)); lanes !== 0; lanes &= lanes - 1) {
    const point = 16 * stripe + ctz(lanes);
    const square = intAt(from, ctz(lanes));
    const count = intAt(hitCounts, trial);
    setInt(hitsOf(trial), 2 * count, point);
    setInt(hitsOf(trial), 2 * count + 1, square);
    setInt(hitCounts, trial, count + 1);
    const gain = gains + ((<usize>trial) << 3);
    store<i64>(gain, load<i64>(gain) + termOf(point, intAt(squares, point) - square));
  }
}

/** Chooses the next centre by the `trials` draws at `draws`, and writes it to `out`, unless the total is 0. */
export function seedNext(draws: usize, out: usize): void {
  if (total === 0) return;
  const stripeBytes = <usize>words * STEP;
  const rowBytes = (<usize>words) << 2;
  for (let trial = 0; trial < trials; trial++) {
    const point = draw(intAt(draws, trial));
    const from = coarseAt(points, point, stripeBytes);
    for (let word = 0; word < words; word++)
      setInt(trialRows, trial * words + word, load<i32>(from + <usize>word * STEP));
    setInt(trialPoints, trial, point);
    setInt(hitCounts, trial, 0);
    store<i64>(gains + ((<usize>trial) << 3), 0);
  }
  for (let stripe = 0; stripe < stripes; stripe++) {
    for (let trial = 0; trial < trials; trial += 2) {
      const row = trialRows + <usize>trial * rowBytes;
      inline.always(
        coarseSquares(
          row,
          row + rowBytes,
          4,
          points + <usize>stripe * stripeBytes,
          stripeBytes,
          coarse,
          coarse + STEP,
        ),
      );
      inline.always(noteHits(trial, stripe, coarse));
      if (trial + 1 < trials) inline.always(noteHits(trial + 1, stripe, coarse + STEP));
    }
  }
  let best = 0;
  for (let trial = 1; trial < trials; trial++) {
    if (load<i64>(gains + ((<usize>trial) << 3)) > load<i64>(gains + ((<usize>best) << 3))) best = trial;
  }
  for (let hit = 0; hit < intAt(hitCounts, best); hit++)
    lower(intAt(hitsOf(best), 2 * hit), intAt(hitsOf(best), 2 * hit + 1));
  store<i32>(out, intAt(trialPoints, best));
}
