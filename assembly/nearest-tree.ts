// Nearest targets through the box tree, which 16 queries walk together.
import { ABSENT } from '../src/base/kernel-constants';
import { addSquare, floatAt, intAt, lanesOf, pointAt, STEP } from './layout';
import { insert, listOf, worstOf } from './lists';
import {
  d,
  groups,
  lists,
  modifiers,
  points,
  queries,
  queryGroups,
  queryModifiers,
  stripes,
  ward,
} from './request';
import { squaresOfOne } from './squares';

const squares = memory.data(64, 16);
/** The worst listed key of each query in the current stripe of queries, which starts at `base`. */
const limits = memory.data(64, 16);
let base = 0;
let boxes: usize = 0;
let leaves = 0;
let scanned: f64 = 0;

function keysOf(square: v128, own: v128, other: v128): v128 {
  return ward ? f32x4.div(square, f32x4.add(own, other)) : f32x4.pmax(square, f32x4.pmax(own, other));
}

/** A mask of those of four targets that belong on a query's list. It also replaces their `squares` with keys. */
function targetsUnder(query: i32, stripe: i32, at: usize): v128 {
  const own = v128.load32_splat(queryModifiers + ((<usize>query) << 2));
  const others = <usize>stripe * STEP + at;
  const keys = inline.always(keysOf(v128.load(squares + at), own, v128.load(modifiers + others)));
  const group = v128.load(groups + others);
  const barred = v128.or(
    i32x4.eq(group, i32x4.splat(ABSENT)),
    i32x4.eq(group, v128.load32_splat(queryGroups + ((<usize>query) << 2))),
  );
  v128.store(squares + at, keys);
  return v128.andnot(f32x4.lt(keys, v128.load32_splat(limits + ((<usize>(query & 15)) << 2))), barred);
}

/** Compares a query with one stripe of targets, and lists those whose key is under its worst. */
function scanStripe(query: i32, stripe: i32): void {
  inline.always(squaresOfOne(pointAt(queries, query, d), points + <usize>(stripe * d) * STEP, d, squares));
  const a = inline.always(targetsUnder(query, stripe, 0));
  const b = inline.always(targetsUnder(query, stripe, 16));
  const c = inline.always(targetsUnder(query, stripe, 32));
  const e = inline.always(targetsUnder(query, stripe, 48));
  const list = listOf(lists, query);
  for (let hits = inline.always(lanesOf(a, b, c, e)); hits !== 0; hits &= hits - 1)
    inline.always(insert(list, floatAt(squares, ctz(hits)), stripe * 16 + ctz(hits)));
  store<f32>(limits + ((<usize>(query & 15)) << 2), worstOf(list));
  scanned++;
}

function addGap(sum: v128, at: usize, low: v128, high: v128): v128 {
  const x = v128.load(at);
  return inline.always(addSquare(sum, x, f32x4.pmin(f32x4.pmax(x, low), high)));
}

/** A mask of those of four queries that could list a target of a node, given their squared distances to its box. */
function queriesNear(square: v128, entry: usize, at: usize): v128 {
  const own = ((<usize>base) << 2) + at;
  const keys = inline.always(
    keysOf(square, v128.load(queryModifiers + own), v128.load32_splat(modifiers + entry)),
  );
  const home = i32x4.eq(v128.load(queryGroups + own), v128.load32_splat(groups + entry));
  return v128.andnot(f32x4.lt(keys, v128.load(limits + at)), home);
}

function lanesNear(node: i32, box: usize): i32 {
  let s0 = f32x4.splat(0);
  let s1 = s0;
  let s2 = s0;
  let s3 = s0;
  for (let c = 0, row = pointAt(queries, base, d); c < d; c++, row += STEP) {
    const low = v128.load32_splat(box + ((<usize>c) << 2));
    const high = v128.load32_splat(box + ((<usize>(c + d)) << 2));
    s0 = inline.always(addGap(s0, row, low, high));
    s1 = inline.always(addGap(s1, row + 16, low, high));
    s2 = inline.always(addGap(s2, row + 32, low, high));
    s3 = inline.always(addGap(s3, row + 48, low, high));
  }
  const entry = (<usize>(stripes * 16 + node)) << 2;
  s0 = inline.always(queriesNear(s0, entry, 0));
  s1 = inline.always(queriesNear(s1, entry, 16));
  s2 = inline.always(queriesNear(s2, entry, 32));
  s3 = inline.always(queriesNear(s3, entry, 48));
  return inline.always(lanesOf(s0, s1, s2, s3));
}

/** Walks a subtree with the queries in the bit mask `given` together. Each query visits its own nearer child first. */
function walk(node: i32, given: i32): void {
  if (intAt(groups, stripes * 16 + node) === ABSENT) return;
  const stride = 2 * d + 1;
  const box = boxes + ((<usize>(node * stride)) << 2);
  const lanes = given & inline.always(lanesNear(node, box));
  if (lanes === 0) return;
  if (node >= leaves) {
    for (let rest = lanes; rest !== 0; rest &= rest - 1) scanStripe(base + ctz(rest), node - leaves);
    return;
  }
  const axis = <i32>floatAt(box, 2 * d);
  const split = f32x4.splat(floatAt(boxes, (2 * node + 1) * stride + axis));
  const row = pointAt(queries, base, d) + <usize>axis * STEP;
  const below = inline.always(
    lanesOf(
      f32x4.lt(v128.load(row), split),
      f32x4.lt(v128.load(row, 16), split),
      f32x4.lt(v128.load(row, 32), split),
      f32x4.lt(v128.load(row, 48), split),
    ),
  );
  if (lanes & below) walk(2 * node, lanes & below);
  walk(2 * node + 1, lanes);
  if (lanes & ~below) walk(2 * node, lanes & ~below);
}

/** Searches the box tree for the queries from `first`, a multiple of 16, to `end`. */
export function scanTree(first: i32, end: i32, boxesAt: usize, leafCount: i32): void {
  boxes = boxesAt;
  leaves = leafCount;
  for (base = first; base < end; base += 16) {
    const size = min(16, end - base);
    for (let lane = 0; lane < size; lane++)
      store<f32>(limits + ((<usize>lane) << 2), worstOf(listOf(lists, base + lane)));
    walk(1, (1 << size) - 1);
  }
}

/** Writes the number of stripes scanned since the last call, as a float64. */
export function takeScanned(out: usize): void {
  store<f64>(out, scanned);
  scanned = 0;
}
