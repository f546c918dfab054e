// One call that finds the clusters, in four stages: a survey of the rows (survey.ts), candidates from four families of
// methods (candidates.ts), one judge (judge.ts), and one test for no structure (noise.ts).

import type { Call, CallOptions } from '../../backend/call.ts';
import { checkOptions, onHost, perform } from '../../backend/call.ts';
import { CANDIDATES, costOf } from '../../backend/costs.ts';
import { equal, pick } from '../../base/arrays.ts';
import * as DEFAULTS from '../../base/defaults.ts';
import { invalid } from '../../base/errors.ts';
import { numberByFirstRow } from '../../base/labels.ts';
import { readSeed, rowCount, wholeNumber } from '../../base/options.ts';
import { originOf } from '../../base/origin.ts';
import type { Clustering, Condensed, Metric, Origin, Points } from '../../base/types.ts';
import { RowIndex } from '../../exact/row-index.ts';
import { hasMeans } from '../../space/any-space.ts';
import { metricOf } from '../../space/points.ts';
import type { Space } from '../../space/space.ts';
import { sampleRows } from '../choose-k/scores.ts';
import { usualKmeans } from '../kmeans/kmeans.ts';
import type { MethodName } from './candidates.ts';
import { candidatesOf, treeLabels } from './candidates.ts';
import type { Extended } from './extend.ts';
import { Extender, withCenters } from './extend.ts';
import type { Judged } from './judge.ts';
import { judge } from './judge.ts';
import { isNoise } from './noise.ts';
import { reasonFor, reasonForOne, TITLES } from './reason.ts';
import { ALIKE_RAND_INDEX, agreement } from './scores.ts';
import { stabilityOf } from './stability.ts';
import type { Survey } from './survey.ts';
import { surveyOf } from './survey.ts';

/** Rows that are surveyed. The other rows are labelled from them. */
const SAMPLE = 10_000;
/** The sample grows to at least this many rows per cluster asked for. */
const SAMPLE_PER_CLUSTER = 20;
/** For the cost estimate: about how often the sample, and all rows, are compared with `k` centres. */
const [SAMPLE_PASSES, FULL_PASSES] = [60, 4];

export interface ClusterOptions extends CallOptions {
  /** The number of clusters. Without it, that is found too. */
  k?: number;
  /** Gives this one of the `alternatives`, counted from 1, in place of the best clustering. */
  alternative?: number;
  metric?: Metric;
  seed?: number;
}

export interface Alternative {
  labels: Int32Array;
  sizes: Int32Array;
  method: MethodName;
}

/** The result has `centers` if the metric has means, and a mixture's fields if a mixture labels the rows. */
export interface Cluster extends Clustering, Omit<Extended, 'method'>, Origin {
  method: MethodName;
  /** What was chosen and why, as a sentence. */
  reason: string;
  /** For each cluster, from 0 to 1: how well it is found again when its method runs on subsamples. */
  stability: Float64Array;
  /** The best coarser clustering, the best finer one, and the best other with the same k, where they exist. */
  alternatives: Alternative[];
}

export interface Verdict {
  survey: Survey;
  /** Best first. */
  judged: Judged[];
  /** Whether the rows cannot be told from noise, and so are one cluster. */
  noise: boolean;
}

/** Runs the four stages on these rows. Returns undefined if they are all equal, or too few for `k`. */
export async function verdictOf(
  space: Space,
  rows: Int32Array,
  k: number | undefined,
  seed: number,
  call: Call,
): Promise<Verdict | undefined> {
  const { surveying, proposing, testing } = call.stages({ surveying: 3, proposing: 6, testing: 1 });
  const survey = await surveyOf(space, rows, k ?? 0, surveying);
  if (!survey || survey.rows.length < (k ?? 2)) return undefined;
  const families = await candidatesOf(survey, { k, seed }, proposing);
  const judged = await judge(survey, families, k, call);
  if (k || judged.length === 0) return { survey, judged, noise: !k };
  const starts = [...new Set([judged[0].labels, (families[3] ?? families[0])[0].labels])];
  const noise = await isNoise(survey, judged[0], starts, onHost(testing));
  // Splitting noise is useful only into a few parts, so candidates with more are dropped.
  return { survey, judged: noise ? judged.filter((each) => each.k <= DEFAULTS.maxK) : judged, noise };
}

/** The best coarser, finer and same-k alternatives to `best`. Each must differ from those already taken. */
function runnersUp(best: Judged, judged: Judged[]): Judged[] {
  const taken = [best];
  for (const side of [-1, 1, 0]) {
    const isNew = ({ labels }: Judged): boolean =>
      taken.every((other) => agreement(labels, other.labels) < ALIKE_RAND_INDEX);
    const next = judged.find((each) => Math.sign(each.k - best.k) === side && isNew(each));
    if (next) taken.push(next);
  }
  return taken.slice(1);
}

