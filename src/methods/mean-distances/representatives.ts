import { type CallOptions, checkOptions, perform } from '../../backend/call.ts';
import { costOf, PASS } from '../../backend/costs.ts';
import { labelCount, membersOf } from '../../base/labels.ts';
import { wholeNumber } from '../../base/options.ts';
import type { Condensed, Metric, Points } from '../../base/types.ts';
import { summableSpace } from '../../exact/pairs/summable.ts';
import { kernelWidth, readAnySpace } from '../../space/any-space.ts';
import { readLabels } from '../../space/labels.ts';
import { metricOf } from '../../space/points.ts';
import { centralRows } from './central-rows.ts';

export interface RepresentativesOptions extends CallOptions {
  /** Rows for each cluster, by default 5. A smaller cluster gives all that it has. */
  count?: number;
  metric?: Metric;
}

/**
 * Labels must be under this or the number of rows, because the result is an array indexed by label. The allowance
 * lets a few rows of a larger clustering keep their labels.
 */
const LABEL_LIMIT = 2 ** 16;

/**
 * For each label from 0, the rows x of that cluster with the least Σ d(x, y) over its rows y, the most central
 * first. The first is the medoid. Noise, -1, is left out.
 */
export async function representatives(
  points: Points | Condensed,
  labels: ArrayLike<number>,
  options: RepresentativesOptions = {},
): Promise<number[][]> {
  checkOptions('representatives', options, ['count', 'metric']);
  const count = wholeNumber('count', options.count ?? 5, 1);
  const given = readAnySpace(points, metricOf(points, options));
  const read = readLabels('labels', labels, given.size, -1, Math.max(given.size, LABEL_LIMIT));
  const clusters = membersOf(read, labelCount(read));
  const pairs = clusters.reduce((sum, members) => sum + members.length ** 2, 0);

  const { rows } = await perform(options, costOf(PASS, pairs * kernelWidth(given)), async (call) => {
    const { source } = summableSpace(given);
    const rows: number[][] = [];
    let done = 0;
    for (const members of clusters) {
      const stage = call.items(done, pairs || 1, members.length ** 2);
      done += members.length ** 2;
      rows.push(Array.from(await centralRows(source, members, count, stage)));
    }
    return { rows };
  });
  return rows;
}
