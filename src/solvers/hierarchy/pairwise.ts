import type { Pace } from '../../call/pace.ts';
import { Frame } from '../../filter/frame.ts';
import { Neighbors } from '../../filter/neighbors.ts';
import { farthestAcross } from '../../pairs/farthest.ts';
import { PairTerms } from '../../pairs/pair-terms.ts';
import { part, type Run } from '../../run.ts';
import { kNearest } from '../../settle/k-nearest.ts';
import type { Lengths } from '../../space/condensed.ts';
import type { Space } from '../../space/space.ts';
import { identity } from '../../structures/arrays.ts';
import { Candidates } from './candidates.ts';
import { mergeByChain } from './chain.ts';
import type { Forest, Merge } from './forest.ts';
import { kernelRows } from './kernel-rows.ts';
import { inOrder } from './merge-order.ts';
import { PairMeans } from './pair-means.ts';
import { hostRows } from './rows.ts';
import { TOURED, tour } from './tour.ts';

const LISTED = 32;
/** Coordinate pairs up to which a height is measured on the host even where a kernel's would do. */
const CHEAP = 2 ** 15;

/** Makes the merges that each leaf's nearest leaves can prove, and returns the shortest length and a tour. */
async function mergeNeighbors(
  space: Space,
  frame: Frame,
  forest: Forest,
  means: PairMeans,
  run: Run,
): Promise<{ shortest: number; order: Int32Array }> {
  const all = identity(space.size);
  const index = await Neighbors.of(frame, space.vectors, all, run);
  const candidates = new Candidates(forest, means, LISTED);
  const yardstick = {
    measure: (a: number, b: number) => space.length(a, b),
    toChord: frame.toChord.bind(frame),
  };
  const nearest = new Int32Array(TOURED * space.size);
  let shortest = Infinity;
  await kNearest(index, all, LISTED, { groups: all }, yardstick, run, (leaf, list) => {
    candidates.set(leaf, list);
    nearest.set(list.ids.subarray(0, Math.min(TOURED, list.size)), TOURED * leaf);
    shortest = Math.min(shortest, list.values[0]);
  });
  index.release();
  await candidates.merge(run.pace.part(1, 1));
  return { shortest, order: tour(nearest) };
}

/** Whether float64 can hold the terms of all lengths from `shortest` up, and sums of them. */
function termsFit(space: Space, frame: Frame, { law, typical }: PairTerms, shortest: number): boolean {
  const longest = space.geometry.toLength(frame.unscale(2 ** 34 * frame.dimensions ** 1.5));
  const doublings = Math.log2(Math.max(longest / typical, typical / shortest));
  return doublings * Math.abs(law.exponent) < 900;
}

/** The merges, in order, of the linkage by a power mean of a caller's own lengths. */
export async function mergeByLengths(
  lengths: Lengths,
  forest: Forest,
  exponent: number,
  pace: Pace,
): Promise<Merge[]> {
  const means = new PairMeans(lengths, forest, exponent);
  await mergeByChain(forest, means, hostRows(means), forest.roots(), pace);
  return inOrder(forest, pace.part(1, 1));
}

/**
 * The merges, in order, of the linkage by a power mean of the lengths across two clusters. Short lists make
 * the small clusters, which in few dimensions is most of the work; a chain over cached rows does the rest.
 */
export async function mergeByPairs(
  space: Space,
  forest: Forest,
  exponent: number,
  run: Run,
): Promise<Merge[]> {
  const frame = new Frame(space);
  const means = new PairMeans(space, forest, exponent);
  const terms = new PairTerms(space, frame, exponent);
  const { shortest, order } = await mergeNeighbors(space, frame, forest, means, part(run, 0, 0.25));
  const fits = termsFit(space, frame, terms, shortest);
  const rows = fits ? kernelRows(space, frame, terms, forest, run) : hostRows(means);
  await mergeByChain(forest, means, rows, order, run.pace.part(0.25, 0.9));

  const settle = ({ a, b }: Merge): number => means.settle(a, b);
  const last = part(run, 0.9, 0.9);
  for (const merge of forest.merges) {
    const { a, b } = merge;
    const cheap = a.count * b.count * frame.dimensions <= CHEAP || Math.min(a.count, b.count) < 4;
    // A greatest length is one pair's, so it is always given exactly.
    if (merge.exact || (terms.adds && !cheap)) continue;
    merge.height = cheap
      ? settle(merge)
      : await farthestAcross(space, frame, terms, [forest.members(a), forest.members(b)], last);
    merge.exact = true;
    if (last.pace.due) await last.pace.step();
  }
  return inOrder(forest, last.pace, { error: terms.error, settle });
}
