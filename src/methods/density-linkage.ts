import { rowCount, wholeNumber } from '../call/options.ts';
import { originOf } from '../call/origin.ts';
import { invalid } from '../errors.ts';
import { type CallOptions, checkOptions, part, perform } from '../run.ts';
import { buildTree, treeCost } from '../settle/build-tree.ts';
import { denseFirst } from '../solvers/thresholds/dense-first.ts';
import { linkClusters } from '../solvers/thresholds/link-clusters.ts';
import { readSpace } from '../space/space.ts';
import { numberByFirstRow } from '../structures/labels.ts';
import type { Clustering, Metric, Origin, Points } from '../types.ts';

export interface DensityLinkageOptions extends CallOptions {
  /** Which nearest other row sets a row's radius. By default the 5th, or the last if there are fewer. */
  neighbors?: number;
  /** Go on by single linkage until at most this many clusters remain. */
  k?: number;
  metric?: Metric;
}

export interface DensityLinkage extends Clustering, Origin {}

function readNeighbors(value: unknown, rows: number): number {
  if (value === undefined) return Math.min(5, rows - 1);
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
  const space = readSpace(points, options.metric);
  const origin = originOf('densityLinkage', options.metric);
  const neighbors = readNeighbors(options.neighbors, space.size);
  const k = options.k === undefined ? space.size : rowCount('k', options.k, space.size);
  const share = k < space.size ? 0.4 : 1;
  return perform(options, treeCost(space), async (run) => {
    const dense = numberByFirstRow(await denseFirst(space, neighbors, part(run, 0, share)));
    if (dense.sizes.length <= k) return { ...origin, ...dense };
    return { ...origin, ...linkClusters(dense, await buildTree(space, part(run, share, 1)), k) };
  });
}
