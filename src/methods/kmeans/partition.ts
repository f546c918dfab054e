import { countSizes, groupsByFirstRow, renumber } from '../../base/labels.ts';
import type { Centered, Clustering } from '../../base/types.ts';
import type { Space } from '../../space/space.ts';

export type Clusters = Omit<Clustering, 'backend'> & Centered;

/** Drops unused centres, and numbers the rest by first row unless `keepOrder` is set. `groups` indexes `centers`. */
export function numberClusters(centers: Space, groups: Int32Array, keepOrder: boolean): Clusters {
  const order = groupsByFirstRow(groups, centers.size);
  if (keepOrder) order.sort();
  const labels = renumber(groups, order, centers.size);
  return { labels, sizes: countSizes(labels, order.length), centers: centers.pick(order).toArray() };
}
