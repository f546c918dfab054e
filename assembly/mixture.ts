// One pass of expectation-maximisation for a Gaussian mixture, in float64. Rows are in *runs* of 8, stored coordinate
// by coordinate. Every sum is in a fixed order, and exp and log are computed by series, so all machines get the same
// bits.
import { intAt } from './layout';

const RUN_BYTES: usize = 64;
/** A membership under this share of the row's greatest is set to 0, as it would barely change any sum. */
const NEGLIGIBLE = 1e-14;

const greatest = memory.data(64, 16);
const totals = memory.data(64, 16);

let d = 0;
let k = 0;
/** Whether a factor is a lower triangle, by rows of `d`, or only its diagonal. */
let full = false;
let means: usize = 0;
let factors: usize = 0;
let offsets: usize = 0;
/** Scratch space for one run: its differences from a mean, and its log-densities per component. */
let gaps: usize = 0;
let logs: usize = 0;

export function setMixture(
  dimensions: i32,
  count: i32,
  isFull: bool,
  meansAt: usize,
  factorsAt: usize,
  offsetsAt: usize,
  room: usize,
): void {
  d = dimensions;
  k = count;
  full = isFull;
  means = meansAt;
  factors = factorsAt;
  offsets = offsetsAt;
  gaps = room;
  logs = room + RUN_BYTES * <usize>d;
}

function addProduct(sum: v128, a: v128, b: v128): v128 {
  return f64x2.add(sum, f64x2.mul(a, b));
}

/** Writes a run's log-densities in one component: offset - |factor·(x - mean)|²/2. */
function weigh(run: usize, component: i32): void {
  const mean = means + ((<usize>(component * d)) << 3);
  let factor = factors + ((<usize>(component * d) * <usize>(full ? d : 1)) << 3);
  let q0 = f64x2.splat(0);
  let q1 = q0;
  let q2 = q0;
  let q3 = q0;
  for (let r: usize = 0; r < <usize>d; r++) {
    const center = v128.load64_splat(mean + (r << 3));
    const own = gaps + r * RUN_BYTES;
    const g0 = f64x2.sub(v128.load(run + r * RUN_BYTES), center);
    const g1 = f64x2.sub(v128.load(run + r * RUN_BYTES, 16), center);
    const g2 = f64x2.sub(v128.load(run + r * RUN_BYTES, 32), center);
    const g3 = f64x2.sub(v128.load(run + r * RUN_BYTES, 48), center);
    const diagonal = v128.load64_splat(factor + (r << 3));
    let y0 = f64x2.mul(g0, diagonal);
    let y1 = f64x2.mul(g1, diagonal);
    let y2 = f64x2.mul(g2, diagonal);
    let y3 = f64x2.mul(g3, diagonal);
    if (full) {
      for (let at = gaps, entry = factor; at !== own; at += RUN_BYTES, entry += 8) {
        const weight = v128.load64_splat(entry);
        y0 = inline.always(addProduct(y0, weight, v128.load(at)));
        y1 = inline.always(addProduct(y1, weight, v128.load(at, 16)));
        y2 = inline.always(addProduct(y2, weight, v128.load(at, 32)));
        y3 = inline.always(addProduct(y3, weight, v128.load(at, 48)));
      }
      v128.store(own, g0);
      v128.store(own, g1, 16);
      v128.store(own, g2, 32);
      v128.store(own, g3, 48);
      factor += (<usize>d) << 3;
    }
    q0 = inline.always(addProduct(q0, y0, y0));
    q1 = inline.always(addProduct(q1, y1, y1));
    q2 = inline.always(addProduct(q2, y2, y2));
    q3 = inline.always(addProduct(q3, y3, y3));
  }
  const offset = v128.load64_splat(offsets + ((<usize>component) << 3));
  const out = logs + RUN_BYTES * <usize>component;
  v128.store(out, inline.always(logOf(offset, q0)));
  v128.store(out, inline.always(logOf(offset, q1)), 16);
  v128.store(out, inline.always(logOf(offset, q2)), 32);
  v128.store(out, inline.always(logOf(offset, q3)), 48);
}

