import { type CallOptions, checkOptions, perform } from '../../backend/call.ts';
import * as DEFAULTS from '../../base/defaults.ts';
import { ForelError, invalid } from '../../base/errors.ts';
import { wholeNumber } from '../../base/options.ts';
import type { BackendName, Metric, Points } from '../../base/types.ts';
import { treeCost } from '../../exact/settle/build-tree.ts';
import { neighborLists } from '../../exact/settle/neighbor-lists.ts';
import { sweptLists } from '../../exact/settle/sweep.ts';
import { isPlain, unlessPlain } from '../../space/geometry.ts';
import { PlainRows } from '../../space/plain-rows.ts';
import { readSpace } from '../../space/space.ts';

const MOST_ENTRIES = 2e8;

export interface NearestNeighborsOptions extends CallOptions {
  /** Neighbours for each row: by default 15, or all that there are. */
  count?: number;
  /** The points to look among. Without them, a row's neighbours are the other rows. */
  to?: Points;
  metric?: Metric;
}

export interface NearestNeighbors {
  /** `count` for each row, row-major: the nearest first, and the lower row on a tie. */
  indices: Int32Array;
  lengths: Float64Array;
  count: number;
  backend: BackendName;
}

/** Each row's exact nearest rows. */
export async function nearestNeighbors(
  points: Points,
  options: NearestNeighborsOptions = {},
): Promise<NearestNeighbors> {
  checkOptions('nearestNeighbors', options, ['count', 'to', 'metric']);
  const { metric } = options;
  const space = readSpace(points, unlessPlain(metric));
  const to = options.to === undefined ? undefined : space.read('to', options.to);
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
  const cost = to ? (treeCost(to) * space.size) / to.size : treeCost(space);
  return perform(options, cost, async (call) => {
    const lists = await (isPlain(metric)
      ? sweptLists(
          PlainRows.of((to ?? space).rows, metric),
          count,
          call.progress,
          to && PlainRows.of(space.rows, metric),
        )
      : neighborLists(space, count, call, to));
    const far = lists.lengths.indexOf(Infinity);
    if (far >= 0)
      throw invalid(`the distance from row ${Math.floor(far / count)} to a neighbour overflows float64`);
    return { ...lists, count };
  });
}
