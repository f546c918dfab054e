// One epoch of a `Layout`; see src/backend/contract.ts. shaders/layout.wgsl makes exactly the same moves.
import { FORCES, GAP_SHIFT } from '../src/base/kernel-constants';
import { intAt, setInt } from './layout';

/** Per axis: the current point's coordinate in all four lanes, and its differences from four other points. */
const own = memory.data(16 * 64, 16);
const gaps = memory.data(16 * 64, 16);
/** The neighbours that attract the current point in this epoch. */
const pulling = memory.data(4 * 512, 16);

let size = 0;
let d = 0;
let starts: usize = 0;
let edges: usize = 0;
let forces: usize = 0;
let widest = 0;
let seed = 0;

/** Sets the graph. `startsAt` and `edgesAt` cover only the points that this core moves. */
export function setLayout(
  pointCount: i32,
  dimensions: i32,
  startsAt: usize,
  edgesAt: usize,
  forcesAt: usize,
  widestGap: i32,
  layoutSeed: i32,
): void {
  size = pointCount;
  d = dimensions;
  starts = startsAt;
  edges = edgesAt;
  forces = forcesAt;
  widest = widestGap;
  seed = layoutSeed;
}

function mix(word: u32): u32 {
  const once = (word ^ (word >> 16)) * 0x21f0aaad;
  const twice = (once ^ (once >> 15)) * 0x735a2d97;
  return twice ^ (twice >> 15);
}

function listPulling(index: i32, epoch: i32): i32 {
  let count = 0;
  const base = intAt(starts, 0);
  for (let edge = intAt(starts, index) - base, end = intAt(starts, index + 1) - base; edge < end; edge++) {
    const chance = intAt(edges, 2 * edge + 1);
    setInt(pulling, count, intAt(edges, 2 * edge));
    count += (((epoch * chance) & 0xffff) + chance) >> 16;
  }
  return count;
}

function gapTo(column: usize, here: v128, neighbor: i32, cursor: i32): v128 {
  const others = v128.load32_lane(
    column + ((<usize>neighbor) << 2),
    v128.load(column + ((<usize>cursor) << 2) - 4),
    0,
  );
  const gap = i32x4.shr_s(i32x4.sub(here, others), GAP_SHIFT);
  return i32x4.max_s(i32x4.min_s(gap, i32x4.splat(widest)), i32x4.splat(-widest));
}

function forcesAt(squares: v128, skipped: v128): v128 {
  const odd = v128.or(squares, i32x4.splat(1));
  const bits = f32x4.convert_i32x4_s(v128.andnot(odd, i32x4.shr_u(odd, 8)));
  const at = i32x4.shl(
    i32x4.add(i32x4.shr_u(bits, 19), i32x4(-2032, FORCES - 2032, FORCES - 2032, FORCES - 2032)),
    2,
  );
  let found = v128.load32_zero(forces + i32x4.extract_lane(at, 0));
  found = v128.load32_lane(forces + i32x4.extract_lane(at, 1), found, 1);
  found = v128.load32_lane(forces + i32x4.extract_lane(at, 2), found, 2);
  found = v128.load32_lane(forces + i32x4.extract_lane(at, 3), found, 3);
  return v128.andnot(found, skipped);
}

function moved(here: v128, gap: v128, force: v128, rate: v128): v128 {
  const steps = i32x4.shr_s(i32x4.mul(gap, force), 12);
  const two = i32x4.add(steps, v128.shuffle<i32>(steps, steps, 2, 3, 0, 1));
  const sum = i32x4.add(two, v128.shuffle<i32>(two, two, 1, 0, 3, 2));
  return i32x4.add(here, i32x4.shr_s(i32x4.mul(sum, rate), 10));
}

/** Moves the `count` points from `first`, and writes them to `out`, axis by axis. Two axes stay in registers. */
export function runEpoch(
  from: usize,
  first: i32,
  count: i32,
  epoch: i32,
  learningRate: i32,
  out: usize,
): void {
  const rate = i32x4.splat(learningRate);
  const axis = (<usize>size) << 2;
  const second = d > 1 ? from + axis : from;
  const inPlane = i32x4.splat(d > 1 ? -1 : 0);
  const last = size - 3;
  for (let index = 0; index < count; index++) {
    const point = first + index;
    const at = (<usize>point) << 2;
    let x = v128.load32_splat(from + at);
    let y = v128.load32_splat(second + at);
    for (let c: usize = 2; c < <usize>d; c++)
      v128.store(own + 16 * c, v128.load32_splat(from + c * axis + at));
    let cursor = <i32>(mix(mix(seed + epoch) + point) % <u32>(last + 1));
    for (let pull = 0, pulls = listPulling(index, epoch); pull < pulls; pull++) {
      const neighbor = intAt(pulling, pull);
      const dx = inline.always(gapTo(from, x, neighbor, cursor));
      const dy = v128.and(inline.always(gapTo(second, y, neighbor, cursor)), inPlane);
      let squares = i32x4.add(i32x4.mul(dx, dx), i32x4.mul(dy, dy));
      for (let c: usize = 2; c < <usize>d; c++) {
        const gap = inline.always(gapTo(from + c * axis, v128.load(own + 16 * c), neighbor, cursor));
        v128.store(gaps + 16 * c, gap);
        squares = i32x4.add(squares, i32x4.mul(gap, gap));
      }
      const skipped = i32x4.eq(i32x4.splat(point - cursor), i32x4(i32.MIN_VALUE, 0, 1, 2));
      const force = inline.always(forcesAt(squares, skipped));
      x = inline.always(moved(x, dx, force, rate));
      y = inline.always(moved(y, dy, force, rate));
      for (let c: usize = 2; c < <usize>d; c++)
        v128.store(
          own + 16 * c,
          inline.always(moved(v128.load(own + 16 * c), v128.load(gaps + 16 * c), force, rate)),
        );
      cursor = cursor + 3 > last ? 0 : cursor + 3;
    }
    v128.store(own, x);
    v128.store(own + 16, y);
    for (let c = 0; c < d; c++) setInt(out, c * count + index, intAt(own, 4 * c));
  }
}