/** offset - square/2. A square that has overflowed, or is NaN, counts as 1e300. */
function logOf(offset: v128, square: v128): v128 {
  return addProduct(offset, f64x2.pmin(f64x2.splat(1e300), square), f64x2.splat(-0.5));
}

function horner(sum: v128, x: v128, next: f64): v128 {
  return addProduct(f64x2.splat(next), sum, x);
}

/** e^x for x ≤ 0. */
function exp(given: v128): v128 {
  const x = f64x2.pmax(f64x2.splat(-700), given);
  // Adding 1.5·2⁵² leaves the nearest integer in the low bits.
  const shifted = addProduct(f64x2.splat(6755399441055744), x, f64x2.splat(Math.LOG2E));
  const t = addProduct(x, f64x2.sub(shifted, f64x2.splat(6755399441055744)), f64x2.splat(-Math.LN2));
  let sum = horner(
    horner(horner(f64x2.splat(1.0 / 39916800), t, 1.0 / 3628800), t, 1.0 / 362880),
    t,
    1.0 / 40320,
  );
  sum = horner(horner(horner(horner(sum, t, 1.0 / 5040), t, 1.0 / 720), t, 1.0 / 120), t, 1.0 / 24);
  sum = horner(horner(horner(horner(sum, t, 1.0 / 6), t, 0.5), t, 1), t, 1);
  return v128.and(i64x2.add(sum, i64x2.shl(shifted, 52)), f64x2.gt(given, f64x2.splat(-700)));
}

function log(x: f64): f64 {
  const whole = (reinterpret<i64>(x) - 0x3fe6a09e00000000) >> 52;
  const mantissa = reinterpret<f64>(reinterpret<i64>(x) - (whole << 52));
  const t = (mantissa - 1) / (mantissa + 1);
  const u = t * t;
  const tail = 1.0 / 9 + u * (1.0 / 11 + u * (1.0 / 13 + u * (1.0 / 15 + u / 17)));
  return <f64>whole * Math.LN2 + 2 * t * (1 + u * (1.0 / 3 + u * (0.2 + u * (1.0 / 7 + u * tail))));
}

/** Replaces a run's log-densities with exp(log-density - the row's greatest), and sets `greatest` and `totals`. */
function exponentiate(): void {
  const end = logs + RUN_BYTES * <usize>k;
  for (let pair: usize = 0; pair < RUN_BYTES; pair += 16) {
    let most = v128.load(logs + pair);
    for (let at = logs + pair; at < end; at += RUN_BYTES) most = f64x2.pmax(most, v128.load(at));
    let total = f64x2.splat(0);
    for (let at = logs + pair; at < end; at += RUN_BYTES) {
      const share = inline.always(exp(f64x2.sub(v128.load(at), most)));
      v128.store(at, share);
      total = f64x2.add(total, share);
    }
    v128.store(greatest + pair, most);
    v128.store(totals + pair, total);
  }
}

function addFour(sum: usize, a: v128, b: v128, c: v128, e: v128): void {
  v128.store(sum, f64x2.add(v128.load(sum), f64x2.add(f64x2.add(a, b), f64x2.add(c, e))));
}

/**
 * Adds a run to a component's sums, weighted by the values now in `logs`. The sums are the total weight, and then for
 * each coordinate Σ gap and its row of Σ gap·gapᵀ: up to the diagonal if `full`, else only the diagonal. Each sum has
 * two lanes, which the host adds.
 */
