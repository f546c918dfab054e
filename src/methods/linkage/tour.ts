import { identity } from '../../base/arrays.ts';
import { UnionFind } from '../../base/union-find.ts';

/** The number of each leaf's nearest neighbours that `tour` uses. */
export const TOUR_NEIGHBORS = 4;

/**
 * An order of the leaves that keeps neighbours close: a walk around a tree of links to each leaf's `TOUR_NEIGHBORS`
 * nearest, the nearer first. Swapping the successors of a link's ends splices their two cycles into one.
 */
export function tour(nearest: Int32Array): Int32Array {
  const size = nearest.length / TOUR_NEIGHBORS;
  const next = identity(size);
  const sets = new UnionFind(size);
  for (let rank = 0; rank <= TOUR_NEIGHBORS; rank++) {
    for (let leaf = 0; leaf < size; leaf++) {
      const other = rank < TOUR_NEIGHBORS ? nearest[leaf * TOUR_NEIGHBORS + rank] : 0;
      if (sets.union(leaf, other)) [next[leaf], next[other]] = [next[other], next[leaf]];
    }
  }
  const order = new Int32Array(size);
  for (let i = 1; i < size; i++) order[i] = next[order[i - 1]];
  return order;
}
