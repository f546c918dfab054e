// Scores clusterings by their mean silhouette on one sample of the rows. Every backend picks the same winner.

import type { Call } from '../../backend/call.ts';
import { equal, identity, pick } from '../../base/arrays.ts';
import { numberByFirstRow } from '../../base/labels.ts';
import type { Progress } from '../../base/progress.ts';
import { createRandom, shuffle } from '../../base/random.ts';
import type { Clustering } from '../../base/types.ts';
import { kernelWidth } from '../../space/any-space.ts';
import type { Space } from '../../space/space.ts';
import { exactSilhouettes, roughSilhouettes, type Silhouettes } from '../mean-distances/silhouettes.ts';

export const SAMPLE = 5000;

export type Clusters = Omit<Clustering, 'backend'>;

export interface Scored<Result extends Clusters> {
  k: number;
  result: Result;
  /** The sample's labels and, if it has outliers, a copy with -1 for them. The lower of their scores counts. */
  labellings: Int32Array[];
  /** The score, and a bound on its difference from the float64 score. */
  mean: number;
  error: number;
}

/** Scores clusterings, and says which of two is better. */
export type Judge = Pick<Scorer, 'cost' | 'score' | 'beats'>;

/** A seeded sample of at most `most` rows, in ascending order. */
export function sampleRows(size: number, most: number, seed: number): Int32Array {
  return size > most ? shuffle(identity(size), createRandom(seed)).slice(0, most).sort() : identity(size);
}

/** The least mean silhouette among the labellings. Outliers score 0, so each mean is over all rows. */
async function leastOf(
  labellings: Int32Array[],
  measure: (labels: Int32Array) => Promise<Silhouettes>,
): Promise<{ mean: number; error: number }> {
  const least = { mean: Infinity, error: 0 };
  for (const labels of labellings) {
    const { values, error } = await measure(labels);
    least.mean = Math.min(least.mean, values.reduce((sum, value) => sum + value) / values.length);
    least.error = Math.max(least.error, error);
  }
  return least;
}

export class Scorer {
  private readonly rows: Int32Array;
  private readonly sample: Space;

  private constructor(rows: Int32Array, sample: Space) {
    this.rows = rows;
    this.sample = sample;
  }

  static async of(source: Space, seed: number, progress: Progress): Promise<Scorer> {
    const rows = sampleRows(source.size, SAMPLE, seed);
    return new Scorer(rows, await source.gather(rows, progress));
  }

  /** The cost of one score, in coordinate pairs. */
  get cost(): number {
    return this.sample.size ** 2 * kernelWidth(this.sample);
  }

  /**
   * Scores a clustering. A cluster with under 1% of the rows and under a tenth of the mean size counts as outliers,
   * as does a single row when the mean size is 10 or more. Otherwise splitting off outliers would win, because every
   * other row would be far from its next cluster.
   */
  async score<Result extends Clusters>(k: number, result: Result, call: Call): Promise<Scored<Result>> {
    const { sizes, labels: all } = result;
    const fewest = Math.max(
      all.length / Math.max(100, 10 * sizes.length),
      all.length >= 10 * sizes.length ? 2 : 0,
    );
    const labels = pick(all, this.rows);
    const kept = labels.map((label) => (sizes[label] >= fewest ? label : -1));
    const labellings = (equal(kept, labels) ? [labels] : [labels, kept]).map(
      (each) => numberByFirstRow(each, sizes.length).labels,
    );
    return {
      k,
      result,
      labellings,
      ...(await leastOf(labellings, (each) => roughSilhouettes(this.sample, each, call))),
    };
  }

  /**
   * Whether `next` beats `best`, which has a lower k. Means too close to call are replaced by exact ones. On a tie
   * the lower k stays, unless only `next` has as many clusters as it asked for.
   */
  async beats(next: Scored<Clusters>, best: Scored<Clusters>, progress: Progress): Promise<boolean> {
    const isSame =
      next.labellings.length === best.labellings.length &&
      next.labellings.every((labels, at) => equal(labels, best.labellings[at]));
    if (isSame) Object.assign(next, { mean: best.mean, error: best.error });
    else if (Math.abs(next.mean - best.mean) <= next.error + best.error) {
      for (const each of [best, next])
        if (each.error > 0)
          Object.assign(
            each,
            await leastOf(each.labellings, (labels) => exactSilhouettes(this.sample, labels, progress)),
          );
    }
    if (next.mean !== best.mean) return next.mean > best.mean;
    return next.result.sizes.length === next.k && best.result.sizes.length !== best.k;
  }
}
