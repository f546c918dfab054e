// Chooses k by running a method for each k of a range, and keeping the best by a score that suits the method.

import { type CallOptions, checkOptions, perform } from '../../backend/call.ts';
import { engineOf } from '../../backend/context.ts';
import { costOf, PASS } from '../../backend/costs.ts';
import * as DEFAULTS from '../../base/defaults.ts';
import { ForelError, invalid } from '../../base/errors.ts';
import { checkNames, oneOf, readSeed, wholeNumber } from '../../base/options.ts';
import { originOf } from '../../base/origin.ts';
import { Progress } from '../../base/progress.ts';
import type { Clustering, Computed, Condensed, Metric, Points } from '../../base/types.ts';
import { hasMeans, readAnySpace } from '../../space/any-space.ts';
import { isCondensed, readCondensed } from '../../space/condensed.ts';
import { findDuplicates } from '../../space/duplicates.ts';
import { isPlain } from '../../space/geometry.ts';
import { isList, metricOf, readPoints } from '../../space/points.ts';
import type { Space } from '../../space/space.ts';
import type { GaussianMixture } from '../mixture/gaussian-mixture.ts';
import { gapsIn, judgeBy, type ScoreName, scoreFor } from './judges.ts';
import { Scorer } from './scores.ts';
import { type Range, searchK } from './search.ts';
import { type AnySeries, type MethodWithK, type OptionsOf, type ResultOf, SERIES } from './series.ts';
import { hasStructure } from './structure.ts';

interface RangeOptions<Name> extends CallOptions {
  /** The function that clusters. By default `'kmeans'`, or `'referenceSets'` where there are no means. */
  method?: Name;
  /**
   * The least and greatest k to try: by default 2 and 10, or more while the best k is among the last tried. `max` is
   * lowered to what the data allows.
   */
  min?: number;
  max?: number;
}

/** The method's own options go here too. The kind of a `'linkage'` is named `linkage`. */
export type ChooseKOptions<Name extends MethodWithK = 'kmeans'> = RangeOptions<Name> & OptionsOf<Name>;

export interface Choice<Result = Clustering> extends Computed {
  k: number;
  /** What `scores` holds. The least BIC wins, and the greatest of the others. */
  score: ScoreName;
  /** Each k that was tried, from `min` up, and its score. */
  tried: Int32Array;
  scores: Float64Array;
  /** False if the rows fall into k groups no better than one Gaussian or uniform noise would. */
  structured: boolean;
  /** What the method gives for `k`. */
  result: Result;
}

/** Options that would fix the number of clusters. */
const FIXING_OPTIONS = ['k', 'init', 'initialLabels', 'height'];
/** The share of progress for work that all k share: building a tree or dendrogram. */
const SETUP_SHARE = 0.1;
/**
 * The silhouette up to which Kaufman and Rousseeuw see no structure. Used where there are no coordinates, and so no
 * noise to compare with.
 */
const MIN_SILHOUETTE = 0.25;
/** Above this separation score the data has structure, even if its shapes would fail the k-means test. */
const CLEAR_GAPS = 0.25;

/** Copies the input, so that every k sees the same data even if the caller changes theirs meanwhile. */
function copyOf(input: Points | Condensed): Points | Condensed {
  if (isCondensed(input)) return readCondensed(input, undefined);
  const { values: data, width: dimensions } = readPoints('points', input);
  return { data, dimensions };
}

async function readRange(
  source: Space,
  progress: Progress,
  least: unknown = DEFAULTS.minK,
  most?: unknown,
): Promise<Range> {
  const min = wholeNumber('min', least, 2);
  const max = wholeNumber('max', most ?? Math.max(DEFAULTS.maxK, min), min);
  const distinct = (await findDuplicates(source.rows, progress)).distinct.length;
  // A silhouette needs a cluster of two rows.
  const allowed = Math.min(distinct, source.size - 1);
  if (allowed >= min)
    return {
      min,
      max: Math.min(max, allowed),
      limit: Math.min(most === undefined ? Math.max(max, DEFAULTS.farthestK) : max, allowed),
    };
  throw invalid(
    `choosing k from ${min} up needs ${min + 1} rows, ${min} of them distinct; there are ${source.size} and ${distinct}`,
  );
}

