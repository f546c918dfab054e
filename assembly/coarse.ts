import { STEP } from './layout';

// A first filter in 16-bit integers, whose dot products take a quarter of the instructions of float32 sums.
// A coarse run holds its 16 squared norms, then for each two coordinates their values side by side.
//
// Clamping to a box never lengthens a chord, and rounding moves each end by at most sqrt(d)/2, so the true
// chord, scaled, is at least sqrt(D) - sqrt(d) for the integer square D. The square of that is at least
// D·(1 - 1/256) - 255d.

/** The greatest coordinate, such that no integer square overflows. */
export function coarseLimit(d: i32): f32 {
  return <f32>min(32767.0, floor(sqrt(268435456.0 / <f64>d)));
}

export function coarseRunBytes(d: i32): usize {
  return <usize>((d + 3) >> 1) * STEP;
}

function rounded(at: usize, scale: v128, limit: v128): v128 {
  const clamped = f32x4.pmin(limit, f32x4.pmax(f32x4.neg(limit), f32x4.mul(v128.load(at), scale)));
  // Adding 1.5·2²³ leaves the nearest integer in the low bits.
  return f32x4.add(clamped, f32x4.splat(12582912));
}

/** `scale` is a power of two. */
export function coarsen(points: usize, runs: i32, d: i32, scale: f32, out: usize): void {
  const scales = f32x4.splat(scale);
  const limit = f32x4.splat(coarseLimit(d));
  for (let run = 0; run < runs; run++) {
    for (let at: usize = 0; at < STEP; at += 16) {
      const from = points + <usize>(run * d) * STEP + at;
      const to = out + <usize>run * coarseRunBytes(d) + at;
      let norms = i32x4.splat(0);
      for (let c = 0; c < d; c += 2) {
        let pair = v128.and(
          inline.always(rounded(from + <usize>c * STEP, scales, limit)),
          i32x4.splat(0xffff),
        );
        if (c + 1 < d)
          pair = v128.or(
            pair,
            i32x4.shl(inline.always(rounded(from + <usize>(c + 1) * STEP, scales, limit)), 16),
          );
        v128.store(to + <usize>((c >> 1) + 1) * STEP, pair);
        norms = i32x4.add(norms, i32x4.dot_i16x8_s(pair, pair));
      }
      v128.store(to, norms);
    }
  }
}

/** For two queries: a pair passes if its D is under factor·(target's trait) + offset. */
const gates = memory.data(16, 16);

/** The targets that `nextCoarseHit` let pass: 16 bits for each of its two queries. */
export let hitLanes = 0;

export function setGate(slot: usize, factor: f32, offset: f32): void {
  store<f32>(gates + (slot << 3), factor);
  store<f32>(gates + (slot << 3), offset, 4);
}

function passes(dots: v128, norm: v128, norms: usize, traits: usize, back: usize, gate: usize): v128 {
  const squares = f32x4.convert_i32x4_s(i32x4.sub(i32x4.add(norm, v128.load(norms)), i32x4.add(dots, dots)));
  const own = f32x4.add(f32x4.mul(v128.load32_splat(gate), v128.load(traits)), v128.load32_splat(gate, 4));
  return f32x4.lt(squares, f32x4.pmax(own, v128.load(back)));
}

function lanesPassing(
  a: v128,
  b: v128,
  c: v128,
  d: v128,
  query: usize,
  run: usize,
  traits: usize,
  back: usize,
  gate: usize,
): i32 {
  const norm = v128.load32_splat(query);
  const low = i16x8.narrow_i32x4_s(
    inline.always(passes(a, norm, run, traits, back, gate)),
    inline.always(passes(b, norm, run + 16, traits + 16, back + 16, gate)),
  );
  const high = i16x8.narrow_i32x4_s(
    inline.always(passes(c, norm, run + 32, traits + 32, back + 32, gate)),
    inline.always(passes(d, norm, run + 48, traits + 48, back + 48, gate)),
  );
  return i8x16.bitmask(i8x16.narrow_i16x8_s(low, high));
}

function addDot(sum: v128, a: v128, b: v128): v128 {
  return i32x4.add(sum, i32x4.dot_i16x8_s(a, b));
}

/**
 * The first run from `first` in which a target passes its own gate in `backGates`, or that of `query` or of the
 * query after it; else `end`. It sets `hitLanes`.
 */
export function nextCoarseHit(
  query: usize,
  points: usize,
  first: i32,
  end: i32,
  runBytes: usize,
  traits: usize,
  backGates: usize,
): i32 {
  for (let run = first; run < end; run++) {
    const base = points + <usize>run * runBytes;
    let a0 = i32x4.splat(0);
    let a1 = a0;
    let a2 = a0;
    let a3 = a0;
    let b0 = a0;
    let b1 = a0;
    let b2 = a0;
    let b3 = a0;
    let own = query + STEP;
    let row = base + STEP;
    do {
      const x = v128.load32_splat(own);
      const y = v128.load32_splat(own, 4);
      let t = v128.load(row);
      a0 = inline.always(addDot(a0, x, t));
      b0 = inline.always(addDot(b0, y, t));
      t = v128.load(row, 16);
      a1 = inline.always(addDot(a1, x, t));
      b1 = inline.always(addDot(b1, y, t));
      t = v128.load(row, 32);
      a2 = inline.always(addDot(a2, x, t));
      b2 = inline.always(addDot(b2, y, t));
      t = v128.load(row, 48);
      a3 = inline.always(addDot(a3, x, t));
      b3 = inline.always(addDot(b3, y, t));
      own += STEP;
      row += STEP;
    } while (row < base + runBytes);
    const shares = traits + <usize>run * STEP;
    const back = backGates + <usize>run * STEP;
    const hits =
      inline.always(lanesPassing(a0, a1, a2, a3, query, base, shares, back, gates)) |
      (inline.always(lanesPassing(b0, b1, b2, b3, query + 4, base, shares, back, gates + 8)) << 16);
    if (hits === 0) continue;
    hitLanes = hits;
    return run;
  }
  hitLanes = 0;
  return end;
}
