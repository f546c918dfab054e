import { replaceTop } from './heap';
import { ABSENT, floatAt, intAt, pointAt, STEP } from './layout';
import {
  count,
  d,
  found,
  groups,
  keys,
  listOf,
  points,
  queries,
  queryGroups,
  queryTraits,
  runs,
  traits,
  ward,
} from './request';
import { squaresOfOne } from './squares';

const squares = memory.data(64, 16);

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
