// The third stage of `cluster`: one score for every candidate.

import { equal } from '../../base/arrays.ts';
import * as DEFAULTS from '../../base/defaults.ts';
import { countSizes, labelCount } from '../../base/labels.ts';
import type { Progress } from '../../base/progress.ts';
import { exp, log } from '../../space/logarithms.ts';
import type { Candidate, MethodName } from './candidates.ts';
import { ALIKE_RAND_INDEX, agreement, bestFirst, modularityIn, separationIn } from './scores.ts';
import type { Survey } from './survey.ts';

// The weights of a score's terms, where full agreement with one family counts 1. They were fitted on labelled tables,
// embeddings and shapes. A real gap must outweigh two families that cut across it; the other terms only decide among
// close candidates.
const GAPS_WEIGHT = 16;
const MODULARITY_WEIGHT = 4.8;
const SMALLEST_SHARE_WEIGHT = 0.9;
const CONFIDENCE_WEIGHT = 1;
const FAMILY_CHOICE_BONUS = 0.4;
const KMEANS_BONUS = 0.35;
/** A mixture's confidence falls by a factor of e for each such step in its `doubt`. */
const DOUBT_SCALE = 0.03;

/**
 * How clearly a mixture assigns its rows, from 0 to 1. A tied covariance counts four times, because it cannot inflate
 * its confidence by fitting one narrow component.
 */
function confidenceOf({ mixture, doubt = 1 }: Candidate): number {
  return mixture ? (mixture.covariance === 'tied' ? 4 : 1) * exp(-doubt / DOUBT_SCALE) : 0;
}

export interface Judged extends Candidate {
  k: number;
  score: number;
  /** Its separation times its modularity. */
  gaps: number;
  /** The methods whose family's own choice is nearly the same clustering. */
  backers: MethodName[];
}

/**
 * Scores the candidates and returns them best first. A score is a weighted sum of:
 * - the adjusted Rand index with each family's own choice, as several methods tend to find real classes;
 * - separation times the root of modularity, which is high only where gaps separate large clusters, of any shape;
 * - modularity, and the logarithm of the smallest cluster's share, which penalise one giant cluster with tiny ones;
 * - for the mixture of least BIC, its confidence, as a mixture finds gaps that the columns' scales hide;
 * - small bonuses for a family's own choice, and for k-means, the simplest method.
 */
export async function judge(
  survey: Survey,
  families: Candidate[][],
  k: number | undefined,
  progress: Progress,
): Promise<Judged[]> {
  const suits = ({ labels }: Candidate): boolean =>
    k ? labelCount(labels) === k : labelCount(labels) > 1 && labelCount(labels) <= DEFAULTS.farthestK;
  const suited = families.map((family) => family.filter(suits));
  const choices = suited.flatMap((family) => family.slice(0, 1));
  const separation = separationIn(survey);
  const judged: Judged[] = [];
  for (const candidate of suited.flat()) {
    const { labels } = candidate;
    // A duplicate candidate is skipped, unless it earns the bonus for being its family's own choice.
    if (!choices.includes(candidate) && judged.some((other) => equal(other.labels, labels))) continue;
    const sizes = countSizes(labels, labelCount(labels));
    const modularity = modularityIn(survey.lists, labels);
    const agreements = choices.map((choice) => agreement(labels, choice.labels));
    const apart = separation(labels);
    const score =
      agreements.reduce((sum, value) => sum + value) +
      GAPS_WEIGHT * Math.max(0, apart) * Math.sqrt(Math.max(0, modularity)) +
      (candidate.method === 'kmeans' ? KMEANS_BONUS : 0) +
      MODULARITY_WEIGHT * modularity +
      SMALLEST_SHARE_WEIGHT * log(0.01 + Math.min(...sizes) / labels.length) +
      (choices.includes(candidate) ? FAMILY_CHOICE_BONUS + CONFIDENCE_WEIGHT * confidenceOf(candidate) : 0);
    const backers = choices.filter((_, at) => agreements[at] > ALIKE_RAND_INDEX).map(({ method }) => method);
    judged.push({ ...candidate, k: sizes.length, score, gaps: apart * modularity, backers });
    await progress.step();
  }
  return bestFirst(judged, ({ score }) => score);
}
