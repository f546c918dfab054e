// UMAP's layout of distinct rows, from their lists of neighbours.

import type { Call } from '../../backend/call.ts';
import { layout } from '../../backend/operations.ts';
import { identity } from '../../base/arrays.ts';
import { createRandom, shuffle } from '../../base/random.ts';
import type { NeighborLists } from '../../exact/settle/neighbor-lists.ts';
import type { Space } from '../../space/space.ts';
import { forcesFor, UNIT } from './forces.ts';
import { fuzzyGraph } from './fuzzy-graph.ts';
import { startOf } from './start.ts';

export interface MapSettings {
  dimensions: number;
  minDistance: number;
  seed: number;
  epochs?: number;
  onEpoch?: (epoch: number, epochs: number, data: Float64Array) => unknown;
}

const EPOCHS = 500;
/** As in the paper, a map of more rows than this takes fewer epochs. */
const LARGE_ROWS = 10_000;
const LARGE_EPOCHS = 200;
/** The first epoch's learning rate, in 1,024ths. Points that all move at once overshoot at the paper's rate of 1. */
const LEARNING_RATE = 256;

/** Row-major coordinates, to five decimals. */
function coordinatesOf(positions: Int32Array, order: Int32Array): Float64Array {
  const dimensions = positions.length / order.length;
  const data = new Float64Array(positions.length);
  for (let c = 0, at = 0; c < dimensions; c++) {
    for (let point = 0; point < order.length; point++)
      data[order[point] * dimensions + c] = Math.round((positions[at++] / UNIT) * 1e5) / 1e5 + 0;
  }
  return data;
}

/** The rows' coordinates on the map, row-major. There must be at least two rows. */
export async function embed(
  space: Space,
  lists: NeighborLists,
  settings: MapSettings,
  call: Call,
): Promise<Float64Array> {
  const { dimensions, minDistance, onEpoch } = settings;
  const { size } = space;
  const random = createRandom(settings.seed);
  // The layout kernel uses consecutive points as a random sample, so the rows are shuffled.
  const order = shuffle(identity(size), random);
  const graph = await fuzzyGraph(lists, order, call);
  const { starting, moving } = call.stages({ starting: 1, moving: 9 });
  const positions = await startOf(space, order, graph, dimensions, random, starting);
  if (size < 4) return coordinatesOf(positions, order);
  const { epochs = size > LARGE_ROWS ? LARGE_EPOCHS : EPOCHS } = settings;
  const mover = layout(call.backend, {
    ...graph,
    size,
    dimensions,
    positions,
    epochs,
    forces: forcesFor(minDistance),
    widest: Math.floor(Math.sqrt((2 ** 31 - 1) / dimensions)),
    seed: Math.floor(random() * 2 ** 31),
  });
  await onEpoch?.(0, epochs, coordinatesOf(positions, order));
  for (let epoch = 0; epoch < epochs; epoch++) {
    await mover.advance(epoch, Math.ceil(LEARNING_RATE * (1 - epoch / epochs)), call.at(0));
    if (onEpoch) await onEpoch(epoch + 1, epochs, coordinatesOf(await mover.positions(), order));
    if (call.due || epoch % 100 === 0) await moving.step(epoch / epochs);
  }
  const last = await mover.positions();
  mover.release();
  return coordinatesOf(last, order);
}
