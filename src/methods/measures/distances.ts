import { type CallOptions, checkOptions, perform } from '../../backend/call.ts';
import { costOf, PASS } from '../../backend/costs.ts';
import { ForelError, invalid } from '../../base/errors.ts';
import type { Computed, Metric, Points } from '../../base/types.ts';
import { allLengths } from '../../exact/settle/all-lengths.ts';
import { readAnySpace } from '../../space/any-space.ts';
import { isCondensed } from '../../space/condensed.ts';
import { metricOf } from '../../space/points.ts';

export interface DistancesOptions extends CallOptions {
  /** The points of the columns; by default the same as the rows. */
  to?: Points;
  metric?: Metric;
}

export interface Distances extends Computed {
  /** Row-major, each within a relative 1e-5 of the true length. */
  data: Float32Array;
  rows: number;
  columns: number;
}

/** Browsers refuse a larger typed array. */
const MAX_ENTRIES = 500_000_000;

/** The matrix of lengths from every point to every point of `to`. */
export async function distances(points: Points, options: DistancesOptions = {}): Promise<Distances> {
  checkOptions('distances', options, ['to', 'metric']);
  if (isCondensed(points))
    throw invalid('distances takes points; a condensed matrix has its distances already');
  const from = readAnySpace(points, metricOf(points, options) ?? metricOf(options.to, options));
  const to = options.to === undefined ? from : from.read('to', options.to);
  const [rows, columns] = [from.size, to.size];
  if (rows * columns > MAX_ENTRIES) {
    throw new ForelError(
      'too-large',
      `a ${rows} x ${columns} matrix passes the limit of ${MAX_ENTRIES} entries; ask for some rows at a time`,
    );
  }
  // The host reads every entry on either backend, so only wide points are worth a GPU.
  return perform(
    options,
    costOf(PASS, rows * columns * Math.max(0, from.vectors.width - 16)),
    async (call) => {
      const data = new Float32Array(rows * columns);
      const largest = await allLengths(from, to, data, call);
      if (Math.fround(largest) === Infinity || (largest > 0 && largest < 1e-33)) {
        throw invalid(`the greatest distance, ${largest}, does not fit in float32; rescale the points`);
      }
      return { data, rows, columns };
    },
  );
}
