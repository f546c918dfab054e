// The default price of a cluster. No constant serves: splitting one blob gains more than parting the last two of 25.

import type { Call } from '../../backend/call.ts';
import { identity, pick, where } from '../../base/arrays.ts';
import * as DEFAULTS from '../../base/defaults.ts';
import { findDuplicates } from '../../space/duplicates.ts';
import { unitScale } from '../../space/euclidean.ts';
import type { Space } from '../../space/space.ts';
import { sampleRows } from '../choose-k/scores.ts';
import { verdictOf } from '../cluster/cluster.ts';
import { usualKmeans } from '../kmeans/kmeans.ts';

/** Fewer distinct rows than the first do not show how many clusters they have, and the second are enough. */
const [FEWEST, SAMPLE] = [100, 3000];

/** β/α such that the number of clusters that `cluster` would find pays, and one more does not. */
export async function choosePrice(
  space: Space,
  masses: Float64Array | undefined,
  seed: number,
  call: Call,
): Promise<number> {
  const present = where(space.size, (row) => masses?.[row] !== 0);
  const drawn = await space.gather(pick(present, sampleRows(present.length, SAMPLE, seed)), call);
  const sample = await drawn.gather((await findDuplicates(drawn.rows, call)).distinct, call);
  if (sample.size < FEWEST) return DEFAULTS.beta;
  const verdict = await verdictOf(sample, identity(sample.size), undefined, seed, call);
  const k = verdict && !verdict.noise ? verdict.judged[0].k : 1;
  // No clustering lowers I/I₀ by more than 1.
  if (k === 1) return 1;
  // Only their ratios matter, and in the rows' own unit they could overflow.
  const scale = unitScale(sample.toArray().reduce((most, value) => Math.max(most, Math.abs(value)), 0));
  const scaled = sample.with(sample.toArray().map((value) => value * scale));
  const inertias: number[] = [];
  for (const count of [1, k - 1, k, k + 1])
    inertias.push((await usualKmeans(scaled, count, undefined, seed, call.at(1))).measureInertia());
  const [, fewer, found, more] = inertias.map((inertia) => Math.sqrt(inertia / inertias[0]));
  const price = Math.sqrt((fewer - found) * (found - more));
  return price > 0 ? price : DEFAULTS.beta;
}
