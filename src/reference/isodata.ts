import type { Centered, Clustering, Iterated, Origin, Points } from '../base/types.ts';
import {
  type AdaptiveOptions,
  assignAll,
  closePairs,
  defaultThresholds,
  meanOf,
  startOf,
  widestAxis,
} from './adaptive.ts';
import { groupsOf, indexOfLeast } from './labels.ts';
import { readRows } from './rows.ts';
import { flatSample, type Sample, weighted } from './sample.ts';
import { checkK } from './start.ts';

export interface IsodataOptions extends AdaptiveOptions {
  minClusterSize?: number;
  splitDeviation?: number;
  maxMerges?: number;
}

export interface Isodata extends Clustering, Centered, Iterated, Origin {
  splitDeviation: number;
  mergeDistance: number;
}

/**
 * Assigns the rows and deletes clusters that weigh less than `least`, repeating until none is deleted. One cluster is
 * always kept.
 */
function prune(
  sample: Sample,
  centers: number[][],
  least: number,
  update: boolean,
): { centers: number[][]; labels: number[] } {
  const labels = sample.assign(centers);
  const masses = centers.map((_, group) => weighted(sample, sample.members(labels, group)));
  const kept = [...centers.keys()].filter((group) => masses[group] > 0 && masses[group] >= least);
  if (kept.length === 0) kept.push(indexOfLeast(masses.map((mass) => -mass)));
  const next = kept.map((group) =>
    update ? sample.centroid(sample.members(labels, group)) : centers[group],
  );
  return kept.length === centers.length ? { centers: next, labels } : prune(sample, next, least, update);
}

/**
 * ISODATA. Each iteration assigns the rows, deletes light clusters, then splits wide clusters or merges close ones. It
 * stops when two iterations in a row change nothing.
 */
export function isodata(points: Points, options: IsodataOptions): Isodata {
  const { init, minClusterSize = 0, maxMerges = 2, maxIterations = 300 } = options;
  const sample = flatSample(points, options);
  const k = checkK(options.k ?? (init && readRows(init).length), sample.rows.length);
  let centers = startOf(sample, k, options);
  const defaults = defaultThresholds(sample, centers);
  const { splitDeviation = defaults.splitDeviation, mergeDistance = defaults.mergeDistance } = options;

  const split = (parts: number[][], masses: number[]): number[][] => {
    const sums = parts.map((members, j) =>
      weighted(sample, members, (row) => sample.measure.length(row, centers[j])),
    );
    const mean = sums.reduce((a, b) => a + b) / masses.reduce((a, b) => a + b);
    const halves = centers.map((center, j) => {
      const { axis, deviation, length } = widestAxis(sample, parts[j], center);
      const loose =
        sums[j] / masses[j] > mean * (1 + 2 ** -40) && masses[j] > 2 * (Math.max(1, minClusterSize) + 1);
      if (!(length > splitDeviation && (centers.length <= k / 2 || loose))) return [center];
      return [-1, 1].map((side) => center.map((x, c) => (c === axis ? x + (side * deviation) / 2 : x)));
    });
    return [...halves.map(([lower]) => lower), ...halves.flatMap((pair) => pair.slice(1))];
  };
  const merge = (masses: number[]): number[][] => {
    const merged = centers.map((center) => [center]);
    const used = new Set<number>();
    for (const { a, b } of closePairs(sample, centers, mergeDistance)) {
      if (used.size === 2 * maxMerges || used.has(a) || used.has(b)) continue;
      merged[a] = [meanOf([centers[a], centers[b]], [masses[a], masses[b]])];
      merged[b] = [];
      used.add(a).add(b);
    }
    return merged.flat();
  };

  let iterations = 0;
  let quiet = 0;
  let before: number[] = [];
  while (quiet < 2 && iterations++ < maxIterations) {
    const { centers: updated, labels } = prune(sample, centers, minClusterSize, true);
    const settled = updated.length === centers.length && labels.every((label, row) => label === before[row]);
    const groups = groupsOf(labels, init ? 'rising' : 'by first row');
    before = labels.map((label) => groups.indexOf(label));
    centers = groups.map((group) => updated[group]);
    if (iterations === maxIterations) break;
    const parts = groups.map((group) => sample.members(labels, group));
    const masses = parts.map((members) => weighted(sample, members));
    if (centers.length <= k / 2 || (iterations % 2 === 1 && centers.length < 2 * k))
      centers = split(parts, masses);
    if (centers.length === groups.length) centers = merge(masses);
    quiet = settled && centers.length === groups.length ? quiet + 1 : 0;
  }
  const result = assignAll(sample, prune(sample, centers, minClusterSize, false).centers, Boolean(init));
  return {
    ...sample.origin('isodata'),
    ...result,
    splitDeviation,
    mergeDistance,
    iterations,
    converged: quiet === 2,
  };
}
