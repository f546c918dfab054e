import { identity } from './arrays.ts';

/** Disjoint sets of 0..size-1. A set's root is its lowest member. */
export class UnionFind {
  private readonly parent: Int32Array;

  constructor(size: number) {
    this.parent = identity(size);
  }

  find(member: number): number {
    const { parent } = this;
    let at = member;
    while (parent[at] !== at) {
      parent[at] = parent[parent[at]];
      at = parent[at];
    }
    return at;
  }

  /** Joins the sets of two members. Returns false if they were already in the same set. */
  union(a: number, b: number): boolean {
    const rootA = this.find(a);
    const rootB = this.find(b);
    if (rootA === rootB) return false;
    this.parent[Math.max(rootA, rootB)] = Math.min(rootA, rootB);
    return true;
  }

  /** Each member's root. */
  roots(): Int32Array {
    const { parent } = this;
    // A parent's number is never greater than its child's, so one ascending pass flattens every path.
    for (let i = 0; i < parent.length; i++) parent[i] = parent[parent[i]];
    return parent.slice();
  }
}
