// ISODATA's iterations: assign, drop the light clusters, move the centres, then split or merge.

import { equal, identity, where } from '../../base/arrays.ts';
import { groupsByFirstRow, renumber } from '../../base/labels.ts';
import type { Progress } from '../../base/progress.ts';
import type { Iterated } from '../../base/types.ts';
import type { Labelling } from '../../exact/settle/nearest-center.ts';
import type { Space } from '../../space/space.ts';
import type { Clusters } from '../kmeans/partition.ts';
import type { Fitting } from './fitting.ts';
import { Shapes } from './shapes.ts';
import { merge, split } from './split-merge.ts';

/** ISODATA's parameters. Masses are in the units of `Means`. */
export interface Rules {
  k: number;
  leastMass: number;
  splittingMass: number;
  splitDeviation: number;
  mergeDistance: number;
  maxMerges: number;
  maxIterations: number;
}

/**
 * Assigns the rows and deletes the clusters under `leastMass`, until none is left to delete. With `follow`, the
 * remaining centres move to their means each time.
 */
async function assignAndDelete(
  fitting: Fitting,
  start: Space,
  leastMass: number,
  follow: boolean,
  progress: Progress,
): Promise<{ centers: Space; state: Labelling }> {
  const { means } = fitting;
  for (let centers = start; ; ) {
    const state = await fitting.assign(centers, progress);
    const masses = Array.from(state.counts, (_, group) => means.mass(state, group));
    const heavy = where(centers.size, (group) => masses[group] > 0 && masses[group] >= leastMass);
    const kept = heavy.length > 0 ? heavy : [masses.indexOf(masses.reduce((a, b) => Math.max(a, b)))];
    centers = follow ? means.centers(state, kept) : centers.pick(kept);
    if (kept.length === masses.length) return { centers, state };
  }
}

/** The centres after an iteration's splits, or if there are none, its merges. */
async function reshape(
  centers: Space,
  shapes: Shapes,
  odd: boolean,
  rules: Rules,
  progress: Progress,
): Promise<Space> {
  const few = centers.size <= rules.k / 2;
  if (few || (odd && centers.size < 2 * rules.k)) {
    const widest = shapes.widest();
    const loose = shapes.loose();
    const chosen = where(
      centers.size,
      (group) =>
        widest[group].length > rules.splitDeviation &&
        (few || (loose[group] && shapes.masses[group] > rules.splittingMass)),
    );
    if (chosen.length > 0) return split(centers, widest, chosen);
  }
  return merge(centers, shapes.masses, rules.mergeDistance, rules.maxMerges, progress);
}

/** Iterates from `start` until two iterations in a row change nothing, then assigns every row once more. */
export async function runIsodata(
  fitting: Fitting,
  start: Space,
  rules: Rules,
  whole: Progress,
): Promise<Clusters & Iterated> {
  const { maxIterations } = rules;
  let centers = start;
  let iterations = 0;
  let quiet = 0;
  let before: Int32Array = new Int32Array(0);
  while (quiet < 2 && iterations++ < maxIterations) {
    // How many iterations there will be is unknown; most runs take a few dozen.
    const done = iterations / (iterations + 21);
    const progress = whole.at(done);
    const { centers: moved, state } = await assignAndDelete(
      fitting,
      centers,
      rules.leastMass,
      true,
      progress,
    );
    const settled = moved.size === centers.size && equal(state.labels, before);
    // Clusters are numbered as in the result at every iteration, so that ties are broken the same way in both.
    const order = fitting.keepsOrder ? identity(moved.size) : groupsByFirstRow(state.labels, moved.size);
    before = renumber(state.labels, order, moved.size);
    centers = moved.pick(order);
    if (iterations === maxIterations) break;
    centers = await reshape(
      centers,
      await Shapes.of(fitting, centers, before, progress),
      iterations % 2 === 1,
      rules,
      progress,
    );
    quiet = settled && centers.size === moved.size ? quiet + 1 : 0;
    await progress.step();
  }
  const last = await assignAndDelete(fitting, centers, rules.leastMass, false, whole.at(1));
  return { ...fitting.clusters(last.centers, last.state.labels), iterations, converged: quiet === 2 };
}
