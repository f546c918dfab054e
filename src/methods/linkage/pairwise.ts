// Average, complete and power linkage, where the distance between clusters depends on every pair of their rows.

import type { Call } from '../../backend/call.ts';
import { identity } from '../../base/arrays.ts';
import type { Progress } from '../../base/progress.ts';
import { boxesHelp } from '../../exact/filter/arrange.ts';
import { Neighbors } from '../../exact/filter/neighbors.ts';
import { Quantizer } from '../../exact/filter/quantizer.ts';
import { farthestAcross } from '../../exact/pairs/farthest.ts';
import { PairTerms } from '../../exact/pairs/pair-terms.ts';
import { nearestByLength } from '../../exact/settle/nearest-by-length.ts';
import { GIVEN } from '../../space/any-space.ts';
import type { Space } from '../../space/space.ts';
import { Candidates } from './candidates.ts';
import { mergeByChain } from './chain.ts';
import type { Forest, Merge } from './forest.ts';
import { kernelRows } from './kernel-rows.ts';
import { listByRows } from './list-by-rows.ts';
import { inOrder } from './merge-order.ts';
import { PairMeans } from './pair-means.ts';
import { roomFor } from './row-cache.ts';
import { hostRows } from './rows.ts';
import { isTied } from './ties.ts';
import { TOURED, tour } from './tour.ts';

/** Neighbours listed for each leaf. Where boxes do not help, distances crowd together and a short list proves little. */
const [LISTED_WITH_BOXES, LISTED] = [24, 60];
/** Leaves in the largest cluster that lists may make, for each in a mean one: measuring candidates grows dear. */
const LARGEST_LISTED = 48;
/** Without boxes the chain wanders, and loses its rows before it needs them again unless this share fits. */
const SHARE_HELD = 0.25;
/** Coordinate pairs up to which a height is measured on the host even where a kernel's would do. */
const CHEAP = 2 ** 15;

/** Makes the merges that each leaf's nearest leaves can prove, and returns the lists, the shortest length and a tour. */
async function mergeNeighbors(
  space: Space,
  forest: Forest,
  means: PairMeans,
  call: Call,
): Promise<{ candidates: Candidates; shortest: number; order: Int32Array }> {
  const all = identity(space.size);
  const index = await Neighbors.of(space, all, call);
  const width = index.leaves > 0 ? LISTED_WITH_BOXES : LISTED;
  const candidates = new Candidates(forest, means, width);
  const nearest = new Int32Array(TOURED * space.size);
  let shortest = Infinity;
  await nearestByLength(space, index, all, width, all, call, (leaf, list) => {
    candidates.set(leaf, list);
    nearest.set(list.ids.subarray(0, Math.min(TOURED, list.size)), TOURED * leaf);
    shortest = Math.min(shortest, list.values[0]);
  });
  index.release();
  await candidates.merge(call.at(1), LARGEST_LISTED);
  return { candidates, shortest, order: tour(nearest) };
}

/** Whether float64 can hold the terms of all lengths from `shortest` up, and sums of them. */
function termsFit(
  space: Space,
  quantizer: Quantizer,
  { law, typical }: PairTerms,
  shortest: number,
): boolean {
  const longest = space.geometry.toLength(quantizer.unscale(2 ** 34 * quantizer.dimensions ** 1.5));
  const doublings = Math.log2(Math.max(longest / typical, typical / shortest));
  return doublings * Math.abs(law.exponent) < 900;
}

/** Measures the heights that are cheap to, and every greatest length, which is one pair's and so given exactly. */
async function sharpenHeights(
  space: Space,
  quantizer: Quantizer,
  forest: Forest,
  means: PairMeans,
  terms: PairTerms,
  call: Call,
): Promise<void> {
  for (const merge of forest.merges) {
    const { a, b } = merge;
    const cheap = a.count * b.count * quantizer.dimensions <= CHEAP || Math.min(a.count, b.count) < 4;
    if (merge.exact || (terms.adds && !cheap)) continue;
    merge.height = cheap
      ? means.settle(a, b)
      : await farthestAcross(space, quantizer, terms, [forest.members(a), forest.members(b)], call);
    merge.exact = true;
    if (call.due) await call.step();
  }
}

/** The merges, in order, of the linkage by a power mean of lengths that the host measures. */
async function mergeByLengths(
  lengths: Space,
  forest: Forest,
  exponent: number,
  progress: Progress,
): Promise<Merge[]> {
  const means = new PairMeans(lengths, forest, exponent);
  await mergeByChain(
    forest,
    means,
    hostRows(means),
    { order: forest.roots(), room: roomFor(forest.size) },
    progress,
  );
  return inOrder(forest, progress.at(1));
}

/**
 * The merges, in order, of the linkage by a power mean of the lengths across two clusters. Short lists make
 * the small clusters, which in few dimensions is most of the work; a chain over `room` cached entries does the rest.
 */
export async function mergeByPairs(
  space: Space,
  forest: Forest,
  exponent: number,
  call: Call,
  room = roomFor(forest.size),
): Promise<Merge[]> {
  const means = new PairMeans(space, forest, exponent);
  if (space.geometry.fold === GIVEN || isTied(means, forest.roots()))
    return mergeByLengths(space, forest, exponent, call);
  const quantizer = new Quantizer(space);
  const terms = new PairTerms(space, quantizer, exponent);
  const { candidates, shortest, order } = await mergeNeighbors(space, forest, means, call.part(0, 0.25));
  const fits = termsFit(space, quantizer, terms, shortest);
  const rows = fits ? kernelRows(space, quantizer, terms, forest, call) : hostRows(means);
  let done = 0.25;
  const crowded = (): boolean =>
    !boxesHelp(space.size, quantizer.dimensions, space.geometry.fold) && room < SHARE_HELD * forest.live ** 2;
  for (let before = Infinity; crowded() && forest.live < 0.8 * before; ) {
    const round = call.part(done, done + (0.9 - done) / 3);
    done += (0.9 - done) / 3;
    before = forest.live;
    await listByRows(forest, means, rows, candidates, round);
    await candidates.merge(round.at(1), (LARGEST_LISTED * forest.size) / before);
  }
  await mergeByChain(forest, means, rows, { order, room }, call.part(done, 0.9));
  const last = call.at(0.9);
  await sharpenHeights(space, quantizer, forest, means, terms, last);
  return inOrder(forest, last, { error: terms.error, means });
}
