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
import { TOUR_NEIGHBORS, tour } from './tour.ts';

/**
 * Neighbours listed per leaf. Where the k-d tree's boxes do not help, distances are nearly equal and a short list
 * proves few merges.
 */
const [LISTED_WITH_BOXES, LISTED] = [24, 60];
/**
 * Lists make no cluster over this many times the mean cluster size, because larger candidates cost too much to
 * measure.
 */
const MAX_SIZE_RATIO = 48;
/**
 * The share of the matrix that the cache must hold in many dimensions. With less, the chain's rows are evicted before
 * it needs them again.
 */
const MIN_CACHED_SHARE = 0.25;
/** Up to this many coordinate pairs, a height is measured in float64 even where the kernel's estimate would do. */
const MAX_HOST_PAIRS = 2 ** 15;

/**
 * Makes the merges that each leaf's list of neighbours can prove. Returns the lists, the shortest length, and an
 * order that keeps near leaves together.
 */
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
  const nearest = new Int32Array(TOUR_NEIGHBORS * space.size);
  let shortest = Infinity;
  await nearestByLength(space, index, all, width, all, call, (leaf, list) => {
    candidates.set(leaf, list);
    nearest.set(list.ids.subarray(0, Math.min(TOUR_NEIGHBORS, list.size)), TOUR_NEIGHBORS * leaf);
    shortest = Math.min(shortest, list.values[0]);
  });
  index.release();
  await candidates.merge(call.at(1), MAX_SIZE_RATIO);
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

/**
 * Replaces estimated heights with float64 ones where that is cheap, and always under complete linkage, where a height
 * is the length of one pair.
 */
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
    const cheap =
      a.count * b.count * quantizer.dimensions <= MAX_HOST_PAIRS || Math.min(a.count, b.count) < 4;
    if (merge.exact || (terms.adds && !cheap)) continue;
    merge.height = cheap
      ? means.settle(a, b)
      : await farthestAcross(space, quantizer, terms, [forest.members(a), forest.members(b)], call);
    merge.exact = true;
    if (call.due) await call.step();
  }
}

/** `mergeByPairs` with every length measured on the host. */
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
  const { listing, merging, ordering } = call.stages({ listing: 5, merging: 13, ordering: 2 });
  const { candidates, shortest, order } = await mergeNeighbors(space, forest, means, listing);
  const fits = termsFit(space, quantizer, terms, shortest);
  const rows = fits ? kernelRows(space, quantizer, terms, forest, call) : hostRows(means);
  let remaining = merging;
  const crowded = (): boolean =>
    !boxesHelp(space.size, quantizer.dimensions, space.geometry.fold) &&
    room < MIN_CACHED_SHARE * forest.live ** 2;
  for (let before = Infinity; crowded() && forest.live < 0.8 * before; ) {
    const { round, later } = remaining.stages({ round: 1, later: 2 });
    remaining = later;
    before = forest.live;
    await listByRows(forest, means, rows, candidates, round);
    await candidates.merge(round.at(1), (MAX_SIZE_RATIO * forest.size) / before);
  }
  await mergeByChain(forest, means, rows, { order, room }, remaining);
  const last = ordering.at(0);
  await sharpenHeights(space, quantizer, forest, means, terms, last);
  return inOrder(forest, last, { error: terms.error, means });
}
