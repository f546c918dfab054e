import { meanLength } from './objective.ts';
import type { Skeleton } from './skeleton.ts';

/** Cutting above `node` lowers F by `gain`. */
export interface Split {
  node: number;
  gain: number;
}

export const NO_SPLIT: Split = { node: 0, gain: -Infinity };

/** Computes the gain of every possible further cut of one group, in time linear in that group's size. */
export class Scanner {
  /** Which nodes have the edge to their parent removed. The owner keeps this up to date. */
  readonly isCut: Uint8Array;
  /** The last group's nodes in preorder, its head first: `count` of them. */
  readonly members: Int32Array;
  count = 0;
  /** The cut nodes whose parents are in that group. */
  border: number[] = [];
  /** That group's mean edge length. */
  mean = 0;
  /** For each member, the fall in F if it is cut off; -Infinity where that breaks the floor. */
  readonly gain: Float64Array;
  /** Nodes visited by all scans. */
  work = 0;

  private readonly skeleton: Skeleton;
  // Sums over the part of the group at and below each member.
  private readonly massBelow: Float64Array;
  private readonly edgesBelow: Int32Array;
  private readonly lengthBelow: Float64Array;

  constructor(skeleton: Skeleton) {
    this.skeleton = skeleton;
    this.isCut = new Uint8Array(skeleton.size);
    this.members = new Int32Array(skeleton.size);
    this.gain = new Float64Array(skeleton.size);
    this.massBelow = new Float64Array(skeleton.size);
    this.edgesBelow = new Int32Array(skeleton.size);
    this.lengthBelow = new Float64Array(skeleton.size);
  }

  /** The topmost node of a node's group. */
  headOf(node: number): number {
    let at = node;
    while (at > 0 && !this.isCut[at]) at = this.skeleton.parent[at];
    return at;
  }

  /** Scans the group whose topmost node is `head`, and returns its best split. */
  scan(head: number): Split {
    this.border = [];
    this.count = this.collect(head);
    this.work += this.count + this.border.length;
    this.sumUpwards();
    this.mean = meanLength(this.lengthBelow[head], this.edgesBelow[head]);
    const node = this.priceCuts(head);
    return node > 0 ? { node, gain: this.gain[node] } : NO_SPLIT;
  }

  /** Fills `gain`, and returns the member with the most, or 0 if none may be cut off. */
  private priceCuts(head: number): number {
    const { members, count, mean, gain, massBelow, edgesBelow, lengthBelow } = this;
    const { floor, length } = this.skeleton;
    const mass = massBelow[head];
    const edges = edgesBelow[head];
    const total = lengthBelow[head];
    let best = 0;
    let bestGain = -Infinity;
    for (let i = 1; i < count; i++) {
      const node = members[i];
      if (massBelow[node] < floor || mass - massBelow[node] < floor) {
        gain[node] = -Infinity;
        continue;
      }
      const lower = meanLength(lengthBelow[node], edgesBelow[node]);
      const upper = meanLength(total - lengthBelow[node] - length[node], edges - edgesBelow[node] - 1);
      gain[node] = length[node] + mean - lower - upper;
      if (gain[node] > bestGain) {
        best = node;
        bestGain = gain[node];
      }
    }
    return best;
  }

  /** Fills `members` and `border`, starts the sums, and returns the number of members. */
  private collect(head: number): number {
    const { isCut, members, border, massBelow, edgesBelow, lengthBelow } = this;
    const { end, mass, innerEdges, innerLength } = this.skeleton;
    let count = 0;
    for (let node = head, stop = end[head]; node < stop; ) {
      if (isCut[node] && node !== head) {
        border.push(node);
        node = end[node];
        continue;
      }
      massBelow[node] = mass[node];
      edgesBelow[node] = innerEdges[node];
      lengthBelow[node] = innerLength[node];
      members[count++] = node++;
    }
    return count;
  }

  private sumUpwards(): void {
    const { members, massBelow, edgesBelow, lengthBelow } = this;
    const { parent, length } = this.skeleton;
    for (let i = this.count - 1; i > 0; i--) {
      const node = members[i];
      const above = parent[node];
      massBelow[above] += massBelow[node];
      edgesBelow[above] += edgesBelow[node] + 1;
      lengthBelow[above] += lengthBelow[node] + length[node];
    }
  }
}
