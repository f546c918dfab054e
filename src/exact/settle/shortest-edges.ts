// The bookkeeping of a round of Borůvka's method: each component's shortest outgoing edge so far, measured in
// float64.

import { identity } from '../../base/arrays.ts';
import type { EdgeList } from '../../base/edge-list.ts';
import { UnionFind } from '../../base/union-find.ts';
import type { Space } from '../../space/space.ts';
import type { Neighbors } from '../filter/neighbors.ts';

/**
 * The components of an index's positions, and the shortest edge out of each so far in this round, by (length,
 * lower row, higher row).
 *
 * With core distances a length is max(d(a, b), core(a), core(b)). Ties are then common, and any shortest edge is taken.
 * A round's edges can form a cycle, but only of equal lengths, so dropping the last still leaves a minimum tree.
 */
export class ShortestEdges {
  groups: Int32Array;
  count: number;
  /** The largest component, which skips its search: the other components' shortest edges connect it anyway. */
  resting = -1;
  /** By component: an upper bound on its shortest edge's chord. */
  readonly reach: Float64Array;
  readonly cores?: Float64Array;
  private readonly space: Space;
  private readonly index: Neighbors;
  private readonly sets: UnionFind;
  private readonly lengths: Float64Array;
  private readonly from: Int32Array;
  private readonly to: Int32Array;

  constructor(space: Space, index: Neighbors, cores?: Float64Array) {
    const size = index.rows.length;
    this.space = space;
    this.index = index;
    this.cores = cores;
    this.count = size;
    this.groups = identity(size);
    this.sets = new UnionFind(size);
    this.reach = new Float64Array(size).fill(Infinity);
    this.lengths = new Float64Array(size);
    this.from = new Int32Array(size).fill(-1);
    this.to = new Int32Array(size);
  }

  /** Whether a point's core distance proves that none of its edges is shorter than the component's best. */
  isOutdone(p: number, group = this.groups[p]): boolean {
    return this.cores !== undefined && this.from[group] >= 0 && this.cores[p] >= this.lengths[group];
  }

  /**
   * Whether the best edge of p's component ranks no later than every edge from p, of `length` or more, to `row` or a
   * higher row.
   */
  outdoes(p: number, length: number, row: number): boolean {
    const group = this.groups[p];
    if (this.from[group] < 0 || length < this.lengths[group]) return false;
    if (this.cores || length > this.lengths[group]) return true;
    const { rows } = this.index;
    const a = rows[this.from[group]];
    const b = rows[this.to[group]];
    return (Math.min(rows[p], row) - Math.min(a, b) || Math.max(rows[p], row) - Math.max(a, b)) >= 0;
  }

  /** Measures an edge in float64 and keeps it if it is the best of p's component. */
  offer(p: number, q: number): void {
    const { rows, quantizer } = this.index;
    const group = this.groups[p];
    if (this.isOutdone(p) || this.isOutdone(q, group)) return;
    const { cores } = this;
    const plain = this.space.length(rows[p], rows[q]);
    const length = cores ? Math.max(plain, cores[p], cores[q]) : plain;
    if (this.outdoes(p, length, rows[q])) return;
    this.from[group] = p;
    this.to[group] = q;
    this.lengths[group] = length;
    this.reach[group] = Math.min(this.reach[group], quantizer.toChord(length));
  }

  /** Ends a round: joins the components along their best edges, which go to `edges`. */
  take(edges: Pick<EdgeList, 'add'>): void {
    const { from, to, lengths, sets } = this;
    const { rows } = this.index;
    for (let group = 0; group < from.length; group++) {
      if (from[group] < 0 || !sets.union(from[group], to[group])) continue;
      edges.add(rows[from[group]], rows[to[group]], lengths[group]);
      this.count--;
    }
    from.fill(-1);
    this.reach.fill(Infinity);
    this.groups = sets.roots();
    this.resting = commonest(this.groups);
  }
}

function commonest(groups: Int32Array): number {
  const sizes = new Int32Array(groups.length);
  let largest = 0;
  for (let p = 0; p < groups.length; p++) if (++sizes[groups[p]] > sizes[largest]) largest = groups[p];
  return largest;
}
