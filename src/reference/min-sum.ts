import { invalid } from '../base/errors.ts';
import { createRandom } from '../base/random.ts';
import type { Clustering, Iterated, Origin, Points } from '../base/types.ts';
import { clustering, groupsOf, indexOfLeast } from './labels.ts';
import { Sample, type SampleOptions } from './sample.ts';
import { checkK, countGroups, seedCenters } from './start.ts';

export interface MinSumOptions extends SampleOptions {
  k?: number;
  initialLabels?: ArrayLike<number>;
  maxIterations?: number;
  seed?: number;
}

export interface MinSum extends Clustering, Iterated, Origin {
  objective: number;
}

/**
 * Visits the rows in order and moves each row A to the group G of least Σ w·d²(A, x) over G, until a pass moves
 * no row with weight. A group without weight is dropped. The objective is Σ w·w'·d² over pairs within groups.
 */
export function minSum(points: Points, options: MinSumOptions): MinSum {
  const { initialLabels, maxIterations = 300 } = options;
  const sample = new Sample(points, options);
  const { rows, weights, measure } = sample;
  const k = checkK(options.k ?? (initialLabels && countGroups(initialLabels)), rows.length);
  const labels = initialLabels
    ? Array.from(initialLabels)
    : sample.assign(seedCenters(sample, k, createRandom(options.seed ?? 0)));
  const inertiaAbout = (row: number, group: number): number => {
    const members = sample.members(labels, group);
    if (members.length === 0) return Infinity;
    return members.reduce((sum, other) => sum + weights[other] * measure.square(rows[row], rows[other]), 0);
  };

  let iterations = 0;
  let converged = false;
  for (; !converged && iterations < maxIterations; iterations++) {
    converged = true;
    for (const row of rows.keys()) {
      const best = indexOfLeast(Array.from({ length: k }, (_, group) => inertiaAbout(row, group)));
      if (best !== labels[row] && weights[row] > 0) converged = false;
      labels[row] = best;
    }
  }

  const objective =
    weights.reduce((sum, w, row) => (w > 0 ? sum + w * inertiaAbout(row, labels[row]) : sum), 0) / 2;
  if (!Number.isFinite(objective)) throw invalid('the objective overflows');
  const clusters = clustering(labels, groupsOf(labels, initialLabels ? 'rising' : 'by first row'));
  return { ...sample.origin('minSum'), ...clusters, objective, iterations, converged };
}
