// The third stage of `cluster`: one score for every candidate.

import { equal } from '../../base/arrays.ts';
import * as DEFAULTS from '../../base/defaults.ts';
import { countSizes, labelCount } from '../../base/labels.ts';
import type { Progress } from '../../base/progress.ts';
import { exp, log } from '../../space/logarithms.ts';
import type { Candidate, MethodName } from './candidates.ts';
import { ALIKE, agreement, bestFirst, modularityIn, separationIn } from './scores.ts';
import type { Survey } from './survey.ts';

/**
 * Weights, against 1 for agreeing with one family. They were fitted on labelled tables, embeddings and shapes. A real gap
 * must outweigh two families that cut across it; the other terms only decide among close candidates.
 */
const [GAPS, MODULARITY, SMALLEST, SURE, CHOSEN, PLAIN] = [16, 4.8, 0.9, 1, 0.4, 0.35];
/** A mixture is sure while its rows' chance of another component averages under about this. */
const DOUBT = 0.03;

/** From 0 to 1, or to 4 with one covariance for all: such a mixture cannot make itself sure by fitting a narrow core. */
function sureness({ mixture, doubt = 1 }: Candidate): number {
  return mixture ? (mixture.covariance === 'tied' ? 4 : 1) * exp(-doubt / DOUBT) : 0;
}

export interface Judged extends Candidate {
  k: number;
  score: number;
  /** Its separation times its modularity. */
  gaps: number;
  /** The methods whose own choice is much like it. */
  backers: MethodName[];
}

/**
 * The candidates, best first. A score is the sum of:
 * - its adjusted Rand index with each family's own choice, as real classes show under several methods;
 * - its separation times the root of its modularity, which is high only where gaps part large groups, of any shape;
 * - its modularity, and the logarithm of its smallest cluster's share, against one giant with crumbs;
 * - for the mixture of least BIC, how sure it is of its rows, as it sees gaps that the columns' scales hide;
 * - a little for being a family's own choice, and for k-means, the simplest.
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
    // A twin scores no more than the first, unless it is its own family's choice.
    if (!choices.includes(candidate) && judged.some((other) => equal(other.labels, labels))) continue;
    const sizes = countSizes(labels, labelCount(labels));
    const modularity = modularityIn(survey.lists, labels);
    const agreements = choices.map((choice) => agreement(labels, choice.labels));
    const apart = separation(labels);
    const score =
      agreements.reduce((sum, value) => sum + value) +
      GAPS * Math.max(0, apart) * Math.sqrt(Math.max(0, modularity)) +
      (candidate.method === 'kmeans' ? PLAIN : 0) +
      MODULARITY * modularity +
      SMALLEST * log(0.01 + Math.min(...sizes) / labels.length) +
      (choices.includes(candidate) ? CHOSEN + SURE * sureness(candidate) : 0);
    const backers = choices.filter((_, at) => agreements[at] > ALIKE).map(({ method }) => method);
    judged.push({ ...candidate, k: sizes.length, score, gaps: apart * modularity, backers });
    await progress.step();
  }
  return bestFirst(judged, ({ score }) => score);
}
