import { type CallOptions, checkOptions, perform } from '../../backend/call.ts';
import { costOf, PASS } from '../../backend/costs.ts';
import { invalid } from '../../base/errors.ts';
import type { Computed, Condensed, Metric, Points } from '../../base/types.ts';
import { kernelWidth, readAnySpace } from '../../space/any-space.ts';
import { readLabels } from '../../space/labels.ts';
import { metricOf } from '../../space/points.ts';
import { roughSilhouettes } from './silhouettes.ts';

export interface SilhouetteOptions extends CallOptions {
  metric?: Metric;
}

export interface Silhouette extends Computed {
  /** The mean of `values` over the rows that are not noise. */
  mean: number;
  /** Each row's silhouette, from -1 to 1. */
  values: Float64Array;
}

/** Checks labels, and numbers them from 0 without gaps. */
function readClusters(given: unknown, rows: number): Int32Array {
  const labels = readLabels('labels', given, rows, -1, 2 ** 31);
  const numbers = new Map<number, number>();
  let clustered = 0;
  for (let row = 0; row < rows; row++) {
    if (labels[row] < 0) continue;
    const number = numbers.get(labels[row]) ?? numbers.size;
    numbers.set(labels[row], number);
    labels[row] = number;
    clustered++;
  }
  if (numbers.size < 2) throw invalid(`silhouette needs at least 2 clusters, not ${numbers.size}`);
  if (numbers.size === clustered) {
    throw invalid(`silhouette needs fewer clusters than rows, not ${numbers.size} clusters of one row each`);
  }
  return labels;
}

/**
 * Each row's (b - a)/max(a, b), where a is its mean length to the other rows of its cluster and b its least mean
 * length to another cluster. A row alone in its cluster gets 0. Noise, -1, gets 0 and is left out of all means.
 */
export async function silhouette(
  points: Points | Condensed,
  labels: ArrayLike<number>,
  options: SilhouetteOptions = {},
): Promise<Silhouette> {
  checkOptions('silhouette', options, ['metric']);
  const source = readAnySpace(points, metricOf(points, options));
  const clusters = readClusters(labels, source.size);
  return perform(options, costOf(PASS, source.size ** 2 * kernelWidth(source)), async (call) => {
    const { mean, values } = await roughSilhouettes(source, clusters, call);
    return { mean, values };
  });
}
