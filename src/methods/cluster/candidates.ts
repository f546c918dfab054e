// The second stage of `cluster`: four families of methods, each of which gives clusterings of several sizes.

import { type Call, onHost } from '../../backend/call.ts';
import { equal, pick } from '../../base/arrays.ts';
import * as DEFAULTS from '../../base/defaults.ts';
import { addScaled } from '../../base/eigen.ts';
import { labelCount, numberByFirstRow } from '../../base/labels.ts';
import type { Progress } from '../../base/progress.ts';
import { createRandom } from '../../base/random.ts';
import type { Edges } from '../../base/types.ts';
import { Quantizer } from '../../exact/filter/quantizer.ts';
import { RowIndex } from '../../exact/row-index.ts';
import { NearestCenter } from '../../exact/settle/nearest-center.ts';
import { exp, log } from '../../space/logarithms.ts';
import type { Space } from '../../space/space.ts';
import { sampleRows } from '../choose-k/scores.ts';
import { usualKmeans } from '../kmeans/kmeans.ts';
import type { Clusters } from '../kmeans/partition.ts';
import { bestOfRestarts } from '../kmeans/restarts.ts';
import type { Start } from '../kmeans/start.ts';
import { communitiesOf, finerThan } from '../leiden/communities.ts';
import type { Affinity } from '../leiden/merges.ts';
import { BY_MODULARITY, BY_RESOLUTION, mergeDown } from '../leiden/merges.ts';
import { cutDendrogram } from '../linkage/cut-dendrogram.ts';
import { mergesOf } from '../linkage/dendrogram.ts';
import { joinRows } from '../linkage/joins.ts';
import { standardAxes } from '../map/coordinates.ts';
import type { FitSettings } from '../mixture/fitter.ts';
import { Fitter } from '../mixture/fitter.ts';
import type { MixtureModel } from '../mixture/mixture-model.ts';
import { likeliestOf, modelOfFit } from '../mixture/mixture-model.ts';
import { cutTree } from '../tree-cut/cut-tree.ts';
import { densityPeaks } from './peaks.ts';
import { bestFirst, meanSilhouette, modularityIn, separationIn } from './scores.ts';
import type { Survey } from './survey.ts';

export type MethodName = 'kmeans' | 'gaussianMixture' | 'leiden' | 'densityPeaks' | 'treeCut';

export interface Candidate {
  method: MethodName;
  /** Of the surveyed rows, numbered from 0 with no gaps. */
  labels: Int32Array;
  /** A mixture's components, in the survey's coordinates. */
  mixture?: MixtureModel;
  /** For a mixture, the mean probability that a row belongs to a component other than its label. */
  doubt?: number;
}

interface Request {
  /** Without it, a family tries several numbers of clusters. */
  k?: number;
  seed: number;
  /** The candidates of the families that have already run. */
  earlier: Candidate[][];
}

/** A family of methods. It returns its candidates with its own choice first. */
type Family = (survey: Survey, request: Request, call: Call) => Promise<Candidate[]>;

/** The numbers of clusters to try: each up to 10, then about a fifth more at a time. */
const SIZES = [2, 3, 4, 5, 6, 7, 8, 9, 10, 12, 15, 18, 22, 27, 33, 40, 50, 64, 80, 100];
/** Rows sampled to measure the silhouettes of k-means. */
const SILHOUETTE_ROWS = 800;
/** The search over rising k ends after this many in a row bring no better score. */
const PATIENCE = 9;
/** The greatest k for which mixtures start from every k-means candidate, and from slices. */
const MAX_START_K = 6;
/** Principal axes along which slices are tried. */
const SLICE_AXES = 4;
/** Scores are divided by k to this power. Cuts of a continuum all have similar silhouettes, so a small k wins. */
const K_PENALTY = 0.15;
/**
 * A mixture ranks last if a component has under this share of the mean component's rows. BIC rewards a component for a
 * few odd rows, such as those whose gaps were filled with one value.
 */
const MIN_RELATIVE_SIZE = 0.05;
/** The gain in modularity that ends Leiden's rounds. It is loose, as the next resolution goes on from the result. */
const LEIDEN_TOLERANCE = 3e-3;
const MIXTURE_SETTINGS = { covariance: 'auto', tolerance: 1e-3, maxIterations: 40 } as const;