/**
 * Runs a method for each k from `min` to `max`, and keeps the clustering of the best score: the BIC of a mixture, the
 * separation for methods that follow gaps, and otherwise the mean silhouette. The
 * tree or dendrogram of a method that has one is built once.
 */
export async function chooseK<Name extends MethodWithK = 'kmeans'>(
  points: Points | Condensed,
  options = {} as ChooseKOptions<Name>,
): Promise<Choice<ResultOf<Name>>> {
  // This checks only that `options` is an object. The method checks the names of its own options.
  checkNames('chooseK', options, Object.keys(options ?? {}));
  const { method, min: least, max: most, context, signal, onProgress, ...rest } = options;
  checkOptions('chooseK', { signal, onProgress }, []);
  const own: Record<string, unknown> = { ...rest, metric: metricOf(points, options) };
  const fixing = FIXING_OPTIONS.find((name) => own[name] !== undefined);
  if (fixing)
    throw invalid(`chooseK has no option "${fixing}", which would fix k; min and max set its range`);
  const plain = isCondensed(points) || isPlain(own.metric);
  const name = oneOf(
    'method',
    method ?? (plain ? 'referenceSets' : undefined),
    Object.keys(SERIES) as MethodWithK[],
  );
  const series = SERIES[name] as AnySeries;
  const score = scoreFor(name, own.linkage);
  const input = copyOf(points);
  const source = readAnySpace(input, own.metric);
  if (own.metric !== undefined) own.metric = originOf('chooseK', own.metric as Metric).metric;
  if (isList(own.weights)) own.weights = Array.from(own.weights);
  const seed = readSeed(own.seed);
  const progress = Progress.start(signal);
  const range = await readRange(source, progress, least, most);

  let reported = -1;
  const stage = (from: number, span: number): CallOptions => ({
    context,
    signal,
    onProgress(done) {
      const fraction = Math.min(1, from + done * span);
      if (fraction > reported) onProgress?.(fraction);
      reported = Math.max(reported, fraction);
    },
  });

  const clusterInto = await series(input as Points, own, stage(0, SETUP_SHARE));
  const at = (done: number): CallOptions => stage(SETUP_SHARE + (1 - SETUP_SHARE) * done, 0);
  const { gapsOf } =
    score === 'silhouette'
      ? {}
      : await perform(at(0), 0, async (call) => ({ gapsOf: await gapsIn(source, seed, call) }));
  const scorer = !gapsOf
    ? await Scorer.of(source, seed, progress)
    : score === 'bic'
      ? judgeBy((result) => (result as GaussianMixture).bic, -1)
      : judgeBy(gapsOf, 1);
  const { k, result, scores, structured } = await searchK(
    range,
    scorer,
    {
      run: (k, done) =>
        clusterInto(k, at(done)).catch((error: unknown) => {
          // The options were valid at a lower k, so the error means that the data cannot give this k.
          if (k > range.min && error instanceof ForelError && error.code === 'invalid-input')
            return undefined;
          throw error;
        }),
      onBackend: (body, done) => perform(at(done), costOf(PASS, scorer.cost), body),
      async isStructured({ k, result, mean, error }) {
        if (gapsOf && gapsOf(result) > CLEAR_GAPS) return true;
        if (result.sizes.length < 2 || (score !== 'bic' && mean <= error)) return false;
        if (!hasMeans(source)) return mean > MIN_SILHOUETTE;
        return (
          await perform(at(0), 0, async (call) => ({ found: await hasStructure(source, k, seed, call) }))
        ).found;
      },
    },
    progress,
  );
  stage(1, 0).onProgress?.(1);
  signal?.throwIfAborted();
  const fallback = result.fallback ?? engineOf(context).failure;
  return {
    k,
    score,
    tried: Int32Array.from(scores, (_, turn) => range.min + turn),
    scores: Float64Array.from(scores),
    structured,
    result: result as ResultOf<Name>,
    backend: result.backend,
    ...(fallback && { fallback }),
  };
}
