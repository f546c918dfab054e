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

/** For two queries: the factor and the offset of the bound on D, which is factor·(target's share) + offset. */
export const gates = memory.data(16, 16);

/** Sets query `slot`'s gate to let through every key under `worst`. `gain` is the squared scale, with a margin. */
export function setGate(slot: usize, worst: f32, ward: bool, trait: f32, gain: f32, d: i32): void {
  const limit = min<f32>(worst * gain, 1e30);
  store<f32>(gates + (slot << 3), ward ? limit : 0);
  store<f32>(gates + (slot << 3), (ward ? limit * trait : limit) + 257 * <f32>d, 4);
}

function passes(dots: v128, norm: v128, norms: usize, traits: usize, gate: usize): v128 {
  const squares = f32x4.convert_i32x4_s(i32x4.sub(i32x4.add(norm, v128.load(norms)), i32x4.add(dots, dots)));
  return f32x4.lt(
    squares,
    f32x4.add(f32x4.mul(v128.load32_splat(gate), v128.load(traits)), v128.load32_splat(gate, 4)),
  );
}

function anyPasses(
  a: v128,
  b: v128,
  c: v128,
  d: v128,
  query: usize,
  run: usize,
  traits: usize,
  gate: usize,
): i32 {
  const norm = v128.load32_splat(query);
  const low = v128.or(
    inline.always(passes(a, norm, run, traits, gate)),
    inline.always(passes(b, norm, run + 16, traits + 16, gate)),
  );
  const high = v128.or(
    inline.always(passes(c, norm, run + 32, traits + 32, gate)),
    inline.always(passes(d, norm, run + 48, traits + 48, gate)),
  );
  return <i32>v128.any_true(v128.or(low, high));
}

function addDot(sum: v128, a: v128, b: v128): v128 {
  return i32x4.add(sum, i32x4.dot_i16x8_s(a, b));
}

/**
 * Finds the first run from `first` in which a target passes the gate of `query` or of the query after it.
 * Returns 4·run + a bit for each, or 4·`end`.
 */
export function nextCoarseHit(
  query: usize,
  points: usize,
  first: i32,
  end: i32,
  runBytes: usize,
  traits: usize,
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
    const hits =
      inline.always(anyPasses(a0, a1, a2, a3, query, base, shares, gates)) |
      (inline.always(anyPasses(b0, b1, b2, b3, query + 4, base, shares, gates + 8)) << 1);
    if (hits !== 0) return 4 * run + hits;
  }
  return 4 * end;
}
