/** Wording for the parts of a result, shared by the command, its report and the demo. */
import type { ScoreName } from '../choose-k/judges.ts';
import type { Alternative } from '../cluster/cluster.ts';
import { TITLES } from '../cluster/reason.ts';

export const SCORE_TITLES: Readonly<Record<ScoreName, string>> = {
  silhouette: 'best mean silhouette',
  bic: 'least BIC',
  separation: 'best separation by gaps',
};

export const STABILITY =
  'Stability is how much of a cluster is found again in a part of the rows, from 0 to 1. Under 0.6, do not rely on it.';

export function alternativeTitle({ sizes, method }: Alternative): string {
  return `${sizes.length} clusters by ${TITLES[method]}`;
}
