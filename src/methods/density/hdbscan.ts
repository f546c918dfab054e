// HDBSCAN, by Campello, Moulavi and Sander, in three steps: a spanning tree under mutual reachability
// (reachability-tree.ts), its hierarchy of large enough clusters (condense.ts), and the choice among them
// (selection.ts).

import { type Call, type CallOptions, checkOptions, perform } from '../../backend/call.ts';
import { costOf, TREE } from '../../backend/costs.ts';
import { identity, pick, where } from '../../base/arrays.ts';
import * as DEFAULTS from '../../base/defaults.ts';
import { groupsByFirstRow, numberByFirstRow } from '../../base/labels.ts';
import { nonNegative, oneOf, wholeNumber } from '../../base/options.ts';
import { originOf } from '../../base/origin.ts';
import type { Clustering, Condensed, Metric, Origin, Points } from '../../base/types.ts';
import type { Distinct } from '../../exact/row-index.ts';
import { RowIndex } from '../../exact/row-index.ts';
import { nearestRows } from '../../exact/settle/nearest-rows.ts';
import { GIVEN } from '../../space/any-space.ts';
import { metricOf } from '../../space/points.ts';
import type { Space } from '../../space/space.ts';
import { condense } from './condense.ts';
import { reachabilityTree } from './reachability-tree.ts';
import { type Choice, outlierScoresOf, SELECTIONS, type Selection, selectClusters } from './selection.ts';

export interface HdbscanOptions extends CallOptions {
  /** The fewest rows in a cluster: at least 2, and 5 by default. */
  minClusterSize?: number;
  /** A row's core distance is the radius that holds this many rows, itself included. By default `minClusterSize`. */
  minPoints?: number;
  /** `'mass'`, the default, keeps the most stable clusters. `'leaf'` keeps the smallest, such as hot spots. */
  selection?: Choice['selection'];
  /** Clusters that part at less than this length stay together. */
  mergeDistance?: number;
  /** Whether the whole set may be the one cluster. */
  allowSingleCluster?: boolean;
  /** Gives each row of noise the label of the nearest row that has one. */
  assignNoise?: boolean;
  /** Counts equal rows once, so that repeats make no cluster of their own. */
  distinct?: boolean;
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
  /**
   * Each row's GLOSH score: 0 for the densest rows of a cluster, and near 1 for rows far sparser than the cluster
   * nearby.
   */
  outlierScores: Float64Array;
}

const FLAGS = ['allowSingleCluster', 'assignNoise', 'distinct'] as const;

interface Settings extends Choice {
  minClusterSize: number;
  minPoints: number;
  assignNoise: boolean;
}

async function assignToNearest(source: Space, groups: Int32Array, call: Call): Promise<void> {
  const held = where(source.size, (row) => groups[row] >= 0);
  const noise = where(source.size, (row) => groups[row] < 0);
  const nearest = await nearestRows(await source.gather(held, call), await source.gather(noise, call), call);
  for (const [at, row] of noise.entries()) groups[row] = groups[held[nearest[at]]];
}

/** The distinct rows. In a matrix, a row at length 0 from an earlier one is a copy of that. */
async function distinctRows(index: RowIndex, call: Call): Promise<Pick<Distinct, 'index' | 'places'>> {
  if (index.space.geometry.fold !== GIVEN || index.size === 1) return index.distinct(call);
  const { indices, lengths } = await index.nearest(1, call);
  const first = identity(index.size);
  for (const row of first) if (lengths[row] === 0 && indices[row] < row) first[row] = first[indices[row]];
  const rows = where(index.size, (row) => first[row] === row);
  return { index: new RowIndex(index.space.pick(rows)), places: numberByFirstRow(first).labels };
}

async function select(
  index: RowIndex,
  settings: Settings,
  call: Call,
): Promise<Selection & { outlierScores: Float64Array }> {
  const { minClusterSize, minPoints, assignNoise } = settings;
  const { size } = index;
  if (size < Math.max(minPoints, minClusterSize)) {
    const [probabilities, outlierScores, reaches] = [size, size, 0].map((length) => new Float64Array(length));
    return { groups: new Int32Array(size).fill(-1), probabilities, outlierScores, reaches };
  }
  const { spanning, assigning } = call.stages({ spanning: 9, assigning: 1 });
  const edges = await reachabilityTree(index, minPoints, spanning);
  const tree = await condense(edges, minClusterSize, call);
  const selection = selectClusters(tree, settings);
  const { groups, reaches } = selection;
  if (assignNoise && groups.some((group) => group >= 0)) {
    await assignToNearest(index.space, groups, assigning);
    reaches.fill(Number.MAX_VALUE);
  }
  return { ...selection, outlierScores: outlierScoresOf(tree) };
}

/**
 * HDBSCAN. With c(x) the distance from x to its `minPoints`-th nearest row, x included, take single linkage
 * under max(c(x), c(y), d(x, y)), merges of equal height being one event. Of its clusters of `minClusterSize`
 * rows, the whole set aside, keep the disjoint ones of greatest total stability Σ (λ(x) - λ at birth), where
 * λ = 1 / height and λ(x) is where x leaves; or keep those that do not split.
 * A probability is min(1, λ(x) / λ at the cluster's end).
 */
export async function hdbscan(points: Points | Condensed, options: HdbscanOptions = {}): Promise<Hdbscan> {
  checkOptions('hdbscan', options, [
    'minClusterSize',
    'minPoints',
    'selection',
    'mergeDistance',
    ...FLAGS,
    'metric',
  ]);
  const metric = metricOf(points, options);
  const index = RowIndex.of(points, metric);
  const origin = originOf('hdbscan', metric);
  const minClusterSize = wholeNumber('minClusterSize', options.minClusterSize ?? DEFAULTS.minClusterSize, 2);
  const minPoints = wholeNumber('minPoints', options.minPoints ?? minClusterSize, 1);
  const mergeDistance = nonNegative('mergeDistance', options.mergeDistance ?? 0);
  const [allowSingleCluster, assignNoise, distinct] = FLAGS.map((name) =>
    oneOf(name, options[name], [false, true]),
  );
  const selection = oneOf('selection', options.selection, SELECTIONS);
  const settings = { minClusterSize, minPoints, selection, mergeDistance, allowSingleCluster, assignNoise };

  return perform(options, costOf(TREE, index.cost(minPoints)), async (call) => {
    const { index: rows, places } = distinct ? await distinctRows(index, call.at(0)) : { index };
    const found = await select(rows, settings, call);
    const byRow = <T extends Int32Array | Float64Array>(values: T): T =>
      places ? pick(values, places) : values;
    return {
      ...origin,
      ...numberByFirstRow(byRow(found.groups)),
      probabilities: byRow(found.probabilities),
      outlierScores: byRow(found.outlierScores),
      reaches: pick(found.reaches, groupsByFirstRow(found.groups, found.reaches.length)),
    };
  });
}
