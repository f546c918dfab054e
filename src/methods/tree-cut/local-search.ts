// A good cut of a tree, by iterated local search from a greedy start.

import type { Progress } from '../../base/progress.ts';
import { createRandom } from '../../base/random.ts';
import { type Goal, greedyCuts } from './greedy.ts';
import { longestCuts } from './longest.ts';
import { ROUNDING } from './objective.ts';
import { Partition } from './partition.ts';
import type { Skeleton } from './skeleton.ts';

// Work is counted in nodes visited, never in time, so that results repeat.
/** The greedy start and the swaps may each visit `BASE_WORK` nodes, plus this many passes over the skeleton. */
const PASSES = 100;
const BASE_WORK = 10_000_000;
/** A *kick* is a random change of several cuts. This is the most work that all kicks together may take. */
const KICK_WORK = 750_000;
/** Kicks stop after this many per cut have failed in a row. */
const IDLE_KICKS = 20;
/** The most cuts that one kick adds or removes. */
const LARGEST_KICK = 3;

/**
 * A cut with a low F: greedy cuts, improved by swaps of one cut at a time. Where no swap helps, a kick
 * moves several cuts at once, and is kept if the swaps after it end lower.
 */
export async function localSearch(skeleton: Skeleton, goal: Goal, progress: Progress): Promise<number[]> {
  const maxWork = BASE_WORK + PASSES * skeleton.size;
  const { greedy, longest, swapping, kicking } = progress.stages({
    greedy: 3,
    longest: 1,
    swapping: 3,
    kicking: 3,
  });
  let start = await greedyCuts(skeleton, goal, { maxWork }, greedy);
  // Greedy cuts can take k passes. For a very large k, the longest edges are a near-linear start.
  if (start.length < goal.k - 1) start = await longestCuts(skeleton, goal, longest);
  const partition = new Partition(skeleton, start);
  await descend(partition, maxWork, swapping);
  return kickRepeatedly(partition, kicking);
}

/** Swaps until no cut has a better place. */
async function descend(partition: Partition, maxWork: number, progress: Progress): Promise<void> {
  const { scanner } = partition;
  for (let moved = true, checkedAt = scanner.work; moved; ) {
    moved = false;
    for (const node of [...partition.cuts]) {
      if (scanner.work > maxWork) return;
      if (partition.swap(node)) moved = true;
      if (scanner.work - checkedAt > 50_000) {
        checkedAt = scanner.work;
        if (progress.due) await progress.step(scanner.work / maxWork);
      }
    }
  }
}

async function kickRepeatedly(partition: Partition, progress: Progress): Promise<number[]> {
  const { scanner } = partition;
  const maxWork = scanner.work + KICK_WORK;
  const random = createRandom(0);
  const draw: Draw = (limit) => Math.floor(random() * limit);
  let best = [...partition.cuts];
  let terms = partition.measure();
  for (let idle = 0; idle < IDLE_KICKS * best.length && scanner.work < maxWork; idle++) {
    const size = 1 + draw(LARGEST_KICK);
    if (draw(2) === 0) for (let i = 0; i < size; i++) addAnywhere(partition, draw);
    else removeNeighbours(partition, size, draw);
    await descend(partition, maxWork, progress);
    const complete = resize(partition, best.length);
    if (complete) await descend(partition, maxWork, progress);

    const { means, removed } = partition.measure();
    if (complete && means - removed < terms.means - terms.removed - ROUNDING * (means + removed)) {
      best = [...partition.cuts];
      terms = { means, removed };
      idle = 0;
    } else partition.restore(best);
    if (progress.due) await progress.step(scanner.work / maxWork);
  }
  return best;
}

/** Draws a whole number below a limit. */
type Draw = (limit: number) => number;

/** Splits a random group at the best of some random edges. */
function addAnywhere(partition: Partition, draw: Draw): void {
  const { scanner, cuts } = partition;
  scanner.scan(cuts[draw(cuts.length + 1)] ?? 0);
  let best = 0;
  for (let tries = 1 + draw(scanner.count); tries > 0 && scanner.count > 1; tries--) {
    const node = scanner.members[1 + draw(scanner.count - 1)];
    if (scanner.gain[node] > (best > 0 ? scanner.gain[best] : -Infinity)) best = node;
  }
  if (best > 0) partition.add(best);
}

/** Merges a random group with some of those around it. */
function removeNeighbours(partition: Partition, count: number, draw: Draw): void {
  const { scanner, cuts } = partition;
  let node = cuts[draw(cuts.length)];
  for (let i = 0; i < count && cuts.length > 0; i++) {
    partition.remove(node);
    // `remove` has just scanned the merged group.
    const head = scanner.members[0];
    const around = head > 0 ? [head, ...scanner.border] : scanner.border;
    node = around[draw(around.length)];
  }
}

/** Removes the cheapest cuts or adds the best ones, until there are `count`. False if the floor forbids it. */
function resize(partition: Partition, count: number): boolean {
  const { cuts } = partition;
  while (cuts.length > count) {
    partition.remove(
      cuts.reduce((a, b) => (partition.costOfRemoving(b) < partition.costOfRemoving(a) ? b : a)),
    );
  }
  while (cuts.length < count) {
    const { node } = partition.bestSplit();
    if (node === 0) return false;
    partition.add(node);
  }
  return true;
}
