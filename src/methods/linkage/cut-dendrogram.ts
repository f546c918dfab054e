import { type CallOptions, checkOptions } from '../../backend/call.ts';
import { identity } from '../../base/arrays.ts';
import { invalid } from '../../base/errors.ts';
import { numberByFirstRow } from '../../base/labels.ts';
import { nonNegative, rowCount } from '../../base/options.ts';
import { originOf } from '../../base/origin.ts';
import type { BackendName, Clustering, Metric, Origin } from '../../base/types.ts';
import { readMerges } from './dendrogram.ts';

/** The fields of a `linkage` result that are used. `merges` may be a plain array, as from JSON. */
export interface Merges {
  merges: ArrayLike<number>;
  metric?: Metric;
  backend?: BackendName;
}

export interface CutDendrogramOptions extends CallOptions {
  k?: number;
  height?: number;
}

/**
 * Applies the first n - k merges, which gives exactly `k` clusters even on ties, or those up to and including
 * `height`. It is synchronous and linear in n, so it can follow a slider.
 */
export function cutDendrogram(dendrogram: Merges, options: CutDendrogramOptions): Clustering & Origin {
  checkOptions('cutDendrogram', options, ['k', 'height']);
  options.signal?.throwIfAborted();
  const merges = readMerges(dendrogram);
  const size = merges.length / 4 + 1;
  if ((options.k === undefined) === (options.height === undefined)) throw invalid('give one of k and height');
  let steps = 0;
  if (options.k === undefined) {
    const height = nonNegative('height', options.height);
    while (steps < size - 1 && merges[4 * steps + 2] <= height) steps++;
  } else steps = size - rowCount('k', options.k, size);

  const tops = identity(size + steps);
  for (let step = steps - 1; step >= 0; step--)
    tops[merges[4 * step]] = tops[merges[4 * step + 1]] = tops[size + step];
  const clusters = numberByFirstRow(tops.subarray(0, size), tops.length);
  options.onProgress?.(1);
  return { ...originOf('linkage', dendrogram.metric), ...clusters, backend: dendrogram.backend ?? 'cpu' };
}
