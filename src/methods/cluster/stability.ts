// How firm each cluster is, as in Hennig's clusterwise stability: its method runs again on parts of the rows.

import type { Call } from '../../backend/call.ts';
import { pick } from '../../base/arrays.ts';
import { countSizes, labelCount } from '../../base/labels.ts';
import type { Space } from '../../space/space.ts';
import { sampleRows } from '../choose-k/scores.ts';
import { coordinatesOf } from '../map/coordinates.ts';
import type { Candidate, MethodName } from './candidates.ts';
import { candidatesOf } from './candidates.ts';
import { agreement, bestFirst, overlapsOf } from './scores.ts';
import { COORDINATES, surveyOf, WIDE } from './survey.ts';

/** Reruns, each on this share of at most so many of the surveyed rows. */
const [RERUNS, SHARE, POOL] = [3, 0.8, 2500];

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

/** For each cluster, the mean of its best match in each rerun. It is 0 for one that none of them meets. */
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
  const pool = pick(surveyed, sampleRows(surveyed.length, Math.max(POOL, 5 * k), seed));
  const byCenters = method === 'kmeans' || method === 'gaussianMixture';
  const given = await space.gather(pool, call);
  // Wide rows are dear to search and to reduce, so each method gets only what it uses.
  const rows = byCenters && given.rows.width > WIDE ? await coordinatesOf(given, COORDINATES, call) : given;
  for (let turn = 1; turn <= RERUNS; turn++) {
    const stage = call.part((turn - 1) / RERUNS, turn / RERUNS);
    const some = sampleRows(pool.length, Math.ceil(SHARE * pool.length), seed + turn);
    const survey = await surveyOf(rows, some, k, stage.part(0, 0.5), byCenters ? COORDINATES : 2);
    if (!survey) continue;
    const own = pick(labels, pick(pool, survey.rows));
    const present = countSizes(own, k);
    const request = { k: present.filter(Boolean).length, seed: seed + turn, only: method };
    const found = (await candidatesOf(survey, request, stage.part(0.5, 1))).at(-1) as Candidate[];
    const [closest] = bestFirst(found, (candidate) => agreement(own, candidate.labels));
    for (const [cluster, match] of bestMatches(own, k, closest.labels).entries()) {
      sums[cluster] += match;
      runs[cluster] += Math.sign(present[cluster]);
    }
  }
  return sums.map((sum, cluster) => sum / (runs[cluster] || 1));
}
