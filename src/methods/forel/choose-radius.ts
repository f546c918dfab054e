// The default radius of the two-stage method, from a tree cut of a sample.

import type { Call } from '../../backend/call.ts';
import { identity, pick, where } from '../../base/arrays.ts';
import { readMaxIterations } from '../../base/options.ts';
import { createRandom, shuffle } from '../../base/random.ts';
import { RowIndex } from '../../exact/row-index.ts';
import type { Space } from '../../space/space.ts';
import type { Weights } from '../../space/weights.ts';
import { adjustedRand } from '../measures/adjusted-rand.ts';
import { type CutSettings, cutTree } from '../tree-cut/cut-tree.ts';
import { moveSpheres } from './move-spheres.ts';

/** The sample has `MIN_SAMPLE` rows, or `SAMPLE_PER_CLUSTER` for each cluster if that is more. */
const MIN_SAMPLE = 8192;
const SAMPLE_PER_CLUSTER = 64;
/** The radius stops halving before the sample has more spheres than this, or than 16 per cluster if that is more. */
const MOST_SPHERES = 2048;
/** Two clusterings agree when their adjusted Rand index is above this. */
const AGREEMENT = 0.9;

export interface ChosenRadius {
  radius: number;
  /**
   * Whether the labels of all rows agree with the sample's. They may not, as unsampled noise can bridge a gap with
   * spheres.
   */
  suits(labels: Int32Array): boolean;
}

/**
 * Starts from the article's R = a/2, where a is the shortest edge that the tree cut removes from a sample. Centres
 * along a thin cluster are then up to a apart, like those across a gap. Smaller spheres keep such shapes, so R is
 * halved, down to a/16, while the sample's spheres stay few.
 */
export async function chooseRadius(
  space: Space,
  all: Weights | undefined,
  k: number,
  call: Call,
): Promise<ChosenRadius> {
  const present = where(space.size, (row) => all?.masses[row] !== 0);
  const rows = shuffle(present, createRandom(0)).subarray(0, Math.max(MIN_SAMPLE, SAMPLE_PER_CLUSTER * k));
  if (rows.length < Math.max(2, k)) return { radius: 0, suits: () => true };
  const sample = await space.gather(rows.sort(), call);
  const tree = await new RowIndex(sample).spanningTree(call);
  // The default floor is a share of the total, so the masses are brought to a mean of 1.
  const given = all && pick(all.masses, rows);
  const mean = given ? given.reduce((sum, mass) => sum + mass) / rows.length : 1;
  const masses = given?.map((mass) => mass / mean);
  const settings: CutSettings = { k: Math.max(2, k), searchBudget: 0, criterion: 'spread', masses };
  const rest = call.at(1);
  const cut = await cutTree(tree, settings, rest);
  const gap = tree.lengths[cut.cuts[0]];
  const suits = (labels: Int32Array): boolean =>
    k === 1 || rows.length === present.length || adjustedRand(pick(labels, rows), cut.labels) > AGREEMENT;
  const moving = { masses, seeds: identity(sample.size), maxIterations: readMaxIterations(undefined) };
  const most = Math.min(rows.length / 2, Math.max(MOST_SPHERES, 16 * k));
  for (const radius of [gap / 4, gap / 8, gap / 16]) {
    // Over `most` edges longer than the radius mean about as many spheres, so the slow count by FOREL is skipped.
    const scattered = tree.lengths[Math.floor(rows.length - 1 - most)] > radius;
    if (scattered || (await moveSpheres(sample, { ...moving, radius }, rest)).centers.size > most)
      return { radius: 2 * radius, suits };
  }
  return { radius: gap / 16, suits };
}
