// HDBSCAN's last step: which clusters of the condensed tree to keep, and how firmly each row is in its cluster.

import type { CondensedTree } from './condense.ts';

export interface Selection {
  /** Each row's chosen cluster of the condensed tree, or -1. */
  groups: Int32Array;
  probabilities: Float64Array;
  /** The `reaches` of the result, indexed by cluster of the condensed tree. Only the chosen clusters have one. */
  reaches: Float64Array;
}

export const SELECTIONS = ['mass', 'leaf'] as const;

export interface Choice {
  selection: (typeof SELECTIONS)[number];
  /** Clusters that split from each other under this height are replaced by their parent. */
  mergeDistance: number;
  allowSingleCluster: boolean;
}

/**
 * Chooses the clusters: the tree's leaves, or by excess of mass the disjoint clusters of greatest total stability. On
 * a tie the parent wins.
 */
export function selectClusters(
  { parents, stabilities, ends, clusters, exits }: CondensedTree,
  { selection, mergeDistance, allowSingleCluster }: Choice,
): Selection {
  const below: number[][] = parents.map(() => []);
  const chosen = new Int32Array(parents.length).fill(-1);
  // A single group of duplicate rows causes no split, so the tree is only a root that ends at height 0. Leaf
  // selection still counts that group as a cluster.
  const loneDuplicates = selection === 'leaf' && parents.length === 1 && ends[0] === 0;
  for (
    let cluster = parents.length - 1;
    cluster >= (allowSingleCluster || loneDuplicates ? 0 : 1);
    cluster--
  ) {
    // Sorted, so that the sum's rounding does not depend on the order of the rows.
    const parts = below[cluster].sort((a, b) => a - b).reduce((sum, value) => sum + value, 0);
    const splitsTooLow = below[cluster].length > 0 && ends[cluster] < mergeDistance;
    const wins = selection === 'leaf' ? below[cluster].length === 0 : stabilities[cluster] >= parts;
    if (wins || splitsTooLow) chosen[cluster] = cluster;
    below[parents[cluster]]?.push(Math.max(stabilities[cluster], parts));
  }
  for (let cluster = 1; cluster < parents.length; cluster++) {
    if (chosen[parents[cluster]] >= 0) chosen[cluster] = chosen[parents[cluster]];
  }

  // If the root is chosen, it keeps only the rows that stay until its end or down to the merge distance. Otherwise no
  // row could be noise.
  const isNoise = (row: number): boolean => chosen[0] === 0 && exits[row] > Math.max(mergeDistance, ends[0]);
  const groups = clusters.map((cluster, row) => (isNoise(row) ? -1 : chosen[cluster]));
  const probabilities = exits.map((exit, row) => {
    if (groups[row] < 0) return 0;
    return exit <= ends[groups[row]] ? 1 : ends[groups[row]] / exit;
  });
  const reaches = new Float64Array(parents.length);
  for (let row = 0; row < groups.length; row++) {
    const group = groups[row];
    if (group >= 0)
      reaches[group] = Math.max(
        reaches[group],
        Math.min(2 * Math.max(exits[row], ends[group]), ends[parents[group]] ?? Number.MAX_VALUE),
      );
  }
  return { groups, probabilities, reaches };
}

/** Campello's GLOSH: 1 - λ(x) / the greatest λ of any row in the last cluster that held x, or in its descendants. */
export function outlierScoresOf({ parents, ends, clusters, exits }: CondensedTree): Float64Array {
  const lowest = ends.slice();
  for (let cluster = parents.length - 1; cluster > 0; cluster--)
    lowest[parents[cluster]] = Math.min(lowest[parents[cluster]], lowest[cluster]);
  return exits.map((exit, row) => (exit <= lowest[clusters[row]] ? 0 : 1 - lowest[clusters[row]] / exit));
}
