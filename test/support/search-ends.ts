import { perform } from '../../src/backend/call.ts';
import { identity } from '../../src/base/arrays.ts';
import { Neighbors } from '../../src/exact/filter/neighbors.ts';
import { readSpace } from '../../src/space/space.ts';
import { contextOn } from './device.ts';

/** Runs in the page: the rows nearest to the two ends of a line, on a device with default limits. */
export async function searchEnds(rows, dimensions) {
  const data = new Float32Array(rows * dimensions);
  for (let i = 0; i < rows; i++) data[(i + 1) * dimensions - 1] = i;
  const space = readSpace({ data, dimensions }, 'euclidean');
  const { found } = await perform({ context: await contextOn('webgpu') }, 0, async (call) => {
    const index = await Neighbors.of(space, identity(rows), call);
    const ends = Int32Array.of(index.rows.indexOf(0), index.rows.indexOf(rows - 1));
    const { targets } = await index.find(ends, 1, { groups: identity(rows) }, call);
    return { found: Array.from(targets, (position) => index.rows[position]) };
  });
  return found;
}
