// The greedy cut: remove the best edge, k - 1 times.

import type { Progress } from '../../base/progress.ts';
import { Packing } from './packing.ts';
import { NO_SPLIT, Scanner, type Split } from './scanner.ts';
import type { Skeleton } from './skeleton.ts';

export interface Goal {
  k: number;
  /** How many more groups than k the tree could give under the floor. */
  slack: number;
}

interface Group {
  head: number;
  best: Split;
  /**
   * The best of the splits that do not lower the group's *capacity*, the most groups of at least the floor that it
   * can be cut into.
   */
  harmless: Split;
}

/**
 * Makes the best cut k-1 times: by its fall in F, or by `rank` if that is given. A cut lowers the
 * capacity by at most one, so once the slack is spent only harmless cuts are taken, and k groups are
 * always reached. Stops short, with fewer cuts, after visiting `maxWork` nodes.
 */
export async function greedyCuts(
  skeleton: Skeleton,
  goal: Goal,
  { rank, maxWork = Infinity }: { rank?: Int32Array; maxWork?: number },
  progress: Progress,
): Promise<number[]> {
  const scanner = new Scanner(skeleton);
  const packing = goal.slack < goal.k ? new Packing(skeleton) : undefined;

  function survey(head: number): Group {
    const split = scanner.scan(head);
    if (!packing && !rank) return { head, best: split, harmless: split };
    const members = scanner.members.subarray(0, scanner.count);
    packing?.check(members);
    let best = NO_SPLIT;
    let harmless = NO_SPLIT;
    for (let i = 1; i < members.length; i++) {
      const node = members[i];
      if (scanner.gain[node] === -Infinity) continue;
      const gain = rank ? rank[node] : scanner.gain[node];
      if (gain > best.gain) best = { node, gain };
      if (gain > harmless.gain && (!packing || packing.harmless[node])) harmless = { node, gain };
    }
    return { head, best, harmless };
  }

  const groups = [survey(0)];
  const cuts: number[] = [];
  let { slack } = goal;
  while (groups.length < goal.k && scanner.work < maxWork) {
    const kind = slack > 0 ? 'best' : 'harmless';
    let chosen = 0;
    for (let g = 1; g < groups.length; g++) if (groups[g][kind].gain > groups[chosen][kind].gain) chosen = g;
    scanner.work += groups.length;

    const { node } = groups[chosen][kind];
    if (packing && !packing.harmless[node]) slack--;
    cuts.push(node);
    scanner.isCut[node] = 1;
    groups[chosen] = survey(groups[chosen].head);
    groups.push(survey(node));
    if (progress.due) await progress.step(groups.length / goal.k);
  }
  return cuts;
}
