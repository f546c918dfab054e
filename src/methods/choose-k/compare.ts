/** Which of two clusterings has the better silhouette, with one answer on every backend. */

import { equal } from '../../base/arrays.ts';
import { numberByFirstRow } from '../../base/labels.ts';
import type { Progress } from '../../base/progress.ts';
import type { Clustering } from '../../base/types.ts';
import type { Space } from '../../space/space.ts';
import { exactSilhouettes } from '../mean-distances/silhouettes.ts';

export interface Candidate {
  k: number;
  result: Clustering;
  /** The mean silhouette, and how far it can be from the float64 one. */
  mean: number;
  error: number;
}

async function settle(candidate: Candidate, space: Space, progress: Progress): Promise<void> {
  if (candidate.error === 0) return;
  candidate.mean = (await exactSilhouettes(space, candidate.result.labels, progress)).mean;
  candidate.error = 0;
}

/**
 * Whether `next` beats `best`, which has a lower k. Means too close to call are replaced by exact ones. On a tie
 * the lower k stays, unless only `next` has as many clusters as it asked for.
 */
export async function beats(
  next: Candidate,
  best: Candidate,
  space: Space,
  progress: Progress,
): Promise<boolean> {
  const partition = ({ result }: Candidate): Int32Array => numberByFirstRow(result.labels).labels;
  if (equal(partition(next), partition(best))) Object.assign(next, { mean: best.mean, error: best.error });
  else if (Math.abs(next.mean - best.mean) <= next.error + best.error) {
    await settle(best, space, progress);
    await settle(next, space, progress);
  }
  if (next.mean !== best.mean) return next.mean > best.mean;
  return next.result.sizes.length === next.k && best.result.sizes.length !== best.k;
}
