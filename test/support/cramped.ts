/** The mean linkages with a row cache far too small, as it is for tens of thousands of points. */

import { perform } from '../../src/backend/call.ts';
import { Forest } from '../../src/methods/linkage/forest.ts';
import { mergeByPairs } from '../../src/methods/linkage/pairwise.ts';
import { readSpace } from '../../src/space/space.ts';
import { contextOn } from './device.ts';

/** Each merge's two lowest rows, and its height; and the pairs that kernels measured. The points must be distinct. */
export async function crampedMerges(backend, points, exponent, room) {
  const context = await contextOn(backend);
  const forest = new Forest(new Float64Array(points.length).fill(1));
  const { merges } = await perform({ context }, 0, async (call) => ({
    merges: await mergeByPairs(readSpace(points, 'euclidean'), forest, exponent, call, room),
  }));
  context.destroy();
  return {
    pairs: context.work.pairs,
    rows: merges.flatMap(({ a, b }) => [a.root, b.root]),
    heights: merges.map(({ height }) => height),
  };
}
