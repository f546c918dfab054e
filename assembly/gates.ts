import { coarse, coarseSquares } from './coarse';
import { lanesOf, STEP } from './layout';

// A *gate* is a threshold on a pair's coarse squared distance D: only pairs under it are measured in float32. By the
// bound in coarse.ts, the pair's scaled squared chord is at least D·(1 - 1/256) - 510d. So a limit on squared chords
// gives the gate limit·`gainOf` + `allowance`.

/** The factor from a limit to a gate, with margins for the 1/256 and for float32's own error. */
export function gainOf(scale: f32, d: i32): f32 {
  return scale * scale * (1.005 + <f32>d * 2.4e-7);
}

/** The constant term of a gate. */
export function allowance(d: i32): f32 {
  return 514 * <f32>d;
}

/** The gates of two queries, each a factor and an offset: a pair passes if D < factor·(target's modifier) + offset. */
const gates = memory.data(16, 16);

/** The targets that passed in the last `nextHit`: 16 bits for each of its two queries. */
export let hitLanes = 0;

export function setGate(slot: usize, factor: f32, offset: f32): void {
  store<f32>(gates + (slot << 3), factor);
  store<f32>(gates + (slot << 3), offset, 4);
}

function passes(squares: usize, modifiers: usize, back: usize, gate: usize): v128 {
  const own = f32x4.add(f32x4.mul(v128.load32_splat(gate), v128.load(modifiers)), v128.load32_splat(gate, 4));
  return f32x4.lt(f32x4.convert_i32x4_s(v128.load(squares)), f32x4.pmax(own, v128.load(back)));
}

function lanesPassing(squares: usize, modifiers: usize, back: usize, gate: usize): i32 {
  const a = inline.always(passes(squares, modifiers, back, gate));
  const b = inline.always(passes(squares + 16, modifiers + 16, back + 16, gate));
  const c = inline.always(passes(squares + 32, modifiers + 32, back + 32, gate));
  const d = inline.always(passes(squares + 48, modifiers + 48, back + 48, gate));
  return inline.always(lanesOf(a, b, c, d));
}

function under(squares: usize, limit: v128, back: usize): v128 {
  return f32x4.lt(v128.load(squares), f32x4.pmax(limit, v128.load(back)));
}

/** The lanes of 16 float32 squares that are under `limit`, or under their own gates at `back`. */
export function lanesUnder(squares: usize, limit: f32, back: usize): i32 {
  const own = f32x4.splat(limit);
  const a = inline.always(under(squares, own, back));
  const b = inline.always(under(squares + 16, own, back + 16));
  const c = inline.always(under(squares + 32, own, back + 32));
  return inline.always(lanesOf(a, b, c, inline.always(under(squares + 48, own, back + 48))));
}

/**
 * The first stripe from `first` in which a pair passes a gate: that of `query`, of the query after it, or the target's
 * own in `backGates`. Returns `end` if there is none. Sets `hitLanes`.
 */
export function nextHit(
  query: usize,
  points: usize,
  first: i32,
  end: i32,
  stripeBytes: usize,
  modifiers: usize,
  backGates: usize,
): i32 {
  for (let stripe = first; stripe < end; stripe++) {
    inline.always(
      coarseSquares(
        query,
        query + 4,
        STEP,
        points + <usize>stripe * stripeBytes,
        stripeBytes,
        coarse,
        coarse + STEP,
      ),
    );
    const shares = modifiers + <usize>stripe * STEP;
    const back = backGates + <usize>stripe * STEP;
    const hits =
      inline.always(lanesPassing(coarse, shares, back, gates)) |
      (inline.always(lanesPassing(coarse + STEP, shares, back, gates + 8)) << 16);
    if (hits === 0) continue;
    hitLanes = hits;
    return stripe;
  }
  hitLanes = 0;
  return end;
}
