// A k-d tree search in float64 on the host: the last resort when float32 cannot rank a query's neighbours.

import { LANES, padded } from '../../backend/contract.ts';
import { pick } from '../../base/arrays.ts';
import { ABSENT } from '../../base/kernel-constants.ts';
import type { Progress } from '../../base/progress.ts';
import { distance } from '../../space/euclidean.ts';
import type { Matrix } from '../../space/points.ts';
import { type BoxTree, buildBoxTree } from '../filter/box-tree.ts';
import type { Neighbors } from '../filter/neighbors.ts';
import type { Quantizer } from '../filter/quantizer.ts';
import { summarizeGroups } from '../filter/summaries.ts';

export interface Visitor {
  /** Visits a target, and returns the new reach: the chord within which a target may still matter. */
  visit(position: number): number;
  /** Whether all rows from `row` on, at this length or more, can be skipped. This prunes large sets of ties. */
  outdoes?(length: number, row: number): boolean;
}

/** The lowest row under each node. */
function lowestRows({ leaves, order }: BoxTree, rows: Int32Array): Int32Array {
  const lowest = new Int32Array(2 * leaves).fill(2 ** 31 - 1);
  for (let p = 0; p < order.length; p++) {
    const leaf = leaves + Math.floor(p / LANES);
    lowest[leaf] = Math.min(lowest[leaf], rows[order[p]]);
  }
  for (let node = leaves - 1; node >= 1; node--)
    lowest[node] = Math.min(lowest[2 * node], lowest[2 * node + 1]);
  return lowest;
}

/** A float64 search on the host, for the queries whose neighbours float32 cannot tell apart. */
export class HostSearch {
  private readonly quantizer: Quantizer;
  private readonly tree: BoxTree;
  private readonly rows: Int32Array;
  private readonly lowest: Int32Array;
  /** Two points: the query, and the point of the current box that is nearest to it. */
  private readonly ends: Matrix<Float64Array>;
  private groups: Int32Array = new Int32Array();

  private constructor(quantizer: Quantizer, tree: BoxTree, rows: Int32Array) {
    const width = quantizer.dimensions;
    this.quantizer = quantizer;
    this.tree = tree;
    this.rows = rows;
    this.lowest = lowestRows(tree, rows);
    this.ends = { size: 2, width, values: new Float64Array(2 * width) };
  }

  /** Uses the original vectors, to avoid rounding, unless the metric needs them transformed first. */
  static async of({ quantizer, vectors, rows }: Neighbors, progress: Progress): Promise<HostSearch> {
    const points = quantizer.geometry.transform
      ? await quantizer.placeAll(vectors, rows, progress)
      : { ...vectors, size: rows.length, values: pick(vectors.values, rows, vectors.width) };
    return new HostSearch(quantizer, await buildBoxTree(points, progress), rows);
  }

  /** Sets each position's group for the searches that follow. */
  regroup(groups: Int32Array): void {
    this.groups = summarizeGroups(pick(groups, this.tree.order), this.tree.leaves);
  }

  /** Visits every position outside `group` whose chord from the row may be within `reach`, roughly nearest first. */
  around(vectors: Matrix, row: number, group: number, reach: number, visitor: Visitor): void {
    const { quantizer, ends, groups, rows, lowest } = this;
    const { leaves, boxes, order, points } = this.tree;
    const { width, placed } = points;
    const { values: query } = ends;
    let slack = quantizer.exactFloor;
    if (placed) slack += quantizer.place(vectors, row, query) * quantizer.fine;
    else for (let c = 0; c < width; c++) query[c] = vectors.values[row * width + c];
    const limitOf = (chord: number): number => {
      const limit = chord < 0 ? -1 : chord * (1 + quantizer.fine) + slack;
      return placed ? limit : quantizer.unscale(limit);
    };
    // Rounding is monotonic, so the computed length to a box never exceeds that to a row inside it.
    const outdoes = !placed && quantizer.geometry.curve === 'line' ? visitor.outdoes : undefined;
    const { fold, gain, length } = quantizer.geometry;
    const measure = fold ? length : distance;
    const nodes = padded(points.size);
    const stride = 2 * width + 1;
    let limit = limitOf(reach);
    const stack = [1];
    for (let node = stack.pop(); node !== undefined; node = stack.pop()) {
      if (groups[nodes + node] === group || groups[nodes + node] === ABSENT) continue;
      let outside = false;
      // With `gain`, values are codes and not coordinates, so boxes give no bound on lengths.
      for (let c = 0, at = node * stride; c < width && !gain; c++) {
        query[width + c] = Math.min(Math.max(query[c], boxes[at + c]), boxes[at + width + c]);
        outside ||= query[width + c] !== query[c];
      }
      const toBox = outside ? measure(ends, 0, ends, 1) : 0;
      if (toBox > limit || outdoes?.(toBox, lowest[node])) continue;
      if (node < leaves) {
        const axis = boxes[node * stride + 2 * width];
        const near = 2 * node + Number(query[axis] >= boxes[(2 * node + 1) * stride + axis]);
        stack.push(near ^ 1, near);
        continue;
      }
      for (let p = (node - leaves) * LANES, end = p + LANES; p < end; p++) {
        if (groups[p] === group || groups[p] === ABSENT) continue;
        const chord = measure(ends, 0, points, p);
        if (chord <= limit && !outdoes?.(chord, rows[order[p]])) limit = limitOf(visitor.visit(order[p]));
      }
    }
  }
}
