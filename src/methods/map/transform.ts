// Puts new rows on a map that `umap` or `pca` made, without moving the map.

import { type CallOptions, checkOptions, perform } from '../../backend/call.ts';
import { costOf, PASS } from '../../backend/costs.ts';
import * as DEFAULTS from '../../base/defaults.ts';
import { invalid } from '../../base/errors.ts';
import type { Progress } from '../../base/progress.ts';
import type { Computed, Metric, Points } from '../../base/types.ts';
import { RowIndex } from '../../exact/row-index.ts';
import type { NeighborLists } from '../../exact/settle/neighbor-lists.ts';
import { isCondensed } from '../../space/condensed.ts';
import { type Matrix, metricOf, readPoints } from '../../space/points.ts';
import type { Space } from '../../space/space.ts';
import { CenteredRows } from './centered.ts';
import { fitMemberships } from './fuzzy-graph.ts';

/** Reweighting steps from each start, which is enough to nearly converge. */
const STEPS = 10;

/** What a map records about its input, for `transform`. */
export interface Mapped {
  /** The metric of the rows that were mapped. The map's own coordinates are Euclidean. */
  source: { metric: Metric };
}

export interface TransformOptions extends CallOptions {
  /** The rows that the map was made from. */
  points: Points;
  /** By default, the metric that the map was made with. */
  metric?: Metric;
}

/** The new rows' coordinates on the map. Any method accepts this result as points. */
export interface Transformed extends Computed {
  data: Float64Array;
  dimensions: number;
}

/** Moves `place` to a local maximum of Σ w/(1 + d²) over the neighbours, by reweighted means, and gives that sum. */
function climb(place: Float64Array, neighbors: Int32Array, weights: Float64Array, map: Matrix): number {
  const { width, values } = map;
  const move = new Float64Array(width);
  let sum = 0;
  for (let step = 0; step < STEPS; step++) {
    let total = 0;
    sum = 0;
    move.fill(0);
    for (let slot = 0; slot < neighbors.length; slot++) {
      const at = neighbors[slot] * width;
      let spread = 1;
      for (let c = 0; c < width; c++) spread += (values[at + c] - place[c]) * (values[at + c] - place[c]);
      const pull = weights[slot] / (spread * spread);
      for (let c = 0; c < width; c++) move[c] += pull * (values[at + c] - place[c]);
      total += pull;
      sum += weights[slot] / spread;
    }
    for (let c = 0; c < width; c++) place[c] += move[c] / total;
  }
  return sum;
}

/** Each new row's position on the map: the best result of `climb`, started from each of its neighbours. */
async function amongNeighbors(lists: NeighborLists, map: Matrix, progress: Progress): Promise<Float64Array> {
  const { count, indices, lengths } = lists;
  const { width, values } = map;
  const size = indices.length / count;
  const data = new Float64Array(size * width);
  const [weights, place] = [new Float64Array(count), new Float64Array(width)];
  await progress.each(size, STEPS * count * count * width, (first, end) => {
    for (let row = first; row < end; row++) {
      const from = row * count;
      if (lengths[from] === Infinity)
        throw invalid(`newPoints row ${row} is too far from the map's rows for float64`);
      // A row equal to a mapped row uses only that neighbour, and so gets the same position.
      const neighbors = indices.subarray(from, from + (lengths[from] === 0 ? 1 : count));
      fitMemberships(lengths.subarray(from, from + count), weights);
      let best = 0;
      for (const start of neighbors) {
        place.set(values.subarray(start * width, (start + 1) * width));
        const sum = climb(place, neighbors, weights, map);
        if (sum <= best) continue;
        best = sum;
        data.set(place, row * width);
      }
    }
  });
  return data;
}

/** (x - mean)·v for each new row x and each component v. */
async function alongComponents(
  space: Space,
  queries: Space,
  components: ArrayLike<number>,
  dimensions: number,
  progress: Progress,
): Promise<Float64Array> {
  const rows = await CenteredRows.of(space, progress);
  if (components.length !== dimensions * rows.width)
    throw invalid('the map was made from other columns than those of points');
  const data = new Float64Array(queries.size * dimensions);
  await progress.each(queries.size, components.length, (first, end) => {
    for (let row = first; row < end; row++) {
      const offsets = rows.at(row, queries);
      for (let axis = 0; axis < dimensions; axis++)
        data[row * dimensions + axis] = rows.unscale(
          offsets.reduce((sum, offset, c) => sum + offset * components[axis * rows.width + c], 0),
        );
    }
  });
  return data;
}

/**
 * Places new rows on a map, each by itself. On a `umap`, a row goes where Σ w/(1 + d²) is greatest, over its 15
 * nearest of `points`, with w a neighbour's membership and d the distance to it on the map. On a `pca` it is projected.
 */
export async function transform(
  map: Points & Partial<Mapped & { components: ArrayLike<number> }>,
  newPoints: Points,
  options: TransformOptions,
): Promise<Transformed> {
  if (options?.points === undefined)
    throw invalid('transform needs { points }, the rows that the map was made from');
  checkOptions('transform', options, ['points', 'metric']);
  if (isCondensed(options.points))
    throw invalid('transform needs the coordinates of points, so it cannot take a condensed matrix');
  const places = readPoints('map', map);
  const all = RowIndex.of(
    options.points,
    options.metric ?? map.source?.metric ?? metricOf(options.points, {}),
  );
  if (all.size !== places.size)
    throw invalid(
      `the map has ${places.size} rows, but points has ${all.size}; give the rows that it was made from`,
    );
  const queries = all.space.read('newPoints', newPoints);
  const { components } = map;
  const dimensions = places.width;

  return perform(
    options,
    components ? 0 : costOf(PASS, (all.cost() * queries.size) / all.size),
    async (call) => {
      if (components)
        return {
          data: await alongComponents(all.space, queries, components, dimensions, call),
          dimensions,
        };
      const { index, distinct } = await all.distinct(call);
      const lists = await index.nearestTo(queries, Math.min(DEFAULTS.nearest, index.size), call);
      const indices = lists.indices.map((place) => distinct[place]);
      return { data: await amongNeighbors({ ...lists, indices }, places, call), dimensions };
    },
  );
}
