// The density-ordered linkage of Aivazyan and others: the densest free row takes its neighbours, and single linkage
// joins those groups.

import { type CallOptions, checkOptions, perform } from '../../backend/call.ts';
import { costOf, TREE } from '../../backend/costs.ts';
import * as DEFAULTS from '../../base/defaults.ts';
import { invalid } from '../../base/errors.ts';
import { numberByFirstRow } from '../../base/labels.ts';
import { rowCount, wholeNumber } from '../../base/options.ts';
import { originOf } from '../../base/origin.ts';
import type { Clustering, Metric, Origin, Points } from '../../base/types.ts';
import { RowIndex } from '../../exact/row-index.ts';
import { metricOf } from '../../space/points.ts';
import { readSpace } from '../../space/space.ts';
import { denseFirst } from './dense-first.ts';
import { linkClusters } from './link-clusters.ts';

export interface DensityLinkageOptions extends CallOptions {
  /** Which nearest other row sets a row's radius. By default the 5th, or the last if there are fewer. */
  neighbors?: number;
  /** Go on by single linkage until at most this many clusters remain. */
  k?: number;
  metric?: Metric;
}

export interface DensityLinkage extends Clustering, Origin {}

function readNeighbors(value: unknown, rows: number): number {
  if (value === undefined) return Math.min(DEFAULTS.neighbors, rows - 1);
  const neighbors = wholeNumber('neighbors', value, 1);
  if (neighbors < rows) return neighbors;
  throw invalid(`neighbors must be less than the number of rows, ${rows}, not ${neighbors}`);
}

/**
 * Density-ordered linkage. Rᵢ is the length from row i to its m-th nearest other row, copies included, for
 * m = `neighbors`. In order of (Rᵢ, i), each free row starts a cluster with every free row j that has
 * d(i, j) ≤ Rᵢ.
 *
 * Given `k`, single linkage then merges those clusters along edges in order of (length, lower row, higher row).
 */
export async function densityLinkage(
  points: Points,
  options: DensityLinkageOptions = {},
): Promise<DensityLinkage> {
  checkOptions('densityLinkage', options, ['neighbors', 'k', 'metric']);
  const metric = metricOf(points, options);
  const index = new RowIndex(readSpace(points, metric));
  const origin = originOf('densityLinkage', metric);
  const neighbors = readNeighbors(options.neighbors, index.size);
  const k = options.k === undefined ? index.size : rowCount('k', options.k, index.size);
  return perform(options, costOf(TREE, index.cost()), async (call) => {
    const { grouping, linking } = call.stages({ grouping: 2, linking: k < index.size ? 3 : 0 });
    const dense = numberByFirstRow(await denseFirst(index, neighbors, grouping));
    if (dense.sizes.length <= k) return { ...origin, ...dense };
    return {
      ...origin,
      ...linkClusters(dense, await index.spanningTree(linking), k),
    };
  });
}
