import { pick, where } from './arrays.ts';
/** Rows in each of `count` clusters. Noise, -1, is in none. */
export function countSizes(labels: Int32Array, count: number): Int32Array {
  const sizes = new Int32Array(count);
  for (let i = 0; i < labels.length; i++) if (labels[i] >= 0) sizes[labels[i]]++;
  return sizes;
}

/** Renumbers groups 0, 1, ... in the order of their first rows. Group ids are below `limit`. Noise stays -1. */
export function numberByFirstRow(
  groups: Int32Array,
  limit = groups.length,
): { labels: Int32Array; sizes: Int32Array } {
  const numbers = new Int32Array(limit).fill(-1);
  const labels = new Int32Array(groups.length);
  let count = 0;
  for (let i = 0; i < groups.length; i++) {
    const group = groups[i];
    if (group >= 0 && numbers[group] < 0) numbers[group] = count++;
    labels[i] = group < 0 ? -1 : numbers[group];
  }
  return { labels, sizes: countSizes(labels, count) };
}

/** The group ids in the order of their first rows. */
export function groupsByFirstRow(groups: Int32Array, limit: number): Int32Array {
  const seen = new Uint8Array(limit);
  const order: number[] = [];
  for (let i = 0; i < groups.length && order.length < limit; i++) {
    if (groups[i] < 0 || seen[groups[i]]) continue;
    seen[groups[i]] = 1;
    order.push(groups[i]);
  }
  return Int32Array.from(order);
}

/** Each group's rows, in ascending order. Noise, -1, is in no group. */
export function membersOf(labels: Int32Array, count: number): Int32Array[] {
  const members = Array.from(countSizes(labels, count), (size) => new Int32Array(size));
  const filled = new Int32Array(count);
  for (let row = 0; row < labels.length; row++)
    if (labels[row] >= 0) members[labels[row]][filled[labels[row]]++] = row;
  return members;
}

/** Renumbers labels so that group `order[i]` becomes i. */
export function renumber(labels: Int32Array, order: Int32Array, groups: number): Int32Array {
  const numbers = new Int32Array(groups);
  for (let i = 0; i < order.length; i++) numbers[order[i]] = i;
  return pick(numbers, labels);
}

/** Removes the clusters that have no rows, and renumbers the others in the same order. */
export function dropEmpty(labels: Int32Array, groups: number): { labels: Int32Array; sizes: Int32Array } {
  const sizes = countSizes(labels, groups);
  const used = where(groups, (group) => sizes[group] > 0);
  return { labels: renumber(labels, used, groups), sizes: pick(sizes, used) };
}

/** One more than the greatest label. */
export function labelCount(labels: Int32Array): number {
  let most = -1;
  for (let i = 0; i < labels.length; i++) if (labels[i] > most) most = labels[i];
  return most + 1;
}