function addRun(run: usize, component: i32, sums: usize): void {
  const masses = logs + RUN_BYTES * <usize>component;
  const m0 = v128.load(masses);
  const m1 = v128.load(masses, 16);
  const m2 = v128.load(masses, 32);
  const m3 = v128.load(masses, 48);
  if (!v128.any_true(v128.or(v128.or(m0, m1), v128.or(m2, m3)))) return;
  const mean = means + ((<usize>(component * d)) << 3);
  let sum = sums + 16 + ((<usize>component * <usize>(1 + d + (full ? (d * (d + 1)) >> 1 : d))) << 4);
  inline.always(addFour(sum, m0, m1, m2, m3));
  for (let r: usize = 0; r < <usize>d; r++) {
    const center = v128.load64_splat(mean + (r << 3));
    const own = gaps + r * RUN_BYTES;
    v128.store(own, f64x2.sub(v128.load(run + r * RUN_BYTES), center));
    v128.store(own, f64x2.sub(v128.load(run + r * RUN_BYTES, 16), center), 16);
    v128.store(own, f64x2.sub(v128.load(run + r * RUN_BYTES, 32), center), 32);
    v128.store(own, f64x2.sub(v128.load(run + r * RUN_BYTES, 48), center), 48);
    const w0 = f64x2.mul(m0, v128.load(own));
    const w1 = f64x2.mul(m1, v128.load(own, 16));
    const w2 = f64x2.mul(m2, v128.load(own, 32));
    const w3 = f64x2.mul(m3, v128.load(own, 48));
    sum += 16;
    inline.always(addFour(sum, w0, w1, w2, w3));
    for (let at = full ? gaps : own; at <= own; at += RUN_BYTES) {
      sum += 16;
      const a = f64x2.mul(w0, v128.load(at));
      const b = f64x2.mul(w1, v128.load(at, 16));
      inline.always(addFour(sum, a, b, f64x2.mul(w2, v128.load(at, 32)), f64x2.mul(w3, v128.load(at, 48))));
    }
  }
}

/** Adds the rows from `first` to `end` to the sums of their labels. `masses` is padded with zeros to whole runs. */
export function sumByLabels(
  rows: usize,
  masses: usize,
  first: i32,
  end: i32,
  labels: usize,
  sums: usize,
): void {
  for (let start = first; start < end; start += 8) {
    memory.fill(logs, 0, RUN_BYTES * <usize>k);
    for (let row = start; row < min(end, start + 8); row++) {
      const at = logs + RUN_BYTES * <usize>intAt(labels, row) + ((<usize>(row & 7)) << 3);
      store<f64>(at, load<f64>(masses + ((<usize>row) << 3)));
    }
    for (let component = 0; component < k; component++)
      addRun(rows + <usize>((start >> 3) * d) * RUN_BYTES, component, sums);
  }
}

/**
 * Adds the rows' log-likelihood to the first of `sums`. Writes their memberships to `out`, or if `out` is 0 adds their
 * moments to `sums`.
 */
export function sumByMemberships(
  rows: usize,
  masses: usize,
  first: i32,
  end: i32,
  out: usize,
  sums: usize,
): void {
  for (let start = first; start < end; start += 8) {
    const run = rows + <usize>((start >> 3) * d) * RUN_BYTES;
    const own = masses + ((<usize>start) << 3);
    for (let component = 0; component < k; component++) weigh(run, component);
    exponentiate();
    for (let row = start; row < min(end, start + 8); row++) {
      const lane = (<usize>(row & 7)) << 3;
      const total = load<f64>(totals + lane);
      store<f64>(sums, load<f64>(sums) + load<f64>(own + lane) * (load<f64>(greatest + lane) + log(total)));
      for (let component: usize = 0; out && component < <usize>k; component++)
        store<f64>(
          out + ((<usize>(row - first) * <usize>k + component) << 3),
          load<f64>(logs + RUN_BYTES * component + lane) / total,
        );
    }
    if (out) continue;
    for (let pair: usize = 0; pair < RUN_BYTES; pair += 16) {
      const each = f64x2.div(v128.load(own + pair), v128.load(totals + pair));
      for (let at = logs + pair, last = logs + RUN_BYTES * <usize>k; at < last; at += RUN_BYTES) {
        const share = v128.load(at);
        v128.store(at, v128.and(f64x2.mul(share, each), f64x2.gt(share, f64x2.splat(NEGLIGIBLE))));
      }
    }
    for (let component = 0; component < k; component++) addRun(run, component, sums);
  }
}