/** The fewest rows per cluster, on average, for k-means and for a tree cut, which can show a gap among very few. */
const [ROWS_PER_CENTER, ROWS_PER_CUT] = [8, 3];

const sizesFor = ({ sample }: Survey, rowsEach: number): number[] =>
  SIZES.filter((k) => k === 2 || k <= sample.size / rowsEach);

function candidate(method: MethodName, groups: Int32Array): Candidate {
  return { method, labels: numberByFirstRow(groups, labelCount(groups)).labels };
}

/** A short run of k-means from `start`. Any further restarts are seeded, and the best run is kept. */
export function kmeansFrom(
  space: Space,
  start: Start,
  restarts: number,
  seed: number,
  call: Call,
): Promise<Clusters> {
  const settings = {
    large: false,
    jancey: false,
    reseed: true,
    maxIterations: 30,
    tolerance: DEFAULTS.tolerance,
  };
  return bestOfRestarts(space, undefined, { ...settings, start, restarts, random: createRandom(seed) }, call);
}

/** Returns a function from the sample's labels to their mean silhouette, estimated on a subsample. */
function silhouetteIn(sample: Space): (labels: Int32Array) => number {
  const rows = sampleRows(sample.size, SILHOUETTE_ROWS, 0);
  const lengths = Array.from(rows, (a) =>
    new Float64Array(rows.length).map((_, b) => sample.length(a, rows[b]) / SILHOUETTE_ROWS),
  );
  const sums = new Float64Array(rows.length);
  return (all) => {
    const labels = pick(all, rows);
    return meanSilhouette(labels, (cluster) => {
      sums.fill(0);
      for (let row = 0; row < rows.length; row++)
        if (labels[row] === cluster) addScaled(sums, lengths[row], 1);
      return sums;
    });
  };
}

/**
 * Finds round clusters by k-means, started from cuts of Ward's linkage so that it depends little on the seed. Prefers
 * the greatest silhouette times modularity.
 */
const byCenters: Family = async (survey, { k, seed }, call) => {
  const { sample, coordinates, lists } = survey;
  const merges = mergesOf(await joinRows(new RowIndex(sample), 'ward', call));
  const sizes = k ? [k] : sizesFor(survey, ROWS_PER_CENTER);
  const silhouette = k ? () => 0 : silhouetteIn(sample);
  const nearest = new NearestCenter(coordinates, new Quantizer(coordinates), Math.max(...sizes), call);
  const found: (Candidate & { score: number })[] = [];
  for (const size of sizes) {
    const start = { k: size, labels: cutDendrogram({ merges }, { k: size }).labels };
    const fit = await kmeansFrom(sample, start, size <= DEFAULTS.maxK ? 3 : 1, seed, call);
    const next = candidate('kmeans', (await nearest.assign(sample.with(fit.centers), call)).labels);
    found.push({
      ...next,
      score:
        silhouette(fit.labels) *
        Math.max(0.01, modularityIn(lists, next.labels, 10)) *
        exp(-K_PENALTY * log(size)),
    });
    if (
      size > DEFAULTS.maxK &&
      found.indexOf(bestFirst(found, ({ score }) => score)[0]) < found.length - PATIENCE
    )
      break;
  }
  nearest.release();
  return bestFirst(found, ({ score }) => score);
};

/** Runs one-dimensional k-means along each standardised principal axis, and returns the labels of least inertia. */
async function slicesOf(axes: Space[], k: number, seed: number, call: Call): Promise<Int32Array> {
  const fits = [];
  for (const axis of axes) fits.push(await usualKmeans(axis, k, undefined, seed, call, 1));
  return bestFirst(fits, (fit) => -fit.measureInertia())[0].labels;
}

/**
 * Finds elongated or unequal clusters by Gaussian mixtures, and prefers the least BIC. Starts from the other
 * families' clusterings, and from slices along an axis, which find parallel clusters that the others cut across.
 */
