// How many clusters there are, and what shows it.

import { type Call, part } from '../../backend/call.ts';
import * as DEFAULTS from '../../base/defaults.ts';
import { labelCount } from '../../base/labels.ts';
import type { Space } from '../../space/space.ts';
import { Scorer, sampleRows } from '../choose-k/scores.ts';
import { searchK } from '../choose-k/search.ts';
import { hasStructure } from '../choose-k/structure.ts';
import { usualKmeans } from '../kmeans/kmeans.ts';
import { adjustedRand } from '../measures/adjusted-rand.ts';
import { MAP } from './candidates.ts';
import { islandsOf } from './islands.ts';
import { type Candidate, CLEAN, CROWDED } from './judge.ts';
import { densityPeaks, type Peaks } from './peaks.ts';
import { cutShare, type Survey } from './survey.ts';

/** Peaks that cut more of the graph than this are no nearer to clusters than to random labels. */
const NEAR_RANDOM = 0.5;
/** Two clusterings agree over this adjusted Rand index. */
const AGREEMENT = 0.75;
/** Chance breaks only shapes of fewer dimensions than this. */
const THIN = 5;

export interface Count {
  k: number;
  evidence: string;
  /** The labels that came with it. */
  found?: Candidate;
  /** Whether one Gaussian might have shown as much. */
  doubtful?: boolean;
}

const evidenceOf = (byGaps: boolean): string =>
  byGaps ? 'with gaps between them' : 'with sparser ground between them';

function countByDensity(
  survey: Survey,
  { labels, byGaps, doubtful }: Peaks,
  map?: Survey,
): Count | undefined {
  const k = labels.some(Boolean) && cutShare(survey, labels) < NEAR_RANDOM ? labelCount(labels) : 1;
  // A map clumps together fewer rows than a neighbourhood, and it tears long shapes.
  const mapped = map && islandsOf(map.tree, MAP.neighbors);
  if (mapped && labelCount(mapped) > k && cutShare(survey, mapped) < CROWDED)
    return {
      k: labelCount(mapped),
      evidence: 'that stand apart on a map of the rows',
      found: { method: 'umap', labels: mapped },
      doubtful,
    };
  return k > 1
    ? { k, evidence: evidenceOf(byGaps), found: { method: 'densityPeaks', labels }, doubtful }
    : undefined;
}

/** Rings, crescents and the like: clusters that are cleanly apart, where k-means would cut through them. */
async function countShapes(survey: Survey, seed: number, call: Call): Promise<Count | undefined> {
  const { labels, byGaps } = await densityPeaks(survey, call.progress, true);
  const k = labelCount(labels);
  if (k === 1 || cutShare(survey, labels) > CLEAN) return undefined;
  const round = await usualKmeans(survey.space, k, undefined, seed, call, 3);
  return adjustedRand(labels, round.labels) < AGREEMENT
    ? { k, evidence: evidenceOf(byGaps), found: { method: 'densityPeaks', labels } }
    : undefined;
}

/** A map shows groups too faint for the rows' own density, but also clumps of its own making, which k-means does not find. */
async function countByAgreement(
  space: Space,
  map: Survey,
  least: number,
  seed: number,
  call: Call,
): Promise<Count | undefined> {
  const { labels } = await densityPeaks(map, call.progress);
  const k = labelCount(labels);
  if (k <= least) return undefined;
  const other = await usualKmeans(space, k, undefined, seed, call, 3);
  return adjustedRand(labels, other.labels) > AGREEMENT
    ? { k, evidence: 'on which a map of the rows and k-means agree', found: { method: 'umap', labels } }
    : undefined;
}

/** By k-means' silhouettes. */
async function countByTightness(space: Space, seed: number, call: Call): Promise<Count | undefined> {
  const sample = await space.gather(sampleRows(space.size, 2000, seed), call.progress);
  const limit = Math.min(DEFAULTS.farthestK, Math.floor(sample.size / 5));
  if (limit < 2) return undefined;
  const { k, structured } = await searchK(
    { min: 2, max: Math.min(DEFAULTS.maxK, limit), limit },
    await Scorer.of(sample, seed, call.progress),
    {
      run: (k, done) => usualKmeans(sample, k, undefined, seed, part(call, done, done), 3),
      onBackend: (body, done) => body(part(call, done, done)),
      isStructured: (k) => hasStructure(sample, k, seed, part(call, 0, 0)),
    },
    call.progress,
  );
  return structured
    ? { k, evidence: 'with no gap between them, but tighter than chance would make them' }
    : undefined;
}

/** Nothing, if there is but one. */
export async function countClusters(
  survey: Survey,
  map: Survey | undefined,
  seed: number,
  call: Call,
): Promise<Count | undefined> {
  const peaks = await densityPeaks(survey, call.progress);
  const shapes = peaks.dimension < THIN && (await countShapes(survey, seed, part(call, 0, 0)));
  if (shapes) return shapes;
  const dense = countByDensity(survey, peaks, map);
  const agreed = map && (await countByAgreement(survey.space, map, dense?.k ?? 1, seed, part(call, 0, 0.5)));
  if (agreed) return agreed;
  if (dense && !dense.doubtful) return dense;
  const tight = await countByTightness(survey.space, seed, part(call, 0.5, 1));
  return tight && (dense ?? tight);
}

/** Where k-means cuts the graph cleanly and yet ignores the peaks, these are ripples that say nothing of its k. */
export async function recount(
  survey: Survey,
  { k, found }: Count,
  labels: Int32Array,
  seed: number,
  call: Call,
): Promise<Count | undefined> {
  if (!found || adjustedRand(found.labels, labels) > AGREEMENT || cutShare(survey, labels) > CROWDED)
    return undefined;
  const tight = await countByTightness(survey.space, seed, call);
  return tight && tight.k < k ? tight : undefined;
}
