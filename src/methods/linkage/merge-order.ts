// A chain finds merges out of order. This sorts them as the textbook algorithm would have made them.

import { Heap } from '../../base/heap.ts';
import type { Progress } from '../../base/progress.ts';
import type { Forest, Merge } from './forest.ts';

/** How far a height that is not `exact` may be off, and how to get the true one. */
interface Rough {
  error: number;
  settle(merge: Merge): number;
}

/**
 * A forest's merges in the order of making one at a time: of those whose parts exist, the first by
 * (height, lower root). Heights too close to order are settled.
 */
export async function inOrder({ merges, size }: Forest, progress: Progress, rough?: Rough): Promise<Merge[]> {
  // Nearly every comparison ends at these, without a look at the merges themselves.
  const heights = new Float64Array(merges.map(({ height }) => height));
  const ready = new Heap((i, j) => {
    if (!rough && heights[i] !== heights[j]) return heights[i] - heights[j];
    const x = merges[i];
    const y = merges[j];
    if (rough && Math.abs(x.height - y.height) <= 3 * rough.error * Math.max(x.height, y.height)) {
      for (const merge of [x, y]) {
        if (!merge.exact) Object.assign(merge, { height: rough.settle(merge), exact: true });
      }
    }
    return x.height - y.height || x.a.root - y.a.root;
  });
  const parents = new Int32Array(merges.length).fill(-1);
  const waiting = new Uint8Array(merges.length);
  for (let i = 0; i < merges.length; i++) {
    for (let side = 0; side < 2; side++) {
      const { node } = side === 0 ? merges[i].a : merges[i].b;
      if (node < size) continue;
      parents[node - size] = i;
      waiting[i]++;
    }
    if (waiting[i] === 0) ready.push(i);
  }
  const ordered: Merge[] = [];
  while (ready.items.length > 0) {
    const i = ready.pop();
    ordered.push(merges[i]);
    if (parents[i] >= 0 && --waiting[parents[i]] === 0) ready.push(parents[i]);
    if (ordered.length % 256 === 0) await progress.step();
  }
  return ordered;
}
