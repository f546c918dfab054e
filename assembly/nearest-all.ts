import { ABSENT } from '../src/base/kernel-constants';
import { coarseAt, coarseStripeBytes } from './coarse';
import { allowance, gainOf, hitLanes, nextHit, setGate } from './gates';
import { floatAt, intAt, pointAt, STEP } from './layout';
import { insert, worstOf } from './lists';
import { d, groups, modifiers, points, queries, queryGroups, queryModifiers, ward } from './request';
import { squareBetween, squaresOfOne } from './squares';

/** Bytes of coarse targets that stay in the first-level cache while a block of queries passes. */
const BLOCK_BYTES: usize = 1 << 14;
/** From this many hits in a stripe, measuring all of it is the quicker. */
const MANY_HITS = 5;

const squares = memory.data(64, 16);

// Copies of the targets and of the queries: coarse, and row by row for measuring one pair.
let coarsePoints: usize = 0;
let coarseQueries: usize = 0;
let pointRows: usize = 0;
let queryRows: usize = 0;
let gain: f32 = 0;
/** Set when the queries are the targets. Then each pair is met once, and offered both ways. */
let mirrored = false;
/** By target: the gate of its own list if `mirrored`, else 0. */
let backGates: usize = 0;
let greatestModifier: f32 = 0;

export function rowBytes(dimensions: i32): usize {
  return (<usize>((dimensions + 3) >> 2)) << 4;
}

/** Into an `out` of zeros. */
export function toRows(packed: usize, size: i32, dimensions: i32, out: usize): void {
  for (let point = 0; point < size; point++) {
    const from = pointAt(packed, point, dimensions);
    const to = out + <usize>point * rowBytes(dimensions);
    for (let c: usize = 0; c < <usize>dimensions; c++) store<i32>(to + (c << 2), load<i32>(from + c * STEP));
  }
}

function limitOf(query: i32): f32 {
  return min<f32>(worstOf(query) * gain, 1e30);
}

function renewBackGate(query: i32): void {
  const share: f32 = ward ? floatAt(queryModifiers, query) + greatestModifier : 1;
  store<f32>(backGates + ((<usize>query) << 2), limitOf(query) * share + allowance(d));
}

/** Call after `openLists`. `gates` is zeros, one a target. */
export function setCopies(
  coarsePointsAt: usize,
  rowsAt: usize,
  coarseQueriesAt: usize,
  queryRowsAt: usize,
  scale: f32,
  gates: usize,
  size: i32,
): void {
  coarsePoints = coarsePointsAt;
  pointRows = rowsAt;
  coarseQueries = coarseQueriesAt;
  queryRows = queryRowsAt;
  gain = gainOf(scale, d);
  mirrored = queries === points;
  backGates = gates;
  greatestModifier = 0;
  if (!mirrored) return;
  for (let point = 0; point < size; point++)
    greatestModifier = max(greatestModifier, floatAt(modifiers, point));
  for (let point = 0; point < size; point++) renewBackGate(point);
}

function squareOf(query: i32, target: i32): f32 {
  const bytes = rowBytes(d);
  return inline.always(
    squareBetween(queryRows + <usize>query * bytes, pointRows + <usize>target * bytes, bytes),
  );
}

function mayFind(query: i32, target: i32): bool {
  return intAt(groups, target) !== ABSENT && intAt(groups, target) !== intAt(queryGroups, query);
}

function offer(query: i32, target: i32, square: f32): void {
  const own = floatAt(queryModifiers, query);
  const other = floatAt(modifiers, target);
  const key = ward ? square / (own + other) : max(square, max(own, other));
  if (key >= worstOf(query)) return;
  inline.always(insert(query, key, target));
  if (mirrored) inline.always(renewBackGate(query));
}

/** Measures a query against these lanes of a stripe in float32. */
function measure(query: i32, stripe: i32, hits: i32): void {
  const whole = popcnt(hits) >= MANY_HITS;
  if (whole) squaresOfOne(pointAt(queries, query, d), points + <usize>(stripe * d) * STEP, d, squares);
  for (let lanes = hits; lanes !== 0; lanes &= lanes - 1) {
    const target = stripe * 16 + ctz(lanes);
    if (mirrored && target < query) continue;
    const forward = inline.always(mayFind(query, target));
    // Padding has no list, and a gate of 0.
    const back = target !== query && floatAt(backGates, target) > 0 && inline.always(mayFind(target, query));
    if (!forward && !back) continue;
    const square = whole ? floatAt(squares, ctz(lanes)) : inline.always(squareOf(query, target));
    if (forward) offer(query, target, square);
    if (back) offer(target, query, square);
  }
}

function openGate(slot: usize, query: i32): void {
  const limit = inline.always(limitOf(query));
  setGate(slot, ward ? limit : 0, (ward ? limit * floatAt(queryModifiers, query) : limit) + allowance(d));
}

/**
 * Compares these queries, from an even one, with every target in the stripes from `firstStripe` to `endStripe`: first by
 * their coarse copies, and in float32 only where those may be a hit.
 */
export function scanAll(first: i32, end: i32, firstStripe: i32, endStripe: i32): void {
  const stripeBytes = coarseStripeBytes(d);
  const block = max(4, <i32>(BLOCK_BYTES / stripeBytes));
  for (let start = firstStripe; start < endStripe; start += block) {
    const stop = min(endStripe, start + block);
    for (let query = first; query < end; query += 2) {
      const own = coarseAt(coarseQueries, query, stripeBytes);
      const other = min(query + 1, end - 1);
      for (let stripe = start; stripe < stop; stripe++) {
        inline.always(openGate(0, query));
        inline.always(openGate(1, other));
        stripe = nextHit(own, coarsePoints, stripe, stop, stripeBytes, modifiers, backGates);
        const hits = hitLanes;
        if (hits & 0xffff) measure(query, stripe, hits & 0xffff);
        if (hits >>> 16 && other !== query) measure(other, stripe, hits >>> 16);
      }
    }
  }
}