/** Clusters by k-means or a tree cut, without comparing methods: for one cluster, or when there are no candidates. */
async function clusterDirectly(space: Space, k: number, seed: number, call: Call): Promise<Extended> {
  if (hasMeans(space)) {
    const { labels, sizes, centers } = await usualKmeans(space, k, undefined, seed, call, 1);
    return { method: 'kmeans', labels, sizes, centers };
  }
  if (k === 1) return { method: 'treeCut', ...numberByFirstRow(new Int32Array(space.size)) };
  const { index, places } = await new RowIndex(space).distinct(call);
  const labels = await treeLabels(await index.spanningTree(call), Math.min(k, index.size), call);
  return { method: 'treeCut', ...numberByFirstRow(pick(labels, places)) };
}

/** The answer, and then its alternatives. */
async function answersOf(
  space: Space,
  rows: Int32Array,
  k: number | undefined,
  seed: number,
  call: Call,
): Promise<(Extended & { reason: string })[]> {
  const verdict = k === 1 ? undefined : await verdictOf(space, rows, k, seed, call);
  const last = call.at(1);
  const answers: (Extended & { reason: string })[] = [];
  if (verdict?.judged.length) {
    const { survey, judged } = verdict;
    const extender = new Extender(space, survey, k ?? DEFAULTS.farthestK, last);
    for (const candidate of [judged[0], ...runnersUp(judged[0], judged)]) {
      const answer = await extender.extend(candidate);
      const { length } = answer.sizes;
      // Extending can lose a cluster, if it held only duplicates of rows that mostly lie in another.
      const isNew = answers.every(({ labels }) => !equal(labels, answer.labels));
      if (isNew && (k ? length === k : length > 1))
        answers.push({ ...answer, reason: reasonFor(candidate, length, Boolean(k)) });
    }
    extender.release();
  }
  if (answers.length > 0 && !verdict?.noise) return answers;
  const reason = k
    ? `Made ${k === 1 ? 'one cluster, as asked' : 'the clusters directly, as the distinct rows are too few to compare methods on'}.`
    : verdict
      ? reasonForOne(answers[0]?.sizes.length)
      : 'Found one cluster: the rows are equal, or nearly all are.';
  return [{ ...(await clusterDirectly(space, k ?? 1, seed, last)), reason }, ...answers];
}

/** Coordinate pairs that kernels compare: to survey a sample, to refit the answers' centres on it, and to label all rows. */
function pairsOf(index: RowIndex, sampled: number, k: number = DEFAULTS.maxK): number {
  const { size, space } = index;
  const fitting = hasMeans(space)
    ? space.vectors.width * k * (SAMPLE_PASSES * sampled + FULL_PASSES * size)
    : 0;
  return (2 * index.cost() * sampled) / size + fitting;
}

/**
 * Finds the clusters, with or without `k`, and labels every row. k-means, Gaussian mixtures, Leiden communities and
 * density each propose clusterings. The best agrees with the other methods, and has gaps between its clusters.
 */
export async function cluster(points: Points | Condensed, options: ClusterOptions = {}): Promise<Cluster> {
  checkOptions('cluster', options, ['k', 'alternative', 'metric', 'seed']);
  const index = RowIndex.of(points, metricOf(points, options));
  const { space, size } = index;
  const { metric } = originOf('cluster', metricOf(points, options));
  const k = options.k === undefined ? undefined : rowCount('k', options.k, size);
  const taken = wholeNumber('alternative', options.alternative ?? 0, 0);
  const seed = readSeed(options.seed);
  // The sample does not depend on the seed, so that all seeds judge the same rows.
  const rows = sampleRows(size, Math.max(SAMPLE, SAMPLE_PER_CLUSTER * (k ?? 0)), 0);
  return perform(options, costOf(CANDIDATES, pairsOf(index, rows.length, k)), async (call) => {
    const { choosing, rerunning } = call.stages({ choosing: 4, rerunning: 1 });
    const answers = await answersOf(space, rows, k, seed, choosing);
    if (taken >= answers.length)
      throw invalid(
        `alternative must be at most ${answers.length - 1}, the number that these rows have, not ${taken}`,
      );
    const answer = answers[taken];
    return {
      metric,
      ...(await withCenters(space, answer, call)),
      reason: taken
        ? `Took alternative ${taken}: ${answer.sizes.length} clusters by ${TITLES[answer.method]}.`
        : answer.reason,
      stability: await stabilityOf(space, rows, answer, seed, rerunning),
      alternatives: answers
        .slice(1)
        .map(({ labels, sizes, method }) => ({ labels: labels.slice(), sizes: sizes.slice(), method })),
    };
  });
}
