// Zahn's rule of cutting a spanning tree's longest edges, here with a least size for each cluster.

import type { Progress } from '../../base/progress.ts';
import { type Goal, greedyCuts } from './greedy.ts';
import type { Skeleton } from './skeleton.ts';

/**
 * Goes through the edges, longest first, and removes each one after which k groups can still meet the
 * floor. A first try looks only at the edge's two sides, in O(n log n) for any k. If that reaches k groups,
 * none of its cuts was a dead end and it is the answer.
 */
export async function longestCuts(skeleton: Skeleton, goal: Goal, progress: Progress): Promise<number[]> {
  const { longestFirst, floor } = skeleton;
  const forest = new Forest(skeleton);
  const cuts: number[] = [];
  for (let i = 0; i < longestFirst.length && cuts.length < goal.k - 1; i++) {
    if (forest.cutIfBothSidesHold(longestFirst[i], floor)) cuts.push(longestFirst[i]);
    if (i % 1024 === 0 && progress.due) await progress.step();
  }
  return cuts.length === goal.k - 1 ? cuts : greedyCuts(skeleton, goal, { rank: skeleton.edge }, progress);
}

/**
 * Gives the mass on each side of any edge in O(log n), as cuts are made. Its two index trees are over the nodes in
 * preorder.
 */
class Forest {
  private readonly skeleton: Skeleton;
  /** A Fenwick tree. The sum over a subtree is its mass, less what has been cut from it. */
  private readonly sums: Float64Array;
  /** A segment tree. The greatest entry above a node is the head of its group. */
  private readonly heads: Int32Array;

  constructor(skeleton: Skeleton) {
    this.skeleton = skeleton;
    this.sums = new Float64Array(skeleton.size + 1);
    this.heads = new Int32Array(2 * skeleton.size);
    for (let node = 0; node < skeleton.size; node++) this.addMass(node, skeleton.mass[node]);
  }

  cutIfBothSidesHold(node: number, floor: number): boolean {
    const head = this.headOf(node);
    const below = this.massFrom(node);
    if (below < floor || this.massFrom(head) - below < floor) return false;
    // Only the subtrees from the parent up to the head lose this mass: higher ones lost it before.
    this.addMass(this.skeleton.parent[node], -below);
    if (head > 0) this.addMass(this.skeleton.parent[head], below);
    this.makeHead(node);
    return true;
  }

  private addMass(node: number, mass: number): void {
    for (let i = node + 1; i < this.sums.length; i += i & -i) this.sums[i] += mass;
  }

  private massFrom(node: number): number {
    let mass = 0;
    for (let i = this.skeleton.end[node]; i > 0; i -= i & -i) mass += this.sums[i];
    for (let i = node; i > 0; i -= i & -i) mass -= this.sums[i];
    return mass;
  }

  private headOf(node: number): number {
    let head = 0;
    for (let i = node + this.skeleton.size; i > 0; i >>= 1) head = Math.max(head, this.heads[i]);
    return head;
  }

  private makeHead(node: number): void {
    const { heads } = this;
    const { size, end } = this.skeleton;
    for (let low = node + size, high = end[node] + size; low < high; low = (low + 1) >> 1, high >>= 1) {
      if (low & 1) heads[low] = Math.max(heads[low], node);
      if (high & 1) heads[high - 1] = Math.max(heads[high - 1], node);
    }
  }
}
