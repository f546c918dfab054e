// One call that finds the clusters. It surveys a sample of the distinct rows, finds k if that is not given, and keeps the
// best of the few methods that suit.

import { type Call, type CallOptions, checkOptions, part, perform } from '../../backend/call.ts';
import { pick } from '../../base/arrays.ts';
import { numberByFirstRow } from '../../base/labels.ts';
import { readSeed, rowCount } from '../../base/options.ts';
import { originOf } from '../../base/origin.ts';
import type { Centered, Clustering, Metric, Origin, Points } from '../../base/types.ts';
import { RowIndex } from '../../exact/row-index.ts';
import { nearestRows } from '../../exact/settle/nearest-rows.ts';
import { findDuplicates } from '../../space/duplicates.ts';
import { readSpace, type Space } from '../../space/space.ts';
import { sampleRows } from '../choose-k/scores.ts';
import { usualKmeans } from '../kmeans/kmeans.ts';
import { mapOf, mixtures, treeLabels } from './candidates.ts';
import { type Count, countClusters, recount } from './count.ts';
import { dithered } from './dither.ts';
import { type Candidate, judge, type MethodName } from './judge.ts';
import { SCALES } from './peaks.ts';
import { type Survey, survey } from './survey.ts';

/** Rows that are surveyed: this many, and so many for each cluster asked for. The others follow their nearest. */
const [SAMPLE, SAMPLE_EACH] = [10_000, 20];
const [FEW_VALUES, REPEATS] = [30, 5];

export interface ClusterOptions extends CallOptions {
  /** The number of clusters. Without it, that is found too. */
  k?: number;
  metric?: Metric;
  seed?: number;
}

/** It has `centers` if it is k-means'. */
export interface Cluster extends Clustering, Partial<Centered>, Origin {
  /** What was chosen. */
  method: MethodName;
  /** What was chosen and why, as a sentence. */
  reason: string;
}

type Answer = Omit<Cluster, 'backend' | 'metric'>;

/** The surveyed rows, and how many of the sample each stands for. */
interface Sites {
  rows: Int32Array;
  copies: Float64Array;
  survey: Survey;
  map?: Survey;
}

async function chooseAmong(
  space: Space,
  sites: Sites,
  { k, found }: Count,
  seed: number,
  call: Call,
): Promise<Answer> {
  const { rows, copies, survey, map } = sites;
  const { labels, sizes, centers } = await usualKmeans(space, k, undefined, seed, part(call, 0, 0.3));
  const candidates: Candidate[] = [{ method: 'kmeans', labels: pick(labels, rows) }];
  if (k <= rows.length) {
    candidates.push({ method: 'treeCut', labels: await treeLabels(survey, k, call.progress.part(0.3, 0.4)) });
    const starts = candidates.map((candidate) => candidate.labels);
    candidates.push(...(await mixtures(survey.space, copies, starts, k, part(call, 0.4, 0.8))));
    if (map)
      candidates.push({ method: 'umap', labels: await treeLabels(map, k, call.progress.part(0.8, 0.9)) });
  }
  const {
    method,
    reason,
    labels: chosen,
  } = judge(
    survey,
    found ? [...candidates.filter(({ method }) => method !== 'treeCut'), found] : candidates,
    found !== undefined,
  );
  if (method === 'kmeans') return { method, reason, labels, sizes, centers };
  const nearest =
    survey.space === space ? undefined : await nearestRows(survey.space, space, part(call, 0.9, 1));
  return { method, reason, ...numberByFirstRow(nearest ? pick(chosen, nearest) : chosen, k) };
}

async function findClusters(space: Space, k: number | undefined, seed: number, call: Call): Promise<Answer> {
  const byKmeans = async (count: number, reason: string): Promise<Answer> => {
    const { labels, sizes, centers } = await usualKmeans(
      space,
      count,
      undefined,
      seed,
      part(call, 0.9, 1),
      1,
    );
    return { method: 'kmeans', reason, labels, sizes, centers };
  };
  if (k === 1) return byKmeans(1, 'One cluster was asked for.');
  const sampled = sampleRows(space.size, Math.max(SAMPLE, SAMPLE_EACH * (k ?? 0)), seed);
  const sample = await space.gather(sampled, call.progress);
  const spread = await dithered(sample, seed, call.progress);
  const { distinct, first } = await findDuplicates(spread.rows, call.progress);
  if (distinct.length === 1)
    return byKmeans(k ?? 1, 'The rows are equal, or nearly all are, so there is nothing to choose.');
  const own = await survey(
    await spread.gather(distinct, call.progress),
    k ? 15 : Math.max(...SCALES),
    part(call, 0, 0.2),
  );
  const sites: Sites = {
    rows: pick(sampled, distinct),
    copies: new Float64Array(numberByFirstRow(first).sizes),
    survey: own,
    map: await mapOf(own, seed, part(call, 0.2, 0.5)),
  };
  let count = k ? { k, evidence: '' } : await countClusters(own, sites.map, seed, part(call, 0.5, 0.6));
  // So few distinct rows have no density, and their repeats are all that there is to go by.
  if (!count && distinct.length <= FEW_VALUES && sample.size >= REPEATS * distinct.length)
    return byKmeans(
      distinct.length,
      `Found ${distinct.length} clusters, one for each of the rows that are repeated.`,
    );
  if (!count)
    return byKmeans(
      1,
      'Found one cluster: the rows have no gap or valley, and fall into groups no better than one Gaussian or uniform noise would.',
    );
  let answer = await chooseAmong(space, sites, count, seed, part(call, 0.6, 0.9));
  const fewer =
    answer.method === 'kmeans' &&
    (await recount(own, count, pick(answer.labels, sites.rows), seed, part(call, 0.9, 0.95)));
  if (fewer) [count, answer] = [fewer, await chooseAmong(space, sites, fewer, seed, part(call, 0.95, 1))];
  const start = k ? `For ${k} clusters,` : `Found ${answer.sizes.length} clusters ${count.evidence}, and`;
  return { ...answer, reason: `${start} ${answer.reason}.` };
}

/**
 * Finds the clusters, with or without `k`, and labels every row. Without `k` it counts the peaks of density; for wide rows
 * also on a map; and failing those, goes by k-means' silhouettes. It then tries k-means, the tree cut and Gaussian
 * mixtures, and as a rule keeps the one that least often parts a row from its nearest neighbours.
 */
export async function cluster(points: Points, options: ClusterOptions = {}): Promise<Cluster> {
  checkOptions('cluster', options, ['k', 'metric', 'seed']);
  const space = readSpace(points, options.metric);
  const { metric } = originOf('cluster', options.metric);
  const k = options.k === undefined ? undefined : rowCount('k', options.k, space.size);
  const seed = readSeed(options.seed);
  const cost = 2 * new RowIndex(space).cost() * Math.min(1, SAMPLE / space.size);
  return perform(options, cost, async (call) => ({ metric, ...(await findClusters(space, k, seed, call)) }));
}
