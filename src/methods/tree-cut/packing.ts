import type { Skeleton } from './skeleton.ts';

/**
 * Finds which cuts of a group lower its *capacity*, the most groups of at least the floor that it can be cut into. It
 * runs the greedy pass of `capacity` in floor.ts towards both ends of every edge at once.
 */
export class Packing {
  private readonly skeleton: Skeleton;
  /** Mass not yet in a closed group, in the pass towards this node. */
  private readonly open: Float64Array;
  /** Whether cutting above each node keeps the capacity. Otherwise it falls by one. */
  readonly harmless: Uint8Array;

  constructor(skeleton: Skeleton) {
    this.skeleton = skeleton;
    this.open = new Float64Array(skeleton.size);
    this.harmless = new Uint8Array(skeleton.size);
  }

  /** Fills `harmless` for a group, given as its nodes in preorder. */
  check(members: Int32Array): void {
    const { open, harmless } = this;
    const { parent, mass, floor } = this.skeleton;
    for (let i = 0; i < members.length; i++) open[members[i]] = mass[members[i]];
    for (let i = members.length - 1; i > 0; i--) {
      const node = members[i];
      if (open[node] < floor) open[parent[node]] += open[node];
    }
    for (let i = 1; i < members.length; i++) {
      const node = members[i];
      const below = open[node];
      const above = open[parent[node]] - (below < floor ? below : 0);
      // A cut costs one possible cluster only if the spare mass of its two sides reaches the floor together, and
      // neither's does alone.
      harmless[node] = below < floor && above < floor && below + above >= floor ? 0 : 1;
      if (above < floor) open[node] += above;
    }
  }
}
