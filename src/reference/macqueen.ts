import type { Centered, Clustering, Iterated, Origin, Points } from '../base/types.ts';
import {
  type AdaptiveOptions,
  assignAll,
  closePairs,
  defaultThresholds,
  meanOf,
  startOf,
} from './adaptive.ts';
import { indexOfLeast } from './labels.ts';
import { readRows } from './rows.ts';
import { flatSample } from './sample.ts';
import { checkK } from './start.ts';

export interface MacqueenOptions extends AdaptiveOptions {
  newClusterDistance?: number;
}

export interface Macqueen extends Clustering, Centered, Iterated, Origin {
  mergeDistance: number;
  newClusterDistance: number;
}

/** A cluster: its rows, and the `init` centres merged into it, which weigh 1 each during the first pass. */
interface Cluster {
  members: number[];
  given: number[][];
  center: number[];
}

/**
 * Takes the rows one at a time. One farther than `newClusterDistance` from every centre starts a cluster, and any
 * other goes to its nearest. Then the closest centres merge while they are under `mergeDistance` apart.
 */
export function macqueen(points: Points, options: MacqueenOptions): Macqueen {
  const { init, maxIterations = 300 } = options;
  const sample = flatSample(points, options);
  const { rows, weights, measure } = sample;
  const start = startOf(sample, checkK(options.k ?? (init && readRows(init).length), rows.length), options);
  const defaults = defaultThresholds(sample, start);
  const { mergeDistance = defaults.runningMergeDistance, newClusterDistance = defaults.newClusterDistance } =
    options;
  let clusters: Cluster[] = start.map((center) =>
    init ? { members: [], given: [center], center } : { members: [rows.indexOf(center)], given: [], center },
  );
  const centers = (): number[][] => clusters.map(({ center }) => center);
  const ownerOf = (row: number): Cluster | undefined => clusters.find(({ members }) => members.includes(row));
  const partition = (): string =>
    clusters
      .map(({ members }) => members.join())
      .sort()
      .join(' ');
  const settle = (): void => {
    clusters = clusters.filter(({ members, given }) => members.length + given.length > 0);
    for (const cluster of clusters) {
      const { members, given } = cluster;
      members.sort((a, b) => a - b);
      cluster.center = meanOf(
        [...members.map((row) => rows[row]), ...given],
        [...members.map((row) => weights[row]), ...given.map(() => 1)],
      );
    }
    const [pair] = closePairs(sample, centers(), mergeDistance);
    if (!pair) return;
    clusters[pair.a].members.push(...clusters[pair.b].members.splice(0));
    clusters[pair.a].given.push(...clusters[pair.b].given.splice(0));
    settle();
  };

  let iterations = 0;
  let converged = false;
  for (; !converged && iterations < maxIterations; iterations++) {
    const before = partition();
    for (const [row, point] of rows.entries()) {
      const owner = ownerOf(row);
      if (weights[row] === 0 || (iterations === 0 && owner)) continue;
      let nearest = indexOfLeast(centers().map((center) => measure.square(point, center)));
      if (measure.length(point, clusters[nearest].center) > newClusterDistance) {
        nearest = clusters.push({ members: [], given: [], center: point }) - 1;
      }
      if (clusters[nearest] === owner) continue;
      owner?.members.splice(owner.members.indexOf(row), 1);
      clusters[nearest].members.push(row);
      settle();
    }
    for (const cluster of clusters) cluster.given = [];
    settle();
    converged = partition() === before;
    if (!init) clusters.sort((a, b) => a.members[0] - b.members[0]);
  }
  const result = assignAll(sample, centers(), Boolean(init));
  return {
    ...sample.origin('macqueen'),
    ...result,
    mergeDistance,
    newClusterDistance,
    iterations,
    converged,
  };
}
