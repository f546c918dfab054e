import { perform } from '../../src/backend/call.ts';
import { kernelSums } from '../../src/exact/pairs/length-sums.ts';
import { readSpace } from '../../src/space/space.ts';
import { contextOn } from './device.ts';

/** Runs in the page, under default limits: the worst relative error of all rows' sums to the first and last row. */
export async function sumEnds(rows, dimensions) {
  const context = await contextOn('webgpu');
  const data = new Float32Array(rows * dimensions);
  for (let i = 0; i < rows; i++) data[(i + 1) * dimensions - 1] = i;
  const space = readSpace({ data, dimensions }, undefined);
  const errors = [];
  await perform({ context }, 0, async (call) => {
    // The last row twice, so that every row has a sum of its own.
    await kernelSums(space, call).forEach([Int32Array.of(0, rows - 1, rows - 1)], call, (_, sums) => {
      errors.push(sums.reduce((most, sum, i) => Math.max(most, Math.abs(sum / (2 * (rows - 1) - i) - 1)), 0));
    });
    return {};
  });
  return { errors, pairs: context.work.pairs };
}
