// UMAP's fuzzy graph, whose edge weights are the probabilities that two rows are neighbours.

import { type LayoutPlan, MOST_EDGES } from '../../backend/contract.ts';
import type { Progress } from '../../base/progress.ts';
import type { NeighborLists } from '../../exact/settle/neighbor-lists.ts';
import { exp, log } from '../../space/logarithms.ts';

export type Graph = Pick<LayoutPlan, 'starts' | 'edges'>;

const NEWTON_STEPS = 12;

/** Writes exp(-(d - ρ)/σ) for one row's lengths. ρ is the least of them, and σ makes the sum log₂(count + 1). */
export function fitMemberships(lengths: Float64Array, out: Float64Array): void {
  const goal = log(lengths.length + 1) / Math.LN2;
  const nearest = lengths[0];
  const span = Math.min(Number.MAX_VALUE, lengths[lengths.length - 1]) - nearest;
  // The sum is convex in 1/σ, so Newton's steps from 0 never pass the goal.
  for (let step = 0, steepness = 0; step < NEWTON_STEPS; step++) {
    let sum = 0;
    let slope = 0;
    for (let slot = 0; slot < lengths.length; slot++) {
      const beyond = span > 0 ? Math.min(1, (lengths[slot] - nearest) / span) : 0;
      out[slot] = step === 0 ? 1 : exp(-Math.min(50, beyond * steepness));
      sum += out[slot];
      slope += out[slot] * beyond;
    }
    if (sum < 1.001 * goal || slope < 1e-9) return;
    steepness += (log(sum / goal) * sum) / slope;
  }
}

/**
 * Joins two rows with the weight a + b - ab, where a and b are their memberships in each other's lists. `order` gives
 * the row of each point of the graph. A point has edges to its own neighbours, then to points that list it, up to
 * `mostEdges`.
 */
export async function fuzzyGraph(
  { indices, lengths }: NeighborLists,
  order: Int32Array,
  progress: Progress,
  mostEdges = MOST_EDGES,
): Promise<Graph> {
  const size = order.length;
  const count = indices.length / size;
  const memberships = new Float64Array(indices.length);
  const pointOf = new Int32Array(size);
  /** Per slot: the slot in which that neighbour lists this row, or -1. */
  const mirrors = new Int32Array(indices.length);
  const starts = new Int32Array(size + 1).fill(count, 1);
  for (let point = 0; point < size; point++) pointOf[order[point]] = point;
  await progress.each(size, 64 * count, (first, end) => {
    for (let row = first; row < end; row++) {
      const [from, to] = [row * count, (row + 1) * count];
      fitMemberships(lengths.subarray(from, to), memberships.subarray(from, to));
      for (let at = from; at < to; at++) {
        let back = (indices[at] + 1) * count - 1;
        while (back >= indices[at] * count && indices[back] !== row) back--;
        mirrors[at] = back < indices[at] * count ? -1 : back;
        if (mirrors[at] < 0) starts[pointOf[indices[at]] + 1]++;
      }
    }
  });
  for (let point = 0; point < size; point++)
    starts[point + 1] = starts[point] + Math.min(mostEdges, starts[point + 1]);

  const edges = new Int32Array(2 * starts[size]);
  const free = starts.map((start) => start + count);
  await progress.each(size, 16 * count, (first, end) => {
    for (let point = first; point < end; point++) {
      for (let at = order[point] * count, edge = starts[point]; edge < starts[point] + count; at++, edge++) {
        const a = memberships[at];
        const b = mirrors[at] < 0 ? 0 : memberships[mirrors[at]];
        const other = pointOf[indices[at]];
        edges[2 * edge] = other;
        edges[2 * edge + 1] = Math.round((a + b - a * b) * 2 ** 16);
        if (mirrors[at] >= 0 || free[other] === starts[other + 1]) continue;
        edges[2 * free[other]] = point;
        edges[2 * free[other]++ + 1] = edges[2 * edge + 1];
      }
    }
  });
  return { starts, edges };
}
