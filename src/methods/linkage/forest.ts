import { identity, where } from '../../base/arrays.ts';
import { UnionFind } from '../../base/union-find.ts';

/** A snapshot of a cluster: its lowest leaf, and the number of leaves that `Forest.next` lists from there. */
export interface Branch {
  root: number;
  count: number;
  /** Its node in the dendrogram: a leaf's index, or the number of leaves plus a merge's index. */
  node: number;
}

export interface Merge {
  /** `a` has the lower root. */
  a: Branch;
  b: Branch;
  height: number;
  /** False while the height is only a kernel's float32 estimate. */
  exact: boolean;
}

/** The clusters during agglomeration, over weighted leaves. A cluster is identified by its lowest leaf, its *root*. */
export class Forest {
  readonly size: number;
  readonly leafWeights: Float64Array;
  /**
   * Each root's total weight, number of leaves and dendrogram node. `nodes` is -1 for a leaf that is no longer a
   * root.
   */
  readonly weights: Float64Array;
  readonly counts: Int32Array;
  readonly nodes: Int32Array;
  /**
   * The next leaf in each cluster's linked list. A merge appends one list to the other, so every earlier branch stays
   * contiguous.
   */
  readonly next: Int32Array;
  /** The merges so far. Children come before parents, but the list is not sorted by height. */
  readonly merges: Merge[] = [];
  private readonly last: Int32Array;
  private readonly sets: UnionFind;

  constructor(leafWeights: Float64Array) {
    this.size = leafWeights.length;
    this.leafWeights = leafWeights;
    this.weights = leafWeights.slice();
    this.counts = new Int32Array(this.size).fill(1);
    this.nodes = identity(this.size);
    this.next = new Int32Array(this.size);
    this.last = identity(this.size);
    this.sets = new UnionFind(this.size);
  }

  get live(): number {
    return this.size - this.merges.length;
  }

  roots(): Int32Array {
    return where(this.size, (leaf) => this.nodes[leaf] >= 0);
  }

  rootOf(leaf: number): number {
    return this.sets.find(leaf);
  }

  branch(root: number): Branch {
    return { root, count: this.counts[root], node: this.nodes[root] };
  }

  members({ root, count }: Branch): Int32Array {
    const leaves = new Int32Array(count);
    for (let i = 0, leaf = root; i < count; i++, leaf = this.next[leaf]) leaves[i] = leaf;
    return leaves;
  }

  /** Merges root `b` into the lower root `a`. */
  merge(a: number, b: number, height: number, exact: boolean): void {
    const node = this.size + this.merges.length;
    this.merges.push({ a: this.branch(a), b: this.branch(b), height, exact });
    this.sets.union(a, b);
    this.weights[a] += this.weights[b];
    this.counts[a] += this.counts[b];
    this.next[this.last[a]] = b;
    this.last[a] = this.last[b];
    this.nodes[a] = node;
    this.nodes[b] = -1;
  }
}
