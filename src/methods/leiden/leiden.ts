// Communities on the map's graph of neighbours (network.ts), by the Leiden algorithm (communities.ts).

import type { CallOptions } from '../../backend/call.ts';
import { checkOptions, perform } from '../../backend/call.ts';
import { costOf, GRAPH } from '../../backend/costs.ts';
import { pick } from '../../base/arrays.ts';
import * as DEFAULTS from '../../base/defaults.ts';
import { invalid } from '../../base/errors.ts';
import { numberByFirstRow } from '../../base/labels.ts';
import { nonNegative, readSeed, rowCount } from '../../base/options.ts';
import { originOf } from '../../base/origin.ts';
import { createRandom } from '../../base/random.ts';
import type { Clustering, Condensed, Metric, Origin, Points } from '../../base/types.ts';
import { RowIndex } from '../../exact/row-index.ts';
import { metricOf } from '../../space/points.ts';
import { readNeighborCount } from '../map/umap.ts';
import { communitiesOf, finerThan } from './communities.ts';
import { BY_MODULARITY, mergeDown } from './merges.ts';
import { modularityOf, networkOf } from './network.ts';

export interface LeidenOptions extends CallOptions {
  /** Neighbours per row in the graph: by default 15. */
  neighbors?: number;
  /** A greater one gives more and smaller clusters: by default 1. */
  resolution?: number;
  /** The number of clusters, in place of a resolution. */
  k?: number;
  metric?: Metric;
  seed?: number;
}

export interface Leiden extends Clustering, Origin {
  /** The modularity at the given resolution, or at resolution 1 if `k` was given. */
  modularity: number;
}

/**
 * Leiden communities on UMAP's graph of neighbours. They raise the modularity Σ w/m - γ·(d/2m)², where w is the weight
 * inside a community, d its summed degree, m the graph's weight and γ the resolution. Equal rows are one node, so there
 * are fewer than `k` clusters only when there are fewer distinct rows.
 */
export async function leiden(points: Points | Condensed, options: LeidenOptions = {}): Promise<Leiden> {
  checkOptions('leiden', options, ['neighbors', 'resolution', 'k', 'metric', 'seed']);
  const metric = metricOf(points, options);
  const all = RowIndex.of(points, metric);
  const origin = originOf('leiden', metric);
  const neighbors = readNeighborCount(options.neighbors);
  const k = options.k === undefined ? undefined : rowCount('k', options.k, all.size);
  if (k && options.resolution !== undefined) throw invalid('give leiden either k or resolution, not both');
  const resolution = nonNegative('resolution', options.resolution ?? DEFAULTS.resolution);
  if (resolution === Infinity) throw invalid('resolution must be finite, not Infinity');
  const seed = readSeed(options.seed);
  return perform(options, costOf(GRAPH, all.cost()), async (call) => {
    const { index, places } = await all.distinct(call);
    if (index.size === 1) return { ...origin, ...numberByFirstRow(places), modularity: 0 };
    const { searching, grouping } = call.stages({ searching: 7, grouping: 3 });
    const lists = await index.nearest(Math.min(neighbors, index.size - 1), searching, seed);
    const network = await networkOf(lists, call);
    const random = createRandom(seed);
    const labels = await (k
      ? mergeDown(
          network,
          index.space,
          await finerThan(network, k, random, grouping),
          k,
          BY_MODULARITY,
          grouping,
        )
      : communitiesOf(network, resolution, random, grouping));
    return {
      ...origin,
      ...numberByFirstRow(pick(labels, places)),
      modularity: modularityOf(network, labels, resolution),
    };
  });
}
