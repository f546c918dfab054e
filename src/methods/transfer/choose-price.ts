// The default price of a cluster, β/α, in the concentration criterion. No constant suits all data: splitting a lone
// cluster in two lowers the scatter more than separating the last two of 25 real clusters does.

import type { Call } from '../../backend/call.ts';
import { identity, pick, where } from '../../base/arrays.ts';
import * as DEFAULTS from '../../base/defaults.ts';
import { findDuplicates } from '../../space/duplicates.ts';
import { unitScale } from '../../space/euclidean.ts';
import type { Space } from '../../space/space.ts';
import { sampleRows } from '../choose-k/scores.ts';
import { verdictOf } from '../cluster/cluster.ts';
import { usualKmeans } from '../kmeans/kmeans.ts';

/** With fewer distinct rows than this, the number of clusters cannot be estimated and the constant default is used. */
const MIN_DISTINCT_ROWS = 100;
/** The most rows that are sampled for the estimate. */
const SAMPLE = 3000;

/**
 * A price β/α at which the k that `cluster` finds is best: the k-th cluster gains more than it costs, and the next
 * does not.
 */
export async function choosePrice(
  space: Space,
  masses: Float64Array | undefined,
  seed: number,
  call: Call,
): Promise<number> {
  const present = where(space.size, (row) => masses?.[row] !== 0);
  const drawn = await space.gather(pick(present, sampleRows(present.length, SAMPLE, seed)), call);
  const sample = await drawn.gather((await findDuplicates(drawn.rows, call)).distinct, call);
  if (sample.size < MIN_DISTINCT_ROWS) return DEFAULTS.beta;
  const verdict = await verdictOf(sample, identity(sample.size), undefined, seed, call);
  const k = verdict && !verdict.noise ? verdict.judged[0].k : 1;
  // No clustering lowers I/I₀ by more than 1.
  if (k === 1) return 1;
  // The rows are rescaled because the inertias could overflow, and only their ratios matter.
  const scale = unitScale(sample.toArray().reduce((most, value) => Math.max(most, Math.abs(value)), 0));
  const scaled = sample.with(sample.toArray().map((value) => value * scale));
  const inertias: number[] = [];
  for (const count of [1, k - 1, k, k + 1])
    inertias.push((await usualKmeans(scaled, count, undefined, seed, call.at(1))).measureInertia());
  const [, fewer, found, more] = inertias.map((inertia) => Math.sqrt(inertia / inertias[0]));
  const price = Math.sqrt((fewer - found) * (found - more));
  return price > 0 ? price : DEFAULTS.beta;
}
