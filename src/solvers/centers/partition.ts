import type { Pace } from '../../call/pace.ts';
import type { Space } from '../../space/space.ts';
import { pick, where } from '../../structures/arrays.ts';
import { countSizes, groupsByFirstRow } from '../../structures/labels.ts';
import type { Centered, Clustering } from '../../types.ts';
import type { NearestCenter } from './nearest-center.ts';
import { seedCenters } from './seeding.ts';

export type Clusters = Omit<Clustering, 'backend'> & Centered;

/**
 * The start of a method that moves one row at a time: each row's nearest of the greedy k-means++ centres,
 * numbered as they were drawn. There are fewer than `k` groups when there are fewer distinct rows with mass.
 */
export async function seedPartition(
  nearest: NearestCenter,
  k: number,
  masses: Float64Array | undefined,
  random: () => number,
  pace: Pace,
): Promise<Int32Array> {
  const rows = await seedCenters(nearest, k, masses, random, pace.part(0, 0.8));
  return (await nearest.assign(nearest.space.pick(rows), pace.part(0.8, 1))).labels;
}

/** Renumbers labels so that group `order[i]` becomes i. */
export function renumber(labels: Int32Array, order: Int32Array, groups: number): Int32Array {
  const numbers = new Int32Array(groups);
  for (let i = 0; i < order.length; i++) numbers[order[i]] = i;
  return pick(numbers, labels);
}

/** The clusters that have rows, in their given order. */
export function dropEmpty(labels: Int32Array, groups: number): { labels: Int32Array; sizes: Int32Array } {
  const sizes = countSizes(labels, groups);
  const used = where(groups, (group) => sizes[group] > 0);
  return { labels: renumber(labels, used, groups), sizes: pick(sizes, used) };
}

/** The centres that have rows, numbered by first row unless they keep their order. `groups` indexes `centers`. */
export function numberClusters(centers: Space, groups: Int32Array, keepOrder: boolean): Clusters {
  const order = groupsByFirstRow(groups, centers.size);
  if (keepOrder) order.sort();
  const labels = renumber(groups, order, centers.size);
  return { labels, sizes: countSizes(labels, order.length), centers: centers.pick(order).rows.values };
}
