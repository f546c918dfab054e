// HDBSCAN, by Campello, Moulavi and Sander, in three steps: a spanning tree under mutual reachability (reachability-
// tree.ts), its hierarchy of large enough clusters (condense.ts), and the choice of the most stable (excess-of-
// mass.ts).

import { type Call, type CallOptions, checkOptions, part, perform } from '../../backend/call.ts';
import { pick } from '../../base/arrays.ts';
import * as DEFAULTS from '../../base/defaults.ts';
import { groupsByFirstRow, numberByFirstRow } from '../../base/labels.ts';
import { wholeNumber } from '../../base/options.ts';
import { originOf } from '../../base/origin.ts';
import type { Clustering, Metric, Origin, Points } from '../../base/types.ts';
import { readSpace } from '../../space/space.ts';
import { condense } from './condense.ts';
import { densityCost } from './cost.ts';
import { excessOfMass, type Selection } from './excess-of-mass.ts';
import { reachabilityTree } from './reachability-tree.ts';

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
  const minClusterSize = wholeNumber('minClusterSize', options.minClusterSize ?? DEFAULTS.minClusterSize, 2);
  const minPoints = wholeNumber('minPoints', options.minPoints ?? minClusterSize, 1);
  const { size } = space;

  const select = async (call: Call): Promise<Selection> => {
    if (size < Math.max(minPoints, 2 * minClusterSize)) {
      return {
        groups: new Int32Array(size).fill(-1),
        probabilities: new Float64Array(size),
        reaches: new Float64Array(),
      };
    }
    const tree = await reachabilityTree(space, minPoints, part(call, 0, 0.95));
    return excessOfMass(await condense(tree, minClusterSize, call.progress));
  };
  return perform(options, densityCost(space, minPoints), async (call) => {
    const { groups, probabilities, reaches } = await select(call);
    return {
      ...origin,
      ...numberByFirstRow(groups),
      probabilities,
      reaches: pick(reaches, groupsByFirstRow(groups, reaches.length)),
    };
  });
}
