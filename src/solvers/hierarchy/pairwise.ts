import type { Pace } from '../../call/pace.ts';
import { boxesHelp } from '../../filter/arrange.ts';
import { Frame } from '../../filter/frame.ts';
import { Neighbors } from '../../filter/neighbors.ts';
import { farthestAcross } from '../../pairs/farthest.ts';
import { PairTerms } from '../../pairs/pair-terms.ts';
import { part, type Run } from '../../run.ts';
import { nearestByLength } from '../../settle/nearest-by-length.ts';
import type { Lengths } from '../../space/condensed.ts';
import type { Space } from '../../space/space.ts';
import { identity } from '../../structures/arrays.ts';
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
  run: Run,
): Promise<{ candidates: Candidates; shortest: number; order: Int32Array }> {
  const all = identity(space.size);
  const index = await Neighbors.of(space, all, run);
  const width = index.leaves > 0 ? LISTED_WITH_BOXES : LISTED;
  const candidates = new Candidates(forest, means, width);
  const nearest = new Int32Array(TOURED * space.size);
  let shortest = Infinity;
  await nearestByLength(space, index, all, width, all, run, (leaf, list) => {
    candidates.set(leaf, list);
    nearest.set(list.ids.subarray(0, Math.min(TOURED, list.size)), TOURED * leaf);
    shortest = Math.min(shortest, list.values[0]);
  });
  index.release();
  await candidates.merge(run.pace.part(1, 1), LARGEST_LISTED);
  return { candidates, shortest, order: tour(nearest) };
}

/** Whether float64 can hold the terms of all lengths from `shortest` up, and sums of them. */
function termsFit(space: Space, frame: Frame, { law, typical }: PairTerms, shortest: number): boolean {
  const longest = space.geometry.toLength(frame.unscale(2 ** 34 * frame.dimensions ** 1.5));
  const doublings = Math.log2(Math.max(longest / typical, typical / shortest));
  return doublings * Math.abs(law.exponent) < 900;
}

/** Measures the heights that are cheap to, and every greatest length, which is one pair's and so given exactly. */
async function sharpenHeights(
  space: Space,
  frame: Frame,
  forest: Forest,
  means: PairMeans,
  terms: PairTerms,
  run: Run,
): Promise<void> {
  for (const merge of forest.merges) {
    const { a, b } = merge;
    const cheap = a.count * b.count * frame.dimensions <= CHEAP || Math.min(a.count, b.count) < 4;
    if (merge.exact || (terms.adds && !cheap)) continue;
    merge.height = cheap
      ? means.settle(a, b)
      : await farthestAcross(space, frame, terms, [forest.members(a), forest.members(b)], run);
    merge.exact = true;
    if (run.pace.due) await run.pace.step();
  }
}

/** The merges, in order, of the linkage by a power mean of lengths that the host measures. */
export async function mergeByLengths(
  lengths: Lengths,
  forest: Forest,
  exponent: number,
  pace: Pace,
): Promise<Merge[]> {
  const means = new PairMeans(lengths, forest, exponent);
  await mergeByChain(
    forest,
    means,
    hostRows(means),
    { order: forest.roots(), room: roomFor(forest.size) },
    pace,
  );
  return inOrder(forest, pace.part(1, 1));
}

/**
 * The merges, in order, of the linkage by a power mean of the lengths across two clusters. Short lists make
 * the small clusters, which in few dimensions is most of the work; a chain over `room` cached entries does the rest.
 */
export async function mergeByPairs(
  space: Space,
  forest: Forest,
  exponent: number,
  run: Run,
  room = roomFor(forest.size),
): Promise<Merge[]> {
  const means = new PairMeans(space, forest, exponent);
  if (isTied(means, forest.roots())) return mergeByLengths(space, forest, exponent, run.pace);
  const frame = new Frame(space);
  const terms = new PairTerms(space, frame, exponent);
  const { candidates, shortest, order } = await mergeNeighbors(space, forest, means, part(run, 0, 0.25));
  const fits = termsFit(space, frame, terms, shortest);
  const rows = fits ? kernelRows(space, frame, terms, forest, run) : hostRows(means);
  let done = 0.25;
  const crowded = (): boolean =>
    !boxesHelp(space.size, frame.dimensions) && room < SHARE_HELD * forest.live ** 2;
  for (let before = Infinity; crowded() && forest.live < 0.8 * before; ) {
    const round = run.pace.part(done, done + (0.9 - done) / 3);
    done += (0.9 - done) / 3;
    before = forest.live;
    await listByRows(forest, means, rows, candidates, round);
    await candidates.merge(round.part(1, 1), (LARGEST_LISTED * forest.size) / before);
  }
  await mergeByChain(forest, means, rows, { order, room }, run.pace.part(done, 0.9));
  const last = part(run, 0.9, 0.9);
  await sharpenHeights(space, frame, forest, means, terms, last);
  return inOrder(forest, last.pace, { error: terms.error, settle: ({ a, b }) => means.settle(a, b) });
}
