// Rousseeuw's silhouette: how much nearer a row is to its own cluster than to the next.

import type { Call } from '../../backend/call.ts';
import { pick, where } from '../../base/arrays.ts';
import { membersOf, numberByFirstRow } from '../../base/labels.ts';
import type { Progress } from '../../base/progress.ts';
import type { LengthSums } from '../../exact/pairs/length-sums.ts';
import { hostSums } from '../../exact/pairs/length-sums.ts';
import { summableSpace } from '../../exact/pairs/summable.ts';
import { RowIndex } from '../../exact/row-index.ts';
import type { Space } from '../../space/space.ts';

export interface Silhouettes {
  mean: number;
  values: Float64Array;
  /** How far `mean`, or a value, can be from the float64 one. */
  error: number;
}

async function silhouettesBy(
  source: Space,
  given: Int32Array,
  open: (clustered: Space) => LengthSums,
  progress: Progress,
): Promise<Silhouettes> {
  const values = new Float64Array(source.size);
  const rows = where(source.size, (row) => given[row] >= 0);
  const { labels, sizes } = numberByFirstRow(pick(given, rows), source.size);
  if (sizes.length < 2) return { mean: 0, values, error: 0 };

  const sums = open(await source.gather(rows, progress));
  const own = new Float64Array(rows.length);
  const nearest = new Float64Array(rows.length).fill(Infinity);
  await sums.forEach(membersOf(labels, sizes.length), progress, (group, to) => {
    const size = sizes[group];
    for (let i = 0; i < to.length; i++) {
      if (labels[i] === group) own[i] = to[i] / (size - 1);
      else if (to[i] / size < nearest[i]) nearest[i] = to[i] / size;
    }
  });
  sums.release();

  let total = 0;
  for (let i = 0; i < rows.length; i++) {
    if (sizes[labels[i]] === 1 || own[i] === nearest[i]) continue;
    values[rows[i]] = (nearest[i] - own[i]) / Math.max(own[i], nearest[i]);
    total += values[rows[i]];
  }
  // A silhouette is ±(1 - r) for a ratio r ≤ 1 of two means, so its error is about twice the relative error of a sum.
  return { mean: total / rows.length, values, error: 2.1 * sums.error };
}

/** Silhouettes from the backend's sums, for labels from -1 to n - 1. With under two clusters all are 0. */
export function roughSilhouettes(source: Space, labels: Int32Array, call: Call): Promise<Silhouettes> {
  return silhouettesBy(source, labels, (clustered) => new RowIndex(clustered).sums(call), call);
}

/**
 * Silhouettes in float64 on the host, to compare two means that are within each other's error. The result depends
 * only on the partition.
 */
export function exactSilhouettes(
  source: Space,
  labels: Int32Array,
  progress: Progress,
): Promise<Silhouettes> {
  return silhouettesBy(source, labels, (clustered) => hostSums(summableSpace(clustered).source), progress);
}
