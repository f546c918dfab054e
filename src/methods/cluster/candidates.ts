// The clusterings that `cluster` chooses among.

import { type Call, part } from '../../backend/call.ts';
import { dot, pick } from '../../base/arrays.ts';
import type { Progress } from '../../base/progress.ts';
import { euclidean } from '../../space/euclidean.ts';
import { Space } from '../../space/space.ts';
import { embed } from '../map/embed.ts';
import { type Fit, Fitter } from '../mixture/fitter.ts';
import { cutTree } from '../tree-cut/cut-tree.ts';
import type { Candidate } from './judge.ts';
import { SCALES } from './peaks.ts';
import { type Survey, survey } from './survey.ts';

/** A map is drawn of rows with more columns than this, if there are so many of them. */
const [WIDE, FEWEST_MAPPED] = [8, 200];
export const MAP = { dimensions: 2, neighbors: 15, epochs: 200, minDistance: 0 };
const MIXTURE = { covariance: 'auto', tolerance: 1e-4, maxIterations: 50 } as const;
/** The products in one pass of a spherical mixture, up to which one is tried. */
const MOST_PRODUCTS = 2 ** 24;
/** A mixture is sure if its rows' doubt averages under this, and its means are so many standard deviations apart. */
const [DOUBT, APART] = [0.02, 2];

export async function treeLabels({ tree }: Survey, k: number, progress: Progress): Promise<Int32Array> {
  return (await cutTree(tree, { k, criterion: 'spread', searchBudget: 5e5 }, progress)).labels;
}

/** The survey of a map of the rows, if they are wide. */
export async function mapOf(
  { space, indices, lengths, count }: Survey,
  seed: number,
  call: Call,
): Promise<Survey | undefined> {
  if (space.vectors.width <= WIDE || space.size < FEWEST_MAPPED) return undefined;
  const isNear = (_: number, at: number): boolean => at % count < MAP.neighbors;
  const lists = { count: MAP.neighbors, indices: indices.filter(isNear), lengths: lengths.filter(isNear) };
  const values = await embed(space, lists, { ...MAP, seed }, part(call, 0, 0.9));
  const map = new Space(euclidean(MAP.dimensions), { size: space.size, width: MAP.dimensions, values });
  return survey(map, Math.max(...SCALES), part(call, 0.9, 1));
}

/** Whether each mean is far from every other, by the other's own covariance. A core inside a halo is not. */
function liesApart({ means, factors, full, proportions }: Fit): boolean {
  const width = means.length / proportions.length;
  const gap = new Float64Array(width);
  const squareTo = (a: number, b: number): number => {
    for (let c = 0; c < width; c++) gap[c] = means[a * width + c] - means[b * width + c];
    const whitened = gap.map((x, r) =>
      full ? dot(gap, factors.subarray((b * width + r) * width)) : x * factors[b * width + r],
    );
    return dot(whitened, whitened);
  };
  return proportions.every((_, a) => proportions.every((_, b) => a === b || squareTo(a, b) > APART * APART));
}

/** A mixture from each start, the one of least BIC first. `copies` weigh the rows. */
export async function mixtures(
  space: Space,
  copies: Float64Array,
  starts: Int32Array[],
  k: number,
  call: Call,
): Promise<Candidate[]> {
  if (space.vectors.values.length * k > MOST_PRODUCTS) return [];
  const fitter = await Fitter.of(space, { masses: copies, unit: 1 }, k, call);
  const found: (Candidate & { bic: number })[] = [];
  for (const [turn, start] of starts.entries()) {
    const progress = call.progress.part(turn / starts.length, (turn + 1) / starts.length);
    const { fit, labels, memberships } = await fitter.label(
      await fitter.fit(start, k, MIXTURE, progress, 2 ** 25),
      false,
      progress,
    );
    const chances = pick(
      memberships,
      labels.map((label, row) => row * fit.proportions.length + label),
    );
    const doubt = 1 - chances.reduce((sum, chance) => sum + chance) / labels.length;
    found.push({ method: 'gaussianMixture', labels, bic: fit.bic, sure: doubt < DOUBT && liesApart(fit) });
  }
  fitter.release();
  return found
    .sort((a, b) => a.bic - b.bic)
    .map((each, rank) => ({ ...each, sure: each.sure && rank === 0 }));
}
