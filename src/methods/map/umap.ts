// UMAP, by McInnes, Healy and Melville: a graph of near rows (fuzzy-graph.ts), laid out from a start (start.ts) by
// attraction along its edges and repulsion from random other rows (forces.ts).

import { type CallOptions, checkCallback, checkOptions, perform } from '../../backend/call.ts';
import { costOf, GRAPH } from '../../backend/costs.ts';
import { pick } from '../../base/arrays.ts';
import * as DEFAULTS from '../../base/defaults.ts';
import { invalid } from '../../base/errors.ts';
import { nonNegative, readSeed, wholeNumber } from '../../base/options.ts';
import { originOf } from '../../base/origin.ts';
import type { Computed, Condensed, Metric, Points, StepListener } from '../../base/types.ts';
import { RowIndex } from '../../exact/row-index.ts';
import { metricOf } from '../../space/points.ts';
import { embed, type MapSettings } from './embed.ts';
import type { Mapped } from './transform.ts';

/** The kernels' limits. */
const [MOST_DIMENSIONS, MOST_NEIGHBORS] = [64, 200];
/** The cost of laying out one row, in coordinate pairs. */
const LAYOUT_COST = 5e5;

export interface UmapStep {
  /** The epochs that have run, from 0 to `epochs`. */
  epoch: number;
  epochs: number;
  data: Float64Array;
  dimensions: number;
}

export interface UmapOptions extends CallOptions {
  /** By default 2. */
  dimensions?: number;
  /** Neighbours per row in the graph: by default 15. A greater number keeps more of the overall shape. */
  neighbors?: number;
  /** How tightly neighbours may pack, from 0 to 1: by default 0.1. */
  minDistance?: number;
  metric?: Metric;
  seed?: number;
  onStep?: StepListener<UmapStep>;
}

/** The rows' coordinates on the map. Any method accepts this result as points. */
export interface Umap extends Computed, Mapped {
  data: Float64Array;
  dimensions: number;
}

function atMost(name: string, value: number, most: number): number {
  if (value <= most) return value;
  throw invalid(`${name} must be at most ${most}, not ${value}`);
}

/** The option `neighbors` of the methods that build the map's graph. */
export function readNeighborCount(given: unknown): number {
  return atMost('neighbors', wholeNumber('neighbors', given ?? DEFAULTS.nearest, 2), MOST_NEIGHBORS);
}

/**
 * A map on which near rows stay near. With p the chance that two rows are neighbours, and q = 1/(1 + a·d²ᵇ) at
 * their distance d on the map, stochastic descent lowers -Σ p·ln q + (1 - p)·ln(1 - q). Equal rows share a place.
 */
export async function umap(points: Points | Condensed, options: UmapOptions = {}): Promise<Umap> {
  checkOptions('umap', options, ['dimensions', 'neighbors', 'minDistance', 'metric', 'seed', 'onStep']);
  const { onStep } = options;
  checkCallback('onStep', onStep);
  const metric = metricOf(points, options);
  const all = RowIndex.of(points, metric);
  const dimensions = atMost(
    'dimensions',
    wholeNumber('dimensions', options.dimensions ?? DEFAULTS.dimensions, 1),
    MOST_DIMENSIONS,
  );
  const neighbors = readNeighborCount(options.neighbors);
  const minDistance = atMost(
    'minDistance',
    nonNegative('minDistance', options.minDistance ?? DEFAULTS.minDistance),
    1,
  );
  const seed = readSeed(options.seed);
  const source = { metric: originOf('umap', metric).metric };
  const cost = all.cost();

  return perform(options, costOf(GRAPH, cost + LAYOUT_COST * all.size), async (call) => {
    const { index, distinct, places } = await all.distinct(call);
    if (distinct.length === 1) return { data: new Float64Array(all.size * dimensions), dimensions, source };
    const ofAllRows = (data: Float64Array): Float64Array =>
      distinct.length < all.size ? pick(data, places, dimensions) : data;
    const settings: MapSettings = {
      dimensions,
      minDistance,
      seed,
      onEpoch:
        onStep && ((epoch, epochs, data) => onStep({ epoch, epochs, data: ofAllRows(data), dimensions })),
    };
    const { searching, embedding } = call.stages({ searching: cost, embedding: LAYOUT_COST * all.size });
    const lists = await index.nearest(Math.min(neighbors, index.size - 1), searching, seed);
    return {
      data: ofAllRows(await embed(index.space, lists, settings, embedding)),
      dimensions,
      source,
    };
  });
}
