/** Which of two clusterings has the better silhouette, with one answer on every backend. */
import type { Pace } from '../../call/pace.ts';
import { exactSilhouettes } from '../../solvers/sums/silhouettes.ts';
import type { Space } from '../../space/space.ts';
import { equal } from '../../structures/arrays.ts';
import { numberByFirstRow } from '../../structures/labels.ts';
import type { Clustering } from '../../types.ts';

export interface Candidate {
  k: number;
  result: Clustering;
  /** The mean silhouette, and how far it can be from the float64 one. */
  mean: number;
  error: number;
}

async function settle(candidate: Candidate, space: Space, pace: Pace): Promise<void> {
  if (candidate.error === 0) return;
  candidate.mean = (await exactSilhouettes(space, candidate.result.labels, pace)).mean;
  candidate.error = 0;
}

/**
 * Whether `next` beats `best`, which has a lower k. Means too close to call are replaced by exact ones. On a tie
 * the lower k stays, unless only `next` has as many clusters as it asked for.
 */
export async function beats(next: Candidate, best: Candidate, space: Space, pace: Pace): Promise<boolean> {
  const partition = ({ result }: Candidate): Int32Array => numberByFirstRow(result.labels).labels;
  if (equal(partition(next), partition(best))) Object.assign(next, { mean: best.mean, error: best.error });
  else if (Math.abs(next.mean - best.mean) <= next.error + best.error) {
    await settle(best, space, pace);
    await settle(next, space, pace);
  }
  if (next.mean !== best.mean) return next.mean > best.mean;
  return next.result.sizes.length === next.k && best.result.sizes.length !== best.k;
}