const byMixtures: Family = async ({ sample, sampled, coordinates }, { k, seed, earlier }, call) => {
  const few = (earlier[0] ?? []).filter(({ labels }) => labelCount(labels) <= MAX_START_K);
  const starts = [...new Set([...few, ...earlier.map(([first]) => first)])].map(
    ({ labels }): [Int32Array, FitSettings] => [
      numberByFirstRow(pick(labels, sampled), labels.length).labels,
      MIXTURE_SETTINGS,
    ],
  );
  const axes = await standardAxes(sample, SLICE_AXES, call);
  for (const size of k ? [k] : [2, 3, 4, 5])
    if (size <= MAX_START_K && axes.length > 1 && sample.size > 8 * sample.rows.width)
      starts.push([await slicesOf(axes, size, seed, call), { ...MIXTURE_SETTINGS, covariance: 'tied' }]);
  const fitter = await Fitter.of(sample, undefined, k ?? MAX_START_K, call);
  const found: (Candidate & { bic: number })[] = [];
  for (const [at, [start, settings]] of starts.entries()) {
    if (
      labelCount(start) > DEFAULTS.farthestK ||
      starts.slice(0, at).some(([other, how]) => how === settings && equal(other, start))
    )
      continue;
    const fit = await fitter.fit(start, labelCount(start), settings, call, 2 ** 22);
    const mixture = modelOfFit(fitter.rows, fit);
    const { labels, memberships } = await likeliestOf(mixture, coordinates, call);
    const doubt =
      1 -
      labels.reduce((sum, label, row) => sum + memberships[row * fit.proportions.length + label], 0) /
        labels.length;
    const spurious = !k && Math.min(...fit.proportions) * fit.proportions.length < MIN_RELATIVE_SIZE;
    found.push({
      ...candidate('gaussianMixture', labels),
      mixture,
      bic: spurious ? Number.MAX_VALUE : fit.bic,
      doubt,
    });
  }
  fitter.release();
  return bestFirst(found, ({ bic }) => -bic);
};

/** Finds Leiden communities in the neighbour graph, at falling resolutions. Prefers high modularity and separation. */
const byCommunities: Family = async (survey, { k, seed }, progress) => {
  const { network, space, lists } = survey;
  const random = createRandom(seed);
  if (k) {
    const fine = await finerThan(network, k, random, progress);
    const merge = async (affinity: Affinity): Promise<Candidate> =>
      candidate('leiden', await mergeDown(network, space, fine, k, affinity, progress));
    return [await merge(BY_MODULARITY), await merge(BY_RESOLUTION)];
  }
  const found: Int32Array[] = [];
  for (const resolution of [2, 1, 0.5, 0.25, 0.1, 0.03])
    found.push(await communitiesOf(network, resolution, random, progress, found.at(-1), LEIDEN_TOLERANCE));
  const separation = separationIn(survey);
  const score = (labels: Int32Array): number => modularityIn(lists, labels, 10) * (1 + separation(labels));
  return bestFirst(found, score).map((labels) => candidate('leiden', labels));
};

export async function treeLabels(tree: Edges, k: number, progress: Progress): Promise<Int32Array> {
  return (await cutTree(tree, { k, criterion: 'spread', searchBudget: 1e4 }, progress)).labels;
}

/** Finds shapes separated by gaps or low density. Prefers density peaks that match any given `k`, then tree cuts. */
const byValleys: Family = async (survey, { k }, progress) => {
  const peaks = (await densityPeaks(survey, progress)).map((labels) => candidate('densityPeaks', labels));
  const cuts: Candidate[] = [];
  for (const size of k ? [k] : sizesFor(survey, ROWS_PER_CUT).filter((each) => each <= DEFAULTS.maxK))
    cuts.push(candidate('treeCut', await treeLabels(survey.tree, size, progress)));
  return [...peaks.filter(({ labels }) => !k || labelCount(labels) === k), ...cuts];
};

/** For each method, the families that must run: any that it starts from, then its own. */
const FAMILIES_FOR: Readonly<Record<MethodName, Family[]>> = {
  kmeans: [byCenters],
  gaussianMixture: [byCenters, byMixtures],
  leiden: [byCommunities],
  densityPeaks: [byValleys],
  treeCut: [byValleys],
};

/** The clusterings of each family, or of just those that `only` needs. The fits are small, so they run on the CPU. */
export async function candidatesOf(
  survey: Survey,
  { k, seed, only }: { k?: number; seed: number; only?: MethodName },
  call: Call,
): Promise<Candidate[][]> {
  const families = only
    ? FAMILIES_FOR[only]
    : [byCenters, byCommunities, byValleys, ...(survey.wide ? [] : [byMixtures])];
  const earlier: Candidate[][] = [];
  for (const [at, family] of families.entries()) {
    earlier.push(await family(survey, { k, seed, earlier }, onHost(call).at(at / families.length)));
    await call.step((at + 1) / families.length);
  }
  return earlier;
}
