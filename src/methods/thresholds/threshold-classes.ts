// The threshold procedures of Aivazyan and others: the connected components, or the maximal cliques, of the graph
// that joins rows within a threshold.

import { type CallOptions, checkOptions, perform } from '../../backend/call.ts';
import { costOf, TREE } from '../../backend/costs.ts';
import { invalid, show } from '../../base/errors.ts';
import { nonNegative, oneOf } from '../../base/options.ts';
import { originOf } from '../../base/origin.ts';
import type { Computed, Condensed, Metric, Origin, Points } from '../../base/types.ts';
import { RowIndex } from '../../exact/row-index.ts';
import { isList, metricOf } from '../../space/points.ts';
import { cliqueLevels, componentLevels } from './levels.ts';

export interface ThresholdClassesOptions extends CallOptions {
  /** Rising lengths, one for each level. */
  thresholds: ArrayLike<number>;
  /** Give maximal cliques, which may share rows, in place of connected components. */
  overlap?: boolean;
  /** Only with points: a condensed matrix has its lengths already. */
  metric?: Metric;
}

export interface ThresholdClasses extends Origin, Computed {
  /** For each threshold its classes, in lexicographic order. A class is an array of rising rows. */
  levels: number[][][];
}

function readThresholds(given: unknown): number[] {
  if (!isList(given)) throw invalid(`thresholds must be an array of rising numbers, not ${show(given)}`);
  if (given.length === 0) throw invalid('thresholds is empty; give at least one');
  const thresholds = Array.from(given, (value, i) => nonNegative(`thresholds[${i}]`, value));
  const fall = thresholds.findIndex((value, i) => i > 0 && value <= thresholds[i - 1]);
  if (fall < 0) return thresholds;
  throw invalid(`thresholds must rise, but ${thresholds[fall]} follows ${thresholds[fall - 1]}`);
}

/**
 * Threshold procedures. At each threshold t, rows i and j are joined when d(i, j) ≤ t. The classes are that
 * graph's connected components, or with `overlap` its maximal cliques. Neither depends on an order of ties.
 */
export async function thresholdClasses(
  input: Points | Condensed,
  options: ThresholdClassesOptions,
): Promise<ThresholdClasses> {
  checkOptions('thresholdClasses', options, ['thresholds', 'overlap', 'metric']);
  const thresholds = readThresholds(options.thresholds);
  const classes = oneOf('overlap', options.overlap, [false, true]) ? cliqueLevels : componentLevels;
  const metric = metricOf(input, options);
  const index = RowIndex.of(input, metric);
  const origin = originOf('thresholdClasses', metric);
  return perform(options, costOf(TREE, index.cost()), async (call) => ({
    ...origin,
    levels: await classes(index, thresholds, call),
  }));
}
