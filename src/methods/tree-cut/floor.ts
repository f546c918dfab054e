// The *floor*, which is the least mass of a cluster, and how many clusters of that mass a tree can be cut into.

import { invalid } from '../../base/errors.ts';
import type { Progress } from '../../base/progress.ts';
import type { RootedTree } from './rooted.ts';

export interface Masses {
  /** Each vertex's mass. Every sum of these is exact, so all stages agree on what meets the floor. */
  each: Float64Array;
  total: number;
}

/** Masses rounded up to 51 bits of their total. Whole numbers are left as they are. */
export function exactMasses(size: number, masses?: Float64Array): Masses {
  if (!masses) return { each: new Float64Array(size).fill(1), total: size };
  const total = (values: Float64Array): number => values.reduce((sum, mass) => sum + mass, 0);
  const grain = 2 ** Math.max(-1022, Math.ceil(Math.log2(total(masses))) - 51);
  const each = masses.map((mass) => Math.ceil(mass / grain) * grain);
  if (!Number.isFinite(total(each))) throw invalid('the sum of the weights overflows; scale them down');
  return { each, total: total(each) };
}

/**
 * The most groups of at least `floor` that the tree splits into. Going up from the leaves and closing a
 * group as soon as it is heavy enough is optimal. Any smaller number is possible too.
 */
function capacity({ upward, parent }: RootedTree, masses: Masses, floor: number): number {
  const open = masses.each.slice();
  let closed = 0;
  for (let i = 0; i < upward.length; i++) {
    const vertex = upward[i];
    if (open[vertex] >= floor) closed++;
    else open[parent[vertex]] += open[vertex];
  }
  return closed;
}

/**
 * Returns the floor, and its `slack`: how many more groups than k it allows. The floor is `asked`, or by default
 * max(1, floor(n/(5k))), lowered if need be to the greatest that the tree can meet.
 */
export async function chooseFloor(
  tree: RootedTree,
  masses: Masses,
  k: number,
  asked: number | undefined,
  progress: Progress,
): Promise<{ floor: number; slack: number }> {
  const wanted = asked ?? Math.max(1, Math.floor(masses.total / (5 * k)));
  const slack = capacity(tree, masses, wanted) - k;
  if (slack >= 0) return { floor: wanted, slack };

  let met = 0;
  let unmet = Math.min(wanted, Math.floor(masses.total) + 1);
  for (;;) {
    const middle = Math.floor(met + (unmet - met) / 2);
    if (middle <= met || middle >= unmet) break;
    if (capacity(tree, masses, middle) >= k) met = middle;
    else unmet = middle;
    if (progress.due) await progress.step();
  }
  if (asked === undefined) return { floor: met, slack: capacity(tree, masses, met) - k };
  throw invalid(
    `minClusterSize ${asked} is too large to cut this tree into ${k} clusters; the greatest possible is ${met}`,
  );
}
