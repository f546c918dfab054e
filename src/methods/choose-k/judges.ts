// The scores other than the silhouette by which k is chosen. Both are the same on every backend.

import type { Call } from '../../backend/call.ts';
import { pick } from '../../base/arrays.ts';
import { numberByFirstRow } from '../../base/labels.ts';
import { RowIndex } from '../../exact/row-index.ts';
import type { Space } from '../../space/space.ts';
import { modularityIn, SMOOTHING_NEIGHBORS, separationIn } from '../cluster/scores.ts';
import { asChords } from '../cluster/survey.ts';
import { coordinatesOf } from '../map/coordinates.ts';
import { type Clusters, type Judge, SAMPLE, sampleRows } from './scores.ts';

export type ScoreName = 'silhouette' | 'bic' | 'separation';

/**
 * Methods that split at gaps and find any shape. The silhouette would favour cutting their rings and bands into
 * pieces.
 */
const BY_GAPS = ['treeCut', 'forelTree', 'densityLinkage'];

export function scoreFor(method: string, linkage: unknown): ScoreName {
  if (method === 'gaussianMixture') return 'bic';
  return BY_GAPS.includes(method) || linkage === 'single' ? 'separation' : 'silhouette';
}

/**
 * A judge for which the greatest `sign`·`measure` wins. On a tie the lower k stays, unless only the higher one gave
 * as many clusters as it asked for.
 */
export function judgeBy(measure: (result: Clusters) => number, sign: 1 | -1): Judge {
  return {
    cost: 0,
    score: async (k, result) => ({ k, result, labellings: [], mean: measure(result), error: 0 }),
    beats: async (next, best) =>
      next.mean === best.mean
        ? next.result.sizes.length === next.k && best.result.sizes.length !== best.k
        : sign * next.mean > sign * best.mean,
  };
}

/**
 * Returns a function for a clustering's separation times modularity, on a sample. That is near 0 unless gaps separate
 * sizeable clusters.
 */
export async function gapsIn(source: Space, seed: number, call: Call): Promise<(result: Clusters) => number> {
  const rows = sampleRows(source.size, SAMPLE, seed);
  const space = await source.gather(rows, call);
  const index = new RowIndex(space);
  const lists = asChords(space, await index.nearest(Math.min(SMOOTHING_NEIGHBORS, space.size - 1), call));
  const tree = asChords(space, await index.spanningTree(call));
  const separation = separationIn({ tree, lists, sample: await coordinatesOf(space, 2, call) });
  return ({ labels, sizes }) => {
    const sampled = numberByFirstRow(pick(labels, rows), sizes.length).labels;
    return Math.max(0, separation(sampled)) * Math.max(0, modularityIn(lists, sampled));
  };
}
