// Hennig's clusterwise stability: how well each cluster is found again when its method runs on subsamples.

import type { Call } from '../../backend/call.ts';
import { pick } from '../../base/arrays.ts';
import * as DEFAULTS from '../../base/defaults.ts';
import { countSizes, labelCount } from '../../base/labels.ts';
import type { Space } from '../../space/space.ts';
import { sampleRows } from '../choose-k/scores.ts';
import { coordinatesOf } from '../map/coordinates.ts';
import type { Candidate, MethodName } from './candidates.ts';
import { candidatesOf } from './candidates.ts';
import { agreement, bestFirst, overlapsOf } from './scores.ts';
import { MAX_COORDINATES, surveyOf, WIDE_COLUMNS } from './survey.ts';

const RERUNS = 3;
/** All reruns draw from one pool of the surveyed rows, of this size or 5 rows per cluster. */
const POOL_ROWS = 2500;
/** The share of the pool in each rerun. */
const RERUN_SHARE = 0.8;

/** For each cluster, its greatest Jaccard index with a cluster of `other`. */
function bestMatches(labels: Int32Array, count: number, other: Int32Array): Float64Array {
  const width = labelCount(other);
  const [sizes, otherSizes] = [countSizes(labels, count), countSizes(other, width)];
  const matches = new Float64Array(count);
  for (const [pair, shared] of overlapsOf(labels, other)) {
    const cluster = Math.floor(pair / width);
    matches[cluster] = Math.max(
      matches[cluster],
      shared / (sizes[cluster] + otherSizes[pair % width] - shared),
    );
  }
  return matches;
}

/** For each cluster, its best Jaccard index averaged over the reruns. It is 0 if no rerun sampled the cluster. */
export async function stabilityOf(
  space: Space,
  surveyed: Int32Array,
  { labels, sizes, method }: { labels: Int32Array; sizes: Int32Array; method: MethodName },
  seed: number,
  call: Call,
): Promise<Float64Array> {
  const k = sizes.length;
  if (k === 1) return Float64Array.of(1);
  const [sums, runs] = [new Float64Array(k), new Float64Array(k)];
  const pool = pick(surveyed, sampleRows(surveyed.length, Math.max(POOL_ROWS, 5 * k), seed));
  const byCenters = method === 'kmeans' || method === 'gaussianMixture';
  const given = await space.gather(pool, call);
  // Rows with many columns are slow to search and to reduce, so only the methods that fit centres get full
  // coordinates.
  const rows =
    byCenters && given.rows.width > WIDE_COLUMNS ? await coordinatesOf(given, MAX_COORDINATES, call) : given;
  // Only the density peaks need long lists of neighbours.
  const needs = {
    mostCoordinates: byCenters ? MAX_COORDINATES : 2,
    neighbors: method === 'densityPeaks' ? undefined : DEFAULTS.nearest,
  };
  for (let rerun = 1; rerun <= RERUNS; rerun++) {
    const { surveying, proposing } = call.items(rerun - 1, RERUNS).stages({ surveying: 1, proposing: 1 });
    const some = sampleRows(pool.length, Math.ceil(RERUN_SHARE * pool.length), seed + rerun);
    const survey = await surveyOf(rows, some, k, surveying, needs);
    if (!survey) continue;
    const own = pick(labels, pick(pool, survey.rows));
    const present = countSizes(own, k);
    const request = { k: present.filter(Boolean).length, seed: seed + rerun, only: method };
    const found = (await candidatesOf(survey, request, proposing)).at(-1) as Candidate[];
    const [closest] = bestFirst(found, (candidate) => agreement(own, candidate.labels));
    for (const [cluster, match] of bestMatches(own, k, closest.labels).entries()) {
      sums[cluster] += match;
      runs[cluster] += Math.sign(present[cluster]);
    }
  }
  return sums.map((sum, cluster) => sum / (runs[cluster] || 1));
}
