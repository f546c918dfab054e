import { floatAt, intAt } from './layout';

// A max-heap of `count` keys, with a target beside each. A short one is kept in falling order, which is a heap
// too, and spares both the unpredictable branches of sifting and the sort at the end.

const SHORT = 48;

function replaceInOrder(keys: usize, targets: usize, count: i32, key: f32, target: i32): void {
  let at: usize = 0;
  for (const last = (<usize>(count - 1)) << 2; at < last && load<f32>(keys + at, 4) > key; at += 4) {
    store<i32>(keys + at, load<i32>(keys + at, 4));
    store<i32>(targets + at, load<i32>(targets + at, 4));
  }
  store<f32>(keys + at, key);
  store<i32>(targets + at, target);
}

function reverse(array: usize, count: i32): void {
  for (let low = array, high = array + ((<usize>(count - 1)) << 2); low < high; low += 4, high -= 4) {
    const value = load<i32>(low);
    store<i32>(low, load<i32>(high));
    store<i32>(high, value);
  }
}

/** Replaces the greatest key. */
export function replaceTop(keys: usize, targets: usize, count: i32, key: f32, target: i32): void {
  if (count <= SHORT) inline.always(replaceInOrder(keys, targets, count, key, target));
  else sift(keys, targets, count, key, target);
}

function sift(keys: usize, targets: usize, count: i32, key: f32, target: i32): void {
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
  if (count <= SHORT) {
    reverse(keys, count);
    reverse(targets, count);
    return;
  }
  for (let last = count - 1; last > 0; last--) {
    const key = floatAt(keys, last);
    const target = intAt(targets, last);
    store<f32>(keys + ((<usize>last) << 2), load<f32>(keys));
    store<i32>(targets + ((<usize>last) << 2), load<i32>(targets));
    sift(keys, targets, last, key, target);
  }
}
