// HDBSCAN's last step: keep a cluster if it lasts longer, summed over its rows, than the best of its descendants
// together.

import type { CondensedTree } from './condense.ts';

export interface Selection {
  /** Each row's chosen cluster of the condensed tree, or -1. */
  groups: Int32Array;
  probabilities: Float64Array;
  /** By cluster of the condensed tree, for the chosen ones. */
  reaches: Float64Array;
}

/** Chooses the disjoint clusters of greatest total stability: never the root, and the parent on a tie. */
export function excessOfMass({ parents, stabilities, ends, clusters, exits }: CondensedTree): Selection {
  const below: number[][] = parents.map(() => []);
  const chosen = new Int32Array(parents.length).fill(-1);
  for (let cluster = parents.length - 1; cluster > 0; cluster--) {
    // Sorted, so that the sum's rounding does not depend on the order of the rows.
    const parts = below[cluster].sort((a, b) => a - b).reduce((sum, value) => sum + value, 0);
    if (stabilities[cluster] >= parts) chosen[cluster] = cluster;
    below[parents[cluster]].push(Math.max(stabilities[cluster], parts));
  }
  for (let cluster = 1; cluster < parents.length; cluster++) {
    if (chosen[parents[cluster]] >= 0) chosen[cluster] = chosen[parents[cluster]];
  }

  const groups = clusters.map((cluster) => chosen[cluster]);
  const probabilities = exits.map((exit, row) => {
    if (groups[row] < 0) return 0;
    return exit <= ends[groups[row]] ? 1 : ends[groups[row]] / exit;
  });
  const reaches = new Float64Array(parents.length);
  for (let row = 0; row < groups.length; row++) {
    const group = groups[row];
    if (group >= 0) reaches[group] = Math.max(reaches[group], Math.min(2 * exits[row], ends[parents[group]]));
  }
  return { groups, probabilities, reaches };
}
