import { coarseRunBytes, nextCoarseHit, setGate } from './coarse';
import { fillHeap, replaceTop, sortHeap } from './heap';
import { ABSENT, floatAt, intAt, pointAt, STEP } from './layout';
import { squaresOfOne } from './squares';

// The request in hand: `NearestRequest` in src/backend.ts, with arrays as addresses.
let points: usize = 0;
let runs = 0;
let d = 0;
let count = 0;
let ward = false;
let groups: usize = 0;
let traits: usize = 0;
let queries: usize = 0;
let queryGroups: usize = 0;
let queryTraits: usize = 0;
let keys: usize = 0;
let found: usize = 0;

const squares = memory.data(64, 16);

export function setTargets(
  at: usize,
  runCount: i32,
  dimensions: i32,
  groupsAt: usize,
  traitsAt: usize,
): void {
  points = at;
  runs = runCount;
  d = dimensions;
  groups = groupsAt;
  traits = traitsAt;
}

export function setQueries(at: usize, groupsAt: usize, traitsAt: usize, isWard: bool): void {
  queries = at;
  queryGroups = groupsAt;
  queryTraits = traitsAt;
  ward = isWard;
}

export function openLists(keysAt: usize, foundAt: usize, slots: i32, cutoffs: usize, size: i32): void {
  keys = keysAt;
  found = foundAt;
  count = slots;
  for (let q = 0; q < size; q++) fillHeap(keys + listOf(q), found + listOf(q), count, floatAt(cutoffs, q));
}

export function sortLists(first: i32, end: i32): void {
  for (let q = first; q < end; q++) sortHeap(keys + listOf(q), found + listOf(q), count);
}

function listOf(query: i32): usize {
  return (<usize>(query * count)) << 2;
}

/** Compares a query with one run of targets, and lists those that beat its worst. */
function scanRun(query: i32, run: i32): void {
  inline.always(squaresOfOne(pointAt(queries, query, d), points + <usize>(run * d) * STEP, d, squares));
  const list = listOf(query);
  const own = v128.load32_splat(queryTraits + ((<usize>query) << 2));
  const worst = v128.load32_splat(keys + list);
  let hits = 0;
  for (let at: usize = 0; at < STEP; at += 16) {
    const other = v128.load(traits + <usize>run * STEP + at);
    const square = v128.load(squares + at);
    const key = ward ? f32x4.div(square, f32x4.add(own, other)) : f32x4.pmax(square, f32x4.pmax(own, other));
    v128.store(squares + at, key);
    hits |= i32x4.bitmask(f32x4.lt(key, worst)) << (<i32>(at >> 2));
  }
  for (; hits !== 0; hits &= hits - 1) {
    const target = run * 16 + ctz(hits);
    const group = intAt(groups, target);
    const key = floatAt(squares, ctz(hits));
    if (key < load<f32>(keys + list) && group !== ABSENT && group !== intAt(queryGroups, query)) {
      inline.always(replaceTop(keys + list, found + list, count, key, target));
    }
  }
}

/** Bytes of coarse targets that stay in the first-level cache while a block of queries passes. */
const BLOCK_BYTES: usize = 1 << 14;

/**
 * Compares these queries, from an even one, with every target in the runs from `firstRun` to `endRun`: first by
 * their coarse copies, made with `scale`, and in float32 only where those may hold a hit.
 */
export function scanAll(
  first: i32,
  end: i32,
  firstRun: i32,
  endRun: i32,
  coarsePoints: usize,
  coarseQueries: usize,
  scale: f32,
): void {
  const runBytes = coarseRunBytes(d);
  const block = max(4, <i32>(BLOCK_BYTES / runBytes));
  // Covers the filter's 1/256, and float32's own error in the key.
  const gain = scale * scale * (1.005 + <f32>d * 2.4e-7);
  for (let start = firstRun; start < endRun; start += block) {
    const stop = min(endRun, start + block);
    for (let query = first; query < end; query += 2) {
      const own = coarseQueries + <usize>(query >> 4) * runBytes + ((<usize>(query & 15)) << 2);
      const other = min(query + 1, end - 1);
      for (let run = start; run < stop; run++) {
        setGate(0, load<f32>(keys + listOf(query)), ward, floatAt(queryTraits, query), gain, d);
        setGate(1, load<f32>(keys + listOf(other)), ward, floatAt(queryTraits, other), gain, d);
        const hit = nextCoarseHit(own, coarsePoints, run, stop, runBytes, traits);
        run = hit >> 2;
        if (hit & 1) scanRun(query, run);
        if (hit & 2 && other !== query) scanRun(other, run);
      }
    }
  }
}

/** Walks the box tree for each query, nearer child first. Returns the runs that it scanned. */
export function scanTree(first: i32, end: i32, boxes: usize, leaves: i32): i32 {
  const stride = 2 * d + 1;
  let scanned = 0;
  for (let query = first; query < end; query++) {
    const point = pointAt(queries, query, d);
    const group = intAt(queryGroups, query);
    const own = floatAt(queryTraits, query);
    const worst = keys + listOf(query);
    // Bit i of the trail says that the ancestor i levels up is the second of its pair to be visited.
    let node = 1;
    let trail = 1;
    while (node !== 0) {
      const nodeGroup = intAt(groups, runs * 16 + node);
      if (nodeGroup !== group && nodeGroup !== ABSENT) {
        const box = boxes + ((<usize>(node * stride)) << 2);
        let sum = f32x4.splat(0);
        for (let c = 0; c < d; c++) {
          const x = v128.load32_zero(point + <usize>c * STEP);
          const low = v128.load32_zero(box + ((<usize>c) << 2));
          const high = v128.load32_zero(box + ((<usize>(c + d)) << 2));
          const gap = f32x4.sub(x, f32x4.pmin(f32x4.pmax(x, low), high));
          sum = f32x4.add(sum, f32x4.mul(gap, gap));
        }
        const square = f32x4.extract_lane(sum, 0);
        const other = floatAt(traits, runs * 16 + node);
        const limit = load<f32>(worst);
        if (ward ? square / (own + other) < limit : square < limit && own < limit && other < limit) {
          if (node < leaves) {
            const axis = <i32>floatAt(box, 2 * d);
            const split = floatAt(boxes, (2 * node + 1) * stride + axis);
            node = 2 * node + <i32>(load<f32>(point + <usize>axis * STEP) >= split);
            trail <<= 1;
            continue;
          }
          scanRun(query, node - leaves);
          scanned++;
        }
      }
      const climb = ctz(~trail);
      node >>= climb;
      trail = (trail >> climb) | 1;
      if (node !== 0) node ^= 1;
    }
  }
  return scanned;
}
