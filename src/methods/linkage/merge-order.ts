// A chain finds merges out of order. This sorts them as the textbook algorithm would have made them.

import { Heap } from '../../base/heap.ts';
import type { Progress } from '../../base/progress.ts';
import type { Forest, Merge } from './forest.ts';
import type { PairMeans } from './pair-means.ts';

/** The relative error of the heights that are not `exact`, and the means to measure them in float64. */
interface InexactHeights {
  error: number;
  means: PairMeans;
}

function tooClose(x: Merge, y: Merge, { error }: InexactHeights): boolean {
  return Math.abs(x.height - y.height) <= 3 * error * Math.max(x.height, y.height);
}

/**
 * Settles heights that are close to each other before the sort, because a comparison cannot yield to the event loop.
 * This covers nearly all that the sort needs.
 */
async function settleNeighbors(merges: Merge[], rough: InexactHeights, progress: Progress): Promise<void> {
  const sorted = merges.toSorted((x, y) => x.height - y.height);
  const close = (i: number): boolean =>
    i > 0 && i < sorted.length && tooClose(sorted[i - 1], sorted[i], rough);
  for (const merge of sorted.filter(({ exact }, i) => !exact && (close(i) || close(i + 1)))) {
    await rough.means.settleSlowly(merge.a, merge.b, progress);
    if (progress.due) await progress.step();
  }
}

/**
 * Sorts a forest's merges as if made one at a time: next is always the least by (height, lower root) of those whose
 * two parts exist. Heights too close to order are settled.
 */
export async function inOrder(
  { merges, size }: Forest,
  progress: Progress,
  rough?: InexactHeights,
): Promise<Merge[]> {
  if (rough) await settleNeighbors(merges, rough, progress);
  // The heights in a flat array, which decides nearly every comparison without reading the merge objects.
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
