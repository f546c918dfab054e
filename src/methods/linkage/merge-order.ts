// A chain finds merges out of order. This sorts them as the textbook algorithm would have made them.

import { Heap } from '../../base/heap.ts';
import type { Progress } from '../../base/progress.ts';
import type { Forest, Merge } from './forest.ts';
import type { PairMeans } from './pair-means.ts';

/** How far a height that is not `exact` may be off, and how to get the true one. */
interface Rough {
  error: number;
  means: PairMeans;
}

function tooClose(x: Merge, y: Merge, { error }: Rough): boolean {
  return Math.abs(x.height - y.height) <= 3 * error * Math.max(x.height, y.height);
}

/** Nearly all that ordering will settle, ahead of it: a comparison cannot yield to the event loop. */
async function settleNeighbors(merges: Merge[], rough: Rough, progress: Progress): Promise<void> {
  const sorted = merges.toSorted((x, y) => x.height - y.height);
  const close = (i: number): boolean =>
    i > 0 && i < sorted.length && tooClose(sorted[i - 1], sorted[i], rough);
  for (const merge of sorted.filter(({ exact }, i) => !exact && (close(i) || close(i + 1)))) {
    await rough.means.settleSlowly(merge.a, merge.b, progress);
    if (progress.due) await progress.step();
  }
}

/**
 * A forest's merges in the order of making one at a time: of those whose parts exist, the first by
 * (height, lower root). Heights too close to order are settled.
 */
export async function inOrder({ merges, size }: Forest, progress: Progress, rough?: Rough): Promise<Merge[]> {
  if (rough) await settleNeighbors(merges, rough, progress);
  // Nearly every comparison ends at these, without a look at the merges themselves.
  const heights = new Float64Array(merges.map(({ height }) => height));
  const ready = new Heap((i, j) => {
    if (!rough && heights[i] !== heights[j]) return heights[i] - heights[j];
    const x = merges[i];
    const y = merges[j];
    if (rough && tooClose(x, y, rough)) {
      for (const merge of [x, y]) {
        if (!merge.exact) Object.assign(merge, { height: rough.means.settle(merge.a, merge.b), exact: true });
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
    if (i % 4096 === 4095) await progress.step();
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
