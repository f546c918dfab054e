import { type CallOptions, checkOptions, perform } from '../../backend/call.ts';
import { costOf, PASS } from '../../backend/costs.ts';
import * as DEFAULTS from '../../base/defaults.ts';
import { ForelError, invalid } from '../../base/errors.ts';
import { oneOf, readSeed, wholeNumber } from '../../base/options.ts';
import type { Computed, Condensed, Metric, Points } from '../../base/types.ts';
import { RowIndex } from '../../exact/row-index.ts';
import { readAnySpace } from '../../space/any-space.ts';
import { isCondensed } from '../../space/condensed.ts';
import { metricOf } from '../../space/points.ts';

const MOST_ENTRIES = 2e8;

export interface NearestNeighborsOptions extends CallOptions {
  /** Neighbours for each row: by default 15, or all that there are. */
  count?: number;
  /** The points to search among. Without `to`, a row's neighbours are the other rows. */
  to?: Points;
  /** Lets a search of many rows and columns miss a few of the nearest, to be several times as fast. */
  approximate?: boolean;
  metric?: Metric;
  seed?: number;
}

export interface NearestNeighbors extends Computed {
  /** `count` for each row, row-major: the nearest first, and the lower row on a tie. */
  indices: Int32Array;
  lengths: Float64Array;
  count: number;
}

/** Each row's nearest rows, which are exact unless `approximate` is set. */
export async function nearestNeighbors(
  points: Points | Condensed,
  options: NearestNeighborsOptions = {},
): Promise<NearestNeighbors> {
  checkOptions('nearestNeighbors', options, ['count', 'to', 'approximate', 'metric', 'seed']);
  if (isCondensed(points) && options.to !== undefined) throw invalid('to cannot go with a condensed matrix');
  const space = readAnySpace(points, metricOf(points, options) ?? metricOf(options.to, options));
  const to = options.to === undefined ? undefined : space.read('to', options.to);
  const seed = readSeed(options.seed);
  const approximate = oneOf('approximate', options.approximate, [false, true]);
  const most = to?.size ?? space.size - 1;
  const count = wholeNumber('count', options.count ?? Math.max(1, Math.min(most, DEFAULTS.nearest)), 1);
  if (count > most)
    throw invalid(
      `count must be at most the number of ${to ? 'rows of to' : 'other rows'}, ${most}, not ${count}`,
    );
  if (space.size * count > MOST_ENTRIES)
    throw new ForelError(
      'too-large',
      `${count} neighbours of ${space.size} rows are over the limit of ${MOST_ENTRIES} in all`,
    );
  const index = new RowIndex(to ?? space);
  return perform(options, costOf(PASS, (index.cost() * space.size) / index.size), async (call) => {
    const lists = await (to
      ? index.nearestTo(space, count, call)
      : index.nearest(count, call, approximate ? seed : undefined));
    const far = lists.lengths.indexOf(Infinity);
    if (far >= 0)
      throw invalid(`the distance from row ${Math.floor(far / count)} to a neighbour overflows float64`);
    return lists;
  });
}
