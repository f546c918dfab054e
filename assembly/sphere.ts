// One move of FOREL's sphere: finds the points that enter or leave it.
import { CHANGED, CLOSE_CALL } from '../src/base/kernel-constants';
import { floatAt, intAt, STEP } from './layout';
import { squaresOfOne } from './squares';

const squares = memory.data(64, 16);

/** Whether a box comes within `reach` of the centre without lying wholly within `core`. Both are squared radii. */
function straddles(box: usize, center: usize, d: i32, reach: f32, core: f32): bool {
  let near: f32 = 0;
  let far: f32 = 0;
  for (let c = 0; c < d; c++) {
    const x = load<f32>(center + <usize>c * STEP);
    const below = f32x4.splat(floatAt(box, c) - x);
    const above = f32x4.splat(x - floatAt(box, d + c));
    const gap = f32x4.extract_lane(f32x4.pmax(f32x4.pmax(below, above), f32x4.splat(0)), 0);
    const span = f32x4.extract_lane(f32x4.pmin(below, above), 0);
    near += gap * gap;
    far += span * span;
  }
  return near <= reach && far >= core;
}

/**
 * One `SphereMove`. Writes the count of stripes scanned to `log`, then the events, and returns their number.
 * Without `leaves` it scans every stripe.
 */
export function markSphere(
  points: usize,
  size: i32,
  d: i32,
  boxes: usize,
  leaves: i32,
  owners: usize,
  sphere: i32,
  center: usize,
  radius: f32,
  band: f32,
  reach: f32,
  core: f32,
  log: usize,
): i32 {
  const inner = max<f32>(0, radius - band) * (radius - band);
  const outer = (radius + band) * (radius + band);
  let events = 0;
  let scanned = 0;
  for (let node = leaves > 0 ? 1 : 0, done = false; !done; ) {
    const open =
      leaves === 0 ||
      straddles(boxes + ((<usize>(node * (2 * d + 1))) << 2), center, d, reach * reach, core * core);
    if (open && node < leaves) {
      node *= 2;
      continue;
    }
    const start = (node - leaves) * 16;
    if (open && start < size) {
      scanned++;
      inline.always(squaresOfOne(center, points + <usize>((node - leaves) * d) * STEP, d, squares));
      let lanes = 0;
      for (let at: usize = 0; at < STEP; at += 16) {
        const owner = v128.load(owners + ((<usize>start) << 2) + at);
        const near = v128.and(
          f32x4.le(v128.load(squares + at), f32x4.splat(outer)),
          i32x4.eq(owner, i32x4.splat(0)),
        );
        lanes |= i32x4.bitmask(v128.or(near, i32x4.eq(owner, i32x4.splat(sphere)))) << (<i32>(at >> 2));
      }
      for (; lanes !== 0 && start + ctz(lanes) < size; lanes &= lanes - 1) {
        const point = start + ctz(lanes);
        const square = floatAt(squares, ctz(lanes));
        const owner = square <= radius * radius ? sphere : 0;
        const flags =
          (owner !== intAt(owners, point) ? CHANGED : 0) |
          (square >= inner && square <= outer ? CLOSE_CALL : 0);
        if (flags === 0) continue;
        store<i32>(owners + ((<usize>point) << 2), owner);
        store<i32>(log + ((<usize>++events) << 2), 4 * point + flags);
      }
    }
    // Go to the next stripe, or in a tree past this subtree: up while the node is a right child, then to its sibling.
    if (leaves > 0) node >>= ctz(~node);
    done = leaves > 0 ? node === 0 : start + 16 >= size;
    node++;
  }
  store<i32>(log, scanned);
  return events;
}
