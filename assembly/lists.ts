import { floatAt, intAt, setFloat, setInt } from './layout';

// A search's lists. A list holds a query's `count` least keys so far, then a target for each, both padded to whole
// vectors. The greatest key is first: a list of up to `MOST_SORTED` keys is in descending order, which SIMD maintains without
// branches, and a longer one is a max-heap.

const MOST_SORTED = 64;

let count = 0;
/** Bytes from a key to its target. */
let half: usize = 0;

export function setLists(slots: i32): void {
  count = slots;
  half = (<usize>((slots + 3) >> 2)) << 4;
}

export function listOf(lists: usize, query: i32): usize {
  return lists + <usize>query * 2 * half;
}

export function openLists(lists: usize, size: i32, cutoffs: usize): void {
  for (let query = 0; query < size; query++) {
    const list = listOf(lists, query);
    for (let slot = 0; slot < <i32>(half >> 2); slot++) {
      // Padding slots hold -1, which is less than every real key.
      setFloat(list, slot, slot < count ? floatAt(cutoffs, query) : -1);
      setInt(list + half, slot, -1);
    }
  }
}

export function worstOf(list: usize): f32 {
  return load<f32>(list);
}

function insertInOrder(list: usize, key: f32, target: i32): void {
  const own = f32x4.splat(key);
  const last = list + half - 16;
  let these = v128.load(list);
  let theirs = v128.load(list + half);
  for (let at = list, found = list + half; at <= last; at += 16, found += 16) {
    const later = at < last ? v128.load(at, 16) : f32x4.splat(-1);
    const laterOnes = v128.load(found, 16);
    const next = v128.shuffle<f32>(these, later, 1, 2, 3, 4);
    const kept = v128.bitselect(i32x4.splat(target), theirs, f32x4.gt(these, own));
    const moved = v128.shuffle<i32>(theirs, laterOnes, 1, 2, 3, 4);
    v128.store(at, f32x4.pmax(next, f32x4.pmin(these, own)));
    v128.store(found, v128.bitselect(moved, kept, f32x4.gt(next, own)));
    these = later;
    theirs = laterOnes;
  }
}

function sift(heap: usize, size: i32, key: f32, target: i32): void {
  const targets = heap + half;
  let slot = 0;
  for (let child = 1; child < size; child = 2 * slot + 1) {
    if (child + 1 < size) child += <i32>(floatAt(heap, child + 1) > floatAt(heap, child));
    if (floatAt(heap, child) <= key) break;
    setFloat(heap, slot, floatAt(heap, child));
    setInt(targets, slot, intAt(targets, child));
    slot = child;
  }
  setFloat(heap, slot, key);
  setInt(targets, slot, target);
}

/** Replaces the list's worst entry with this target, if its key is less. */
export function insert(list: usize, key: f32, target: i32): void {
  if (count <= MOST_SORTED) inline.always(insertInOrder(list, key, target));
  else if (key < worstOf(list)) sift(list, count, key, target);
}

/** Writes each list to `count` slots of `keys` and `targets`, by ascending key. This destroys the lists. */
export function closeLists(lists: usize, size: i32, keys: usize, targets: usize): void {
  for (let query = 0; query < size; query++) {
    const list = listOf(lists, query);
    for (let last = count - 1; last >= 0; last--) {
      const from = count > MOST_SORTED ? 0 : count - 1 - last;
      setFloat(keys, query * count + last, floatAt(list, from));
      setInt(targets, query * count + last, intAt(list + half, from));
      if (count > MOST_SORTED) sift(list, last, floatAt(list, last), intAt(list + half, last));
    }
  }
}
