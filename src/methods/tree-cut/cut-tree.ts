// Chooses the edges to remove: it shrinks the tree to the edges that may be cut, finds a good cut by local search,
// and then tries to prove one best.

import { pick } from '../../base/arrays.ts';
import { invalid } from '../../base/errors.ts';
import { numberByFirstRow } from '../../base/labels.ts';
import type { Progress } from '../../base/progress.ts';
import type { Edges } from '../../base/types.ts';
import { Bound } from './bound.ts';
import { chooseFloor, exactMasses } from './floor.ts';
import { localSearch } from './local-search.ts';
import { longestCuts } from './longest.ts';
import { measureCut } from './objective.ts';
import { OptimalCutSearch } from './optimal-cut.ts';
import { rootTree } from './rooted.ts';
import { contract, groupNodes } from './skeleton.ts';

export const CRITERIA = ['spread', 'longest'] as const;

export interface CutSettings {
  /** From 1 to the number of vertices. */
  k: number;
  minClusterSize?: number;
  criterion: (typeof CRITERIA)[number];
  searchBudget?: number;
  /** Each vertex's non-negative mass, by default 1. The *floor*, `minClusterSize`, is the least mass of a cluster. */
  masses?: Float64Array;
}

export interface Cut {
  labels: Int32Array;
  /** Vertices in each cluster. */
  sizes: Int32Array;
  /** F of this cut, under either criterion. */
  objective: number;
  /** Whether this cut is proved the best by its criterion. */
  optimal: boolean;
  /** The removed edges' indices, rising. */
  cuts: Int32Array;
  /** The floor that was used. It is 0 only where `masses` are too light for 1. */
  minClusterSize: number;
}

/**
 * Removes k-1 edges of a tree, given in the order of edges, so that every group meets the size floor.
 *
 * `'spread'` seeks the least F = Σ groups (mean edge length inside, 0 for one vertex) - Σ removed lengths.
 * It is `optimal` if the exact search ended within its budget. Cuts whose F differs only by rounding are
 * ties, and the first one found stays.
 *
 * `'longest'` goes through the edges from last to first and removes each one after which the floor can
 * still be met. Of equal edges the later goes first, so that a floor of 1 gives single linkage. That rule
 * has one answer and needs no search, so it is always `optimal`, although its F need not be the least.
 */
export async function cutTree(tree: Edges, settings: CutSettings, progress: Progress): Promise<Cut> {
  const { k, criterion } = settings;
  const { rooting, flooring, searching } = progress.stages({
    rooting: 1,
    flooring: 1,
    searching: 7,
    labelling: 1,
  });
  const size = tree.lengths.length + 1;
  const unit = unitOf(tree.lengths.at(-1) ?? 0);
  const lengths = divide(tree.lengths, unit);
  const masses = exactMasses(size, settings.masses);
  const rooted = rootTree(tree);
  await rooting.step(1);
  const { floor, slack } = await chooseFloor(rooted, masses, k, settings.minClusterSize, flooring);
  const skeleton = contract(rooted, lengths, masses, floor);
  const goal = { k, slack };
  await flooring.step(1);

  let nodes: readonly number[] = [];
  let optimal = true;
  if (k === 1 || k === skeleton.size) {
    nodes = Array.from(skeleton.longestFirst.subarray(0, k - 1));
  } else if (criterion === 'longest') {
    nodes = await longestCuts(skeleton, goal, searching);
  } else {
    const { local, exact } = searching.stages({ local: 3, exact: 4 });
    const start = await localSearch(skeleton, goal, local);
    const heaviest = settings.masses ? masses.each.reduce((a, b) => Math.max(a, b)) : 1;
    const bound = new Bound(skeleton, lengths, heaviest, k - 1);
    const search = new OptimalCutSearch(
      skeleton,
      bound,
      start,
      settings.searchBudget ?? defaultBudget(size, k),
    );
    optimal = await search.run(exact);
    nodes = search.cuts;
  }
  await searching.step(1);

  const { means, removed } = measureCut(skeleton, nodes);
  const objective = (means - removed) * unit;
  if (!Number.isFinite(objective)) throw invalid('the objective F overflows; scale the data down');
  return {
    ...numberByFirstRow(pick(groupNodes(skeleton, nodes), skeleton.nodeOf), k),
    objective,
    optimal,
    cuts: pick(skeleton.edge, nodes).sort(),
    minClusterSize: floor,
  };
}

/**
 * The default `searchBudget`: ample to prove the best cut of a small job, and about a hundredth of a second for any
 * other.
 */
function defaultBudget(size: number, k: number): number {
  return size <= 500 && k <= 5 ? 200_000_000 : 500_000;
}

/** A power of two near the longest edge: dividing by it rounds nothing, and then no sum overflows. */
function unitOf(longest: number): number {
  return 2 ** Math.min(1023, Math.max(-1022, Math.floor(Math.log2(longest))));
}

function divide(values: Float64Array, unit: number): Float64Array {
  const scaled = new Float64Array(values.length);
  for (let i = 0; i < values.length; i++) scaled[i] = values[i] / unit;
  return scaled;
}
