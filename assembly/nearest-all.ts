// Nearest targets by comparing all pairs of a tile, with coarse copies as a first filter.
import { ABSENT } from '../src/base/kernel-constants';
import { coarseAt, coarseStripeBytes } from './coarse';
import { fold, foldedSquares } from './folds';
import { allowance, gainOf, hitLanes, lanesUnder, nextHit, setGate } from './gates';
import { floatAt, intAt, pointAt, rowBytesOf, STEP, setFloat } from './layout';
import { insert, listOf, worstOf } from './lists';
import {
  d,
  firstTarget,
  groups,
  lists,
  modifiers,
  points,
  queries,
  queryGroups,
  queryModifiers,
  ward,
} from './request';
import { squareBetween, squaresOfOne } from './squares';

/** Bytes of coarse targets per block: few enough to stay in the first-level cache while all the queries scan them. */
const BLOCK_BYTES: usize = 1 << 14;
/** With this many hits in a stripe, measuring the whole stripe is quicker than measuring each hit. */
const MANY_HITS = 5;

const squares = memory.data(64, 16);

// Copies of the targets and of the queries: coarse, and row by row for measuring one pair.
let coarsePoints: usize = 0;
let coarseQueries: usize = 0;
let pointRows: usize = 0;
let queryRows: usize = 0;
let gain: f32 = 0;
/** The targets' own lists, if they are queries too. Then each pair is measured once and updates both lists. */
let backLists: usize = 0;
let firstQuery = 0;
/** Per target: the gate of its own list (see gates.ts), or 0 if it has no list. */
let backGates: usize = 0;
let greatestModifier: f32 = 0;

function limitOf(list: usize): f32 {
  return min<f32>(worstOf(list) * gain, 1e30);
}

function renewBackGate(target: i32): void {
  // Under the other folds there are no coarse copies, and a gate is just the list's worst key.
  if (fold) {
    setFloat(backGates, target, worstOf(listOf(backLists, target)));
    return;
  }
  const share: f32 = ward ? floatAt(modifiers, target) + greatestModifier : 1;
  setFloat(backGates, target, limitOf(listOf(backLists, target)) * share + allowance(d));
}

/** Sets the copies of the targets and queries. `gates` must be zeros, one per target. */
export function setCopies(
  coarsePointsAt: usize,
  rowsAt: usize,
  coarseQueriesAt: usize,
  queryRowsAt: usize,
  scale: f32,
  gates: usize,
): void {
  coarsePoints = coarsePointsAt;
  pointRows = rowsAt;
  coarseQueries = coarseQueriesAt;
  queryRows = queryRowsAt;
  gain = gainOf(scale, d);
  backGates = gates;
  backLists = 0;
}

/** Gives the targets lists too; call it after `setCopies`. `first` is the first query's index among all targets. */
export function setMirror(listsAt: usize, targetCount: i32, first: i32, queryCount: i32): void {
  backLists = listsAt;
  firstQuery = first;
  greatestModifier = 0;
  for (let query = 0; query < queryCount; query++)
    greatestModifier = max(greatestModifier, floatAt(queryModifiers, query));
  for (let target = 0; target < targetCount; target++) renewBackGate(target);
}

function squareOf(query: i32, target: i32): f32 {
  const bytes = rowBytesOf(d);
  return inline.always(
    squareBetween(queryRows + <usize>query * bytes, pointRows + <usize>target * bytes, bytes),
  );
}

/** Measures a query against these lanes of a stripe in float32. */
function measure(query: i32, stripe: i32, hits: i32): void {
  const whole = fold !== 0 || popcnt(hits) >= MANY_HITS;
  if (whole && !fold)
    squaresOfOne(pointAt(queries, query, d), points + <usize>(stripe * d) * STEP, d, squares);
  const oneBlock = backLists === lists;
  const group = intAt(queryGroups, query);
  const own = floatAt(queryModifiers, query);
  const list = listOf(lists, query);
  for (let lanes = hits; lanes !== 0; lanes &= lanes - 1) {
    const target = stripe * 16 + ctz(lanes);
    if ((oneBlock && target < query) || intAt(groups, target) === group) continue;
    const square = whole ? floatAt(squares, ctz(lanes)) : inline.always(squareOf(query, target));
    const other = floatAt(modifiers, target);
    const key = ward ? square / (own + other) : max(square, max(own, other));
    if (key < worstOf(list) && intAt(groups, target) !== ABSENT) {
      insert(list, key, firstTarget + target);
      if (oneBlock) inline.always(renewBackGate(query));
    }
    // Padding has no list, and a gate of 0.
    if (floatAt(backGates, target) > 0 && key < worstOf(listOf(backLists, target)) && group !== ABSENT) {
      insert(listOf(backLists, target), key, firstQuery + query);
      inline.always(renewBackGate(target));
    }
  }
}

function openGate(slot: usize, query: i32): void {
  const limit = inline.always(limitOf(listOf(lists, query)));
  setGate(slot, ward ? limit : 0, (ward ? limit * floatAt(queryModifiers, query) : limit) + allowance(d));
}

/**
 * Compares the queries from `first`, which must be even, to `end` with the stripes from `firstStripe` to `endStripe`:
 * first by their coarse copies, and in float32 only for the pairs that pass a gate.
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

/** `scanAll` for the folds other than `SQUARES`. They have no coarse copies, so every pair is measured in float32. */
export function scanFolded(first: i32, end: i32, firstStripe: i32, endStripe: i32): void {
  for (let stripe = firstStripe; stripe < endStripe; stripe++) {
    const targets = points + <usize>(stripe * d) * STEP;
    for (let query = first; query < end; query++) {
      foldedSquares(pointAt(queries, query, d), targets, d, d, squares);
      const hits = inline.always(
        lanesUnder(squares, worstOf(listOf(lists, query)), backGates + <usize>stripe * STEP),
      );
      if (hits) measure(query, stripe, hits);
    }
  }
}
