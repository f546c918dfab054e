// Which of several clusterings into k to keep.

import { cutShare, type Survey, TIED } from './survey.ts';

export type MethodName = 'kmeans' | 'treeCut' | 'gaussianMixture' | 'densityPeaks' | 'umap';

export interface Candidate {
  method: MethodName;
  /** Of the surveyed rows. */
  labels: Int32Array;
  /** Of a mixture: whether it is sure of nearly every row, and its components lie apart. */
  sure?: boolean;
}

export interface Verdict extends Candidate {
  reason: string;
}

/** Methods that follow the graph thread the gaps that chance left in it, so they must cut this many times less. */
const HANDICAP = 1.5;
/** A cut under the first share is clean. Over the second, the clusters overlap too much for the graph to judge. */
export const [CLEAN, CROWDED] = [0.005, 0.15];
/** A clustering that cuts this many times less than k-means has found shapes, and the graph alone decides. */
const CLEARLY = 2;
/** The same for half as many neighbours, among which chance leaves more gaps. */
const CLEARLY_NEARER = 6;

const TITLES: Readonly<Record<MethodName, string>> = {
  kmeans: 'k-means',
  treeCut: 'a cut of the spanning tree',
  gaussianMixture: 'a Gaussian mixture',
  densityPeaks: 'the peaks of density',
  umap: 'the groups on a map (UMAP)',
};

function followsGraph({ method }: Candidate): boolean {
  return method !== 'kmeans' && method !== 'gaussianMixture';
}

/**
 * The first candidate is the plainest, and wins a tie. One with fewer clusters than another cannot win. A mixture does not
 * mind the columns' units and the graph does, so a sure one may cut it freely, unless the graph is what showed k.
 */
export function judge(survey: Survey, all: Candidate[], graphShowedK: boolean): Verdict {
  const countOf = ({ labels }: Candidate): number => new Set(labels).size;
  const most = Math.max(...all.map(countOf));
  const scored = all
    .filter((candidate) => countOf(candidate) === most)
    .map((candidate) => ({ ...candidate, cut: cutShare(survey, candidate.labels) }));
  const weigh = (each: (typeof scored)[0]): number => each.cut * (followsGraph(each) ? HANDICAP : 1);
  const [best] = scored.toSorted((a, b) => weigh(a) - weigh(b));
  const chose = (chosen: Candidate, why: string): Verdict => ({
    ...chosen,
    reason: `chose ${TITLES[chosen.method]}, ${why}`,
  });
  const [plain] = scored;
  if (plain.method === 'kmeans' && best.cut > CLEAN && plain.cut < CLEARLY * best.cut) {
    const nearerCut = ({ labels }: Candidate): number => cutShare(survey, labels, TIED / 2);
    const limit = Math.min(
      CLEAN,
      Math.min(...scored.filter((each) => !followsGraph(each)).map(nearerCut)) / CLEARLY_NEARER,
    );
    const threaded = scored.find((each) => nearerCut(each) < limit);
    if (threaded) return chose(threaded, 'which follows a narrow gap');
    const sure = scored.find((each) => each.sure && (!graphShowedK || each.cut < CLEARLY * plain.cut));
    if (sure) return chose(sure, 'as the clusters touch and it is sure of nearly every row');
    if (best.cut > CROWDED) return chose(plain, 'as the clusters overlap too much for their shapes to show');
  }
  return chose(
    best,
    best.cut === 0 ? 'which parts no row from its nearest neighbours' : 'which keeps near rows together best',
  );
}
