/** Moves the keys under `pivot` to the front, and those equal to it too if `equals` is 1. Returns where they end. */
function partition(
  keys: Float64Array,
  ids: Int32Array,
  start: number,
  end: number,
  pivot: number,
  equals: number,
): number {
  let front = start;
  // Every key is swapped, since a branch on each would be mispredicted half the time.
  for (let at = start; at < end; at++) {
    const key = keys[at];
    const id = ids[at];
    keys[at] = keys[front];
    ids[at] = ids[front];
    keys[front] = key;
    ids[front] = id;
    front += +(key < pivot) | (+(key <= pivot) & equals);
  }
  return front;
}

/** Quickselect: reorders so that no key in [start, middle) is greater than any in [middle, end). Ids move with keys. */
export function select(
  keys: Float64Array,
  ids: Int32Array,
  start: number,
  middle: number,
  end: number,
  random: () => number,
): void {
  for (let left = start, right = end; left < middle && middle < right; ) {
    // The median of three, one from each third, with a random offset so that no order of keys is the worst.
    const third = ((right - left) / 3) | 0;
    const first = left + ((random() * third) | 0);
    const a = keys[first];
    const b = keys[first + third];
    const pivot = Math.max(Math.min(a, b), Math.min(Math.max(a, b), keys[first + 2 * third]));
    const under = partition(keys, ids, left, right, pivot, 0);
    if (under > middle) right = under;
    else left = under > left ? under : partition(keys, ids, left, right, pivot, 1);
  }
}
