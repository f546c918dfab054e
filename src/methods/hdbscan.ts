import { wholeNumber } from '../call/options.ts';
import { originOf } from '../call/origin.ts';
import { type CallOptions, checkOptions, part, perform, type Run } from '../run.ts';
import { boruvka } from '../settle/boruvka.ts';
import { condense } from '../solvers/density/condense.ts';
import { coreDistances } from '../solvers/density/core-distances.ts';
import { excessOfMass, type Selection } from '../solvers/density/excess-of-mass.ts';
import { densityCost } from '../solvers/density/lists.ts';
import { gatherSites } from '../solvers/density/sites.ts';
import { readSpace, type Space } from '../space/space.ts';
import { EdgeList } from '../structures/edge-list.ts';
import { numberByFirstRow } from '../structures/labels.ts';
import type { Clustering, Edges, Metric, Origin, Points } from '../types.ts';

export interface HdbscanOptions extends CallOptions {
  /** The fewest rows in a cluster: at least 2, and 5 by default. */
  minClusterSize?: number;
  /** The rows within a core distance, the row itself included. By default `minClusterSize`. */
  minPoints?: number;
  metric?: Metric;
}

export interface Hdbscan extends Clustering, Origin {
  /** How firmly each row is in its cluster, from 0 to 1. Noise has 0. */
  probabilities: Float64Array;
}

/** A least spanning tree under mutual reachability. There must be `minPoints` rows. */
export async function reachabilityTree(space: Space, minPoints: number, run: Run): Promise<Edges> {
  const sites = await gatherSites(space, run);
  const { index, positions } = sites;
  const reachability = await coreDistances(sites, minPoints, part(run, 0, 0.5));
  const edges = new EdgeList(space.size - 1);
  for (let row = 0; row < space.size; row++) {
    const p = positions[row];
    if (index.rows[p] !== row) edges.add(index.rows[p], row, reachability.cores[p]);
  }
  await boruvka(space, index, part(run, 0.5, 1), edges, reachability);
  index.release();
  return edges.sorted();
}

/**
 * HDBSCAN. With c(x) the distance from x to its `minPoints`-th nearest row, x included, take single linkage
 * under max(c(x), c(y), d(x, y)), merges of equal height being one event. Of its clusters of `minClusterSize`
 * rows, the whole set aside, keep the disjoint ones of greatest total stability Σ (λ(x) - λ at birth), where
 * λ = 1 / height and λ(x) is where x leaves. A probability is min(1, λ(x) / λ at the cluster's end).
 */
export async function hdbscan(points: Points, options: HdbscanOptions = {}): Promise<Hdbscan> {
  checkOptions('hdbscan', options, ['minClusterSize', 'minPoints', 'metric']);
  const space = readSpace(points, options.metric);
  const origin = originOf('hdbscan', options.metric);
  const minClusterSize = wholeNumber('minClusterSize', options.minClusterSize ?? 5, 2);
  const minPoints = wholeNumber('minPoints', options.minPoints ?? minClusterSize, 1);
  const { size } = space;

  const select = async (run: Run): Promise<Selection> => {
    if (size < Math.max(minPoints, 2 * minClusterSize)) {
      return { groups: new Int32Array(size).fill(-1), probabilities: new Float64Array(size) };
    }
    const tree = await reachabilityTree(space, minPoints, part(run, 0, 0.95));
    return excessOfMass(await condense(tree, minClusterSize, run.pace));
  };
  return perform(options, densityCost(space, minPoints), async (run) => {
    const { groups, probabilities } = await select(run);
    return { ...origin, ...numberByFirstRow(groups), probabilities };
  });
}
