// A map's starting positions: the principal components, smoothed over the graph. That approximates the paper's
// spectral start, but also keeps the pieces of a disconnected graph in their relative places.

import type { Progress } from '../../base/progress.ts';
import { hasMeans } from '../../space/any-space.ts';
import type { Space } from '../../space/space.ts';
import { CenteredRows } from './centered.ts';
import { alongAxes, leadingAxes } from './components.ts';
import { byLandmarks } from './coordinates.ts';
import { UNIT } from './forces.ts';
import type { Graph } from './fuzzy-graph.ts';

/** Rows sampled for the principal components, which need only be rough. */
const SAMPLE = 2000;
/** Lanczos passes over the sample. */
const PASSES = 5;
/** Times that each point is moved to the weighted mean of its neighbours. */
const SMOOTHINGS = 20;
/** The widths of the starting layout and of the random noise added to it, in units of the map. */
const [WIDTH, JITTER] = [10, 0.01];

async function smooth({ starts, edges }: Graph, axis: Float64Array, progress: Progress): Promise<void> {
  for (let pass = 0; pass < SMOOTHINGS; pass++) {
    await progress.each(axis.length, 32, (first, end) => {
      for (let point = first; point < end; point++) {
        let sum = 0;
        let weight = 0;
        for (let at = 2 * starts[point], last = 2 * starts[point + 1]; at < last; at += 2) {
          sum += edges[at + 1] * axis[edges[at]];
          weight += edges[at + 1];
        }
        axis[point] = sum / weight;
      }
    });
  }
}

/** The positions of a `LayoutPlan`, for the rows in this random `order`. */
export async function startOf(
  given: Space,
  order: Int32Array,
  graph: Graph,
  dimensions: number,
  random: () => number,
  progress: Progress,
): Promise<Int32Array> {
  const space = hasMeans(given) ? given : await byLandmarks(given, progress);
  const { size } = space;
  const count = Math.min(dimensions, space.vectors.width);
  const sample = await CenteredRows.of(await space.gather(order.subarray(0, SAMPLE), progress), progress);
  const { vectors } = await leadingAxes(sample, count, progress, PASSES);
  const along = await alongAxes(await CenteredRows.of(space, progress), vectors, progress);
  const positions = new Int32Array(size * dimensions);
  for (let c = 0; c < dimensions; c++) {
    const axis = new Float64Array(size).map((_, point) =>
      c < count ? along[order[point] * count + c] : random(),
    );
    await smooth(graph, axis, progress);
    // Scale by the 1st and 99th percentiles, so that a few outliers do not squeeze the other rows together.
    const sorted = axis.slice(0, SAMPLE).sort();
    const skipped = Math.floor(sorted.length / 100);
    const [low, high] = [sorted[skipped], sorted[sorted.length - 1 - skipped]];
    for (let point = 0; point < size; point++) {
      const share = high > low ? Math.max(-0.25, Math.min(1.25, (axis[point] - low) / (high - low))) : 0.5;
      positions[c * size + point] = (WIDTH * (share - 0.5) + JITTER * (random() - 0.5)) * UNIT;
    }
  }
  return positions;
}
