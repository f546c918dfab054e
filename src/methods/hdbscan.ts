import { wholeNumber } from '../call/options.ts';
import { originOf } from '../call/origin.ts';
import { type CallOptions, checkOptions, part, perform, type Run } from '../run.ts';
import { condense } from '../solvers/density/condense.ts';
import { densityCost } from '../solvers/density/cost.ts';
import { excessOfMass, type Selection } from '../solvers/density/excess-of-mass.ts';
import { reachabilityTree } from '../solvers/density/reachability-tree.ts';
import { readSpace } from '../space/space.ts';
import { pick } from '../structures/arrays.ts';
import { groupsByFirstRow, numberByFirstRow } from '../structures/labels.ts';
import type { Clustering, Metric, Origin, Points } from '../types.ts';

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
  /**
   * How far from each cluster's rows `predict` still gives its label: twice the height at which its loosest row
   * leaves it, and at most the height at which it parts from the others.
   */
  reaches: Float64Array;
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
      return {
        groups: new Int32Array(size).fill(-1),
        probabilities: new Float64Array(size),
        reaches: new Float64Array(),
      };
    }
    const tree = await reachabilityTree(space, minPoints, part(run, 0, 0.95));
    return excessOfMass(await condense(tree, minClusterSize, run.pace));
  };
  return perform(options, densityCost(space, minPoints), async (run) => {
    const { groups, probabilities, reaches } = await select(run);
    return {
      ...origin,
      ...numberByFirstRow(groups),
      probabilities,
      reaches: pick(reaches, groupsByFirstRow(groups, reaches.length)),
    };
  });
}
