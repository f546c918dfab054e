import { floatAt, intAt } from './layout';

// A max-heap of `count` keys, with a target beside each.

/** Replaces the greatest key. */
export function replaceTop(keys: usize, targets: usize, count: i32, key: f32, target: i32): void {
  let slot = 0;
  for (let child = 1; child < count; child = 2 * slot + 1) {
    if (child + 1 < count) child += <i32>(floatAt(keys, child + 1) > floatAt(keys, child));
    if (floatAt(keys, child) <= key) break;
    store<f32>(keys + ((<usize>slot) << 2), floatAt(keys, child));
    store<i32>(targets + ((<usize>slot) << 2), intAt(targets, child));
    slot = child;
  }
  store<f32>(keys + ((<usize>slot) << 2), key);
  store<i32>(targets + ((<usize>slot) << 2), target);
}

export function fillHeap(keys: usize, targets: usize, count: i32, cutoff: f32): void {
  for (let at: usize = 0; at < (<usize>count) << 2; at += 4) {
    store<f32>(keys + at, cutoff);
    store<i32>(targets + at, -1);
  }
}

export function sortHeap(keys: usize, targets: usize, count: i32): void {
  for (let last = count - 1; last > 0; last--) {
    const key = floatAt(keys, last);
    const target = intAt(targets, last);
    store<f32>(keys + ((<usize>last) << 2), load<f32>(keys));
    store<i32>(targets + ((<usize>last) << 2), load<i32>(targets));
    replaceTop(keys, targets, last, key, target);
  }
}
