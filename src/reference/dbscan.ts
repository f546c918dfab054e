import { invalid, show } from '../base/errors.ts';
import type { Clustering, Origin, Points } from '../base/types.ts';
import { components, type Edge } from './graph.ts';
import { clustering, groupsOf, indexOfLeast } from './labels.ts';
import { Sample, type SampleOptions } from './sample.ts';

export interface DbscanOptions extends SampleOptions {
  radius: number;
  minPoints?: number;
}

export interface Dbscan extends Clustering, Origin {
  core: Int32Array;
  radius: number;
}

/** The lowest index of the least length, or -1 if none is within `radius`. */
function nearestWithin(lengths: number[], radius: number): number {
  const nearest = indexOfLeast(lengths);
  return lengths[nearest] <= radius ? nearest : -1;
}

/**
 * DBSCAN. A core row has positive weight, and a total weight of at least `minPoints` within `radius`. Clusters are the
 * connected components of core rows within the radius of each other. Every row joins its nearest core row within the
 * radius, or is noise.
 */
export function dbscan(points: Points, options: DbscanOptions): Dbscan {
  const { radius, minPoints = 5 } = options;
  if (!(radius >= 0)) throw invalid(`radius must be a number of at least 0, not ${show(radius)}`);
  if (!Number.isInteger(minPoints) || minPoints < 1) {
    throw invalid(`minPoints must be a whole number of at least 1, not ${show(minPoints)}`);
  }
  const sample = new Sample(points, options);
  const { rows, weights, measure } = sample;
  const lengths = rows.map((a) => rows.map((b) => measure.length(a, b)));
  const massAround = (row: number): number =>
    weights.reduce((sum, weight, other) => (lengths[row][other] <= radius ? sum + weight : sum), 0);
  const core = [...rows.keys()].filter((row) => weights[row] > 0 && massAround(row) >= minPoints);

  const edges: Edge[] = core.flatMap((from) =>
    core.map((to) => ({ from, to, length: lengths[from][to] })).filter(({ length }) => length <= radius),
  );
  const component = components(rows.length, edges);
  const labels = lengths.map((all) => {
    const nearest = nearestWithin(
      core.map((row) => all[row]),
      radius,
    );
    return nearest < 0 ? -1 : component[core[nearest]];
  });
  const groups = groupsOf(labels, 'by first row').filter((group) => group >= 0);
  return { ...sample.origin('dbscan'), ...clustering(labels, groups), core: Int32Array.from(core), radius };
}
