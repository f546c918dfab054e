import { floatAt, intAt } from './layout';

// Each query's `count` least keys so far, with a target beside each. The greatest is first: a short list is in
// falling order, which vectors can keep with no branch, and a long one is a heap.

const SHORT = 64;

let keys: usize = 0;
let found: usize = 0;
let count = 0;

/** A list takes whole vectors. */
export function listBytes(slots: i32): usize {
  return (<usize>((slots + 3) >> 2)) << 4;
}

function listOf(query: i32): usize {
  return <usize>query * listBytes(count);
}

export function openLists(keysAt: usize, foundAt: usize, slots: i32, cutoffs: usize, size: i32): void {
  keys = keysAt;
  found = foundAt;
  count = slots;
  for (let query = 0, at: usize = 0; query < size; query++) {
    // Spare slots hold a key under every real one.
    for (let slot = 0; at < listOf(query + 1); slot++, at += 4) {
      store<f32>(keys + at, slot < count ? floatAt(cutoffs, query) : -1);
      store<i32>(found + at, -1);
    }
  }
}

export function worstOf(query: i32): f32 {
  return load<f32>(keys + listOf(query));
}

function insertInOrder(list: usize, key: f32, target: i32): void {
  const own = f32x4.splat(key);
  const last = list + listBytes(count) - 16;
  let these = v128.load(keys + list);
  let theirs = v128.load(found + list);
  for (let at = list; at <= last; at += 16) {
    const later = at < last ? v128.load(keys + at, 16) : f32x4.splat(-1);
    const laterOnes = v128.load(found + at, 16);
    const next = v128.shuffle<f32>(these, later, 1, 2, 3, 4);
    const kept = v128.bitselect(i32x4.splat(target), theirs, f32x4.gt(these, own));
    const moved = v128.shuffle<i32>(theirs, laterOnes, 1, 2, 3, 4);
    v128.store(keys + at, f32x4.pmax(next, f32x4.pmin(these, own)));
    v128.store(found + at, v128.bitselect(moved, kept, f32x4.gt(next, own)));
    these = later;
    theirs = laterOnes;
  }
}

function sift(heap: usize, targets: usize, size: i32, key: f32, target: i32): void {
  let slot = 0;
  for (let child = 1; child < size; child = 2 * slot + 1) {
    if (child + 1 < size) child += <i32>(floatAt(heap, child + 1) > floatAt(heap, child));
    if (floatAt(heap, child) <= key) break;
    store<f32>(heap + ((<usize>slot) << 2), floatAt(heap, child));
    store<i32>(targets + ((<usize>slot) << 2), intAt(targets, child));
    slot = child;
  }
  store<f32>(heap + ((<usize>slot) << 2), key);
  store<i32>(targets + ((<usize>slot) << 2), target);
}

/** Lists a target in place of the worst, if its key is less. */
export function insert(query: i32, key: f32, target: i32): void {
  const list = listOf(query);
  if (count <= SHORT) inline.always(insertInOrder(list, key, target));
  else if (key < load<f32>(keys + list)) sift(keys + list, found + list, count, key, target);
}

function reverse(array: usize): void {
  for (let low = array, high = array + ((<usize>(count - 1)) << 2); low < high; low += 4, high -= 4) {
    const value = load<i32>(low);
    store<i32>(low, load<i32>(high));
    store<i32>(high, value);
  }
}

function sortHeap(heap: usize, targets: usize): void {
  for (let last = count - 1; last > 0; last--) {
    const key = floatAt(heap, last);
    const target = intAt(targets, last);
    store<f32>(heap + ((<usize>last) << 2), load<f32>(heap));
    store<i32>(targets + ((<usize>last) << 2), load<i32>(targets));
    sift(heap, targets, last, key, target);
  }
}

/** Sorts these queries' lists, and moves them up to `count` slots apart. The earlier ones must be closed. */
export function closeLists(first: i32, end: i32): void {
  for (let query = first; query < end; query++) {
    const from = listOf(query);
    if (count > SHORT) sortHeap(keys + from, found + from);
    else {
      reverse(keys + from);
      reverse(found + from);
    }
    const to = (<usize>(query * count)) << 2;
    for (let at: usize = 0; to !== from && at < (<usize>count) << 2; at += 4) {
      store<i32>(keys + to + at, load<i32>(keys + from + at));
      store<i32>(found + to + at, load<i32>(found + from + at));
    }
  }
}
