import { ABSENT, LANES, padded } from '../backend.ts';
import type { Pace } from '../call/pace.ts';
import { type BoxTree, buildBoxTree } from '../filter/box-tree.ts';
import type { Frame } from '../filter/frame.ts';
import type { Neighbors } from '../filter/neighbors.ts';
import { summarizeGroups } from '../filter/summaries.ts';
import type { Matrix } from '../space/points.ts';
import { pick } from '../structures/arrays.ts';

/** A float64 search on the host, for the queries whose neighbours float32 cannot tell apart. */
export class ExactSearch {
  private readonly frame: Frame;
  private readonly tree: BoxTree;
  private readonly query: Float64Array;
  private groups: Int32Array = new Int32Array();

  private constructor(frame: Frame, tree: BoxTree) {
    this.frame = frame;
    this.tree = tree;
    this.query = new Float64Array(frame.dimensions);
  }

  static async of({ frame, vectors, rows }: Neighbors, pace: Pace): Promise<ExactSearch> {
    return new ExactSearch(frame, await buildBoxTree(frame.placeAll(vectors, rows), pace));
  }

  /** Sets each position's group for the searches that follow. */
  regroup(groups: Int32Array): void {
    this.groups = summarizeGroups(pick(groups, this.tree.order), this.tree.leaves);
  }

  /**
   * Calls `visit` with every position outside `group` whose chord from the row may be within `reach`,
   * roughly nearest first. `visit` returns the reach from then on.
   */
  around(
    vectors: Matrix,
    row: number,
    group: number,
    reach: number,
    visit: (position: number) => number,
  ): void {
    const { frame, query, groups } = this;
    const { leaves, boxes, order, points } = this.tree;
    const { width, values } = points;
    const slack = frame.place(vectors, row, query) * frame.fine + frame.floor;
    const limitOf = (chord: number): number => (chord < 0 ? -1 : (chord * (1 + frame.fine) + slack) ** 2);
    const nodes = padded(points.size);
    const stride = 2 * width + 1;
    let limit = limitOf(reach);
    const stack = [1];
    for (let node = stack.pop(); node !== undefined; node = stack.pop()) {
      if (groups[nodes + node] === group || groups[nodes + node] === ABSENT) continue;
      let squares = 0;
      for (let c = 0, at = node * stride; c < width; c++) {
        squares += Math.max(0, boxes[at + c] - query[c], query[c] - boxes[at + width + c]) ** 2;
      }
      if (squares > limit) continue;
      if (node < leaves) {
        const axis = boxes[node * stride + 2 * width];
        const near = 2 * node + Number(query[axis] >= boxes[(2 * node + 1) * stride + axis]);
        stack.push(near ^ 1, near);
        continue;
      }
      for (let p = (node - leaves) * LANES, end = p + LANES; p < end; p++) {
        if (groups[p] === group || groups[p] === ABSENT) continue;
        squares = 0;
        for (let c = 0; c < width; c++) squares += (values[p * width + c] - query[c]) ** 2;
        if (squares <= limit) limit = limitOf(visit(order[p]));
      }
    }
  }
}
