// Extends the points' groups and modifiers to the nodes of a k-d tree, so that a search can skip whole nodes. Each
// array has one value per point, padded to whole stripes, then one per node.

import { LANES, MIXED, padded } from '../../backend/contract.ts';
import { ABSENT } from '../../base/kernel-constants.ts';

function commonGroup(a: number, b: number): number {
  if (a === b || b === ABSENT) return a;
  return a === ABSENT ? b : MIXED;
}

/** A node's group is the one shared by all its points that are not `ABSENT`, or else `MIXED`. */
export function summarizeGroups(groups: Int32Array, leaves: number): Int32Array {
  const nodes = padded(groups.length);
  const all = new Int32Array(nodes + 2 * leaves);
  all.fill(ABSENT, groups.length).set(groups);
  for (let start = 0; leaves > 0 && start < nodes; start += LANES) {
    let common = ABSENT;
    for (let p = start; p < start + LANES && common !== MIXED; p++) common = commonGroup(common, all[p]);
    all[nodes + leaves + start / LANES] = common;
  }
  for (let node = leaves - 1; node >= 1; node--)
    all[nodes + node] = commonGroup(all[nodes + 2 * node], all[nodes + 2 * node + 1]);
  return all;
}

/** A node's modifier is the one that gives the least key: its points' greatest under `ward`, else their least. */
export function summarizeModifiers(modifiers: Float32Array, leaves: number, ward: boolean): Float32Array {
  const nodes = padded(modifiers.length);
  const all = new Float32Array(nodes + 2 * leaves);
  all.fill(modifiers[modifiers.length - 1], modifiers.length).set(modifiers);
  for (let start = 0; leaves > 0 && start < nodes; start += LANES) {
    let best = all[start];
    for (let p = start + 1; p < start + LANES; p++) if (all[p] > best === ward) best = all[p];
    all[nodes + leaves + start / LANES] = best;
  }
  for (let node = leaves - 1; node >= 1; node--)
    all[nodes + node] = (ward ? Math.max : Math.min)(all[nodes + 2 * node], all[nodes + 2 * node + 1]);
  return all;
}
