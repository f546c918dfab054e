// The best cut of a tree, by dynamic programming over subtrees with branch and bound.

import type { Progress } from '../../base/progress.ts';
import type { Bound, Outlook, Region } from './bound.ts';
import { cutsOf, Frontier, joinTrails, type State } from './frontier.ts';
import { meanLength, measureCut, ROUNDING } from './objective.ts';
import type { Skeleton } from './skeleton.ts';

/** The fixed cost of merging two regions, in steps of the search budget. */
const STEPS_PER_MERGE = 128;
const STEPS_BETWEEN_PAUSES = 20_000;

interface Table extends Region {
  /** Entry j holds the region's states with j cuts. */
  states: State[][];
}

/**
 * Finds the least F by dynamic programming, from the leaves up. Each region keeps the states that can still beat the
 * best known cut. A state with all k-1 cuts is a complete solution, and becomes the best known.
 */
export class OptimalCutSearch {
  /** The best cut known. */
  cuts: readonly number[];
  /** The F that a solution must be under: the best known, less a margin for rounding. */
  private target: number;
  private readonly margin: number;
  private readonly skeleton: Skeleton;
  private readonly bound: Bound;
  private readonly frontier: Frontier;
  private readonly budget: number;
  private pauseAt = 0;

  constructor(skeleton: Skeleton, bound: Bound, start: readonly number[], budget: number) {
    const { means, removed } = measureCut(skeleton, start);
    this.cuts = start;
    this.margin = ROUNDING * (means + removed);
    this.target = means - removed - this.margin;
    this.skeleton = skeleton;
    this.bound = bound;
    this.frontier = new Frontier(skeleton.nodeOf.length - 1);
    this.budget = budget;
  }

  /** True if the search ended within its budget, which proves `cuts` the best. */
  async run(progress: Progress): Promise<boolean> {
    const { size, parent } = this.skeleton;
    if ((size - 1) * STEPS_PER_MERGE > this.budget) return false;
    // In reverse preorder, the regions that wait for more children form a stack.
    const waiting: Table[] = [];
    const take = (node: number): Table =>
      waiting.at(-1)?.top === node ? (waiting.pop() as Table) : this.single(node);

    for (let node = size - 1; node > 0; node--) {
      const lower = this.lift(take(node));
      for (const _ of this.merge(take(parent[node]), lower, waiting)) {
        if (this.frontier.steps > this.budget) return false;
        this.pauseAt = Math.min(this.budget, this.frontier.steps + STEPS_BETWEEN_PAUSES);
        if (progress.due) await progress.step(Math.max(1 - node / size, this.frontier.steps / this.budget));
      }
    }
    return true;
  }

  private single(node: number): Table {
    const mass = this.skeleton.mass[node];
    const edges = this.skeleton.innerEdges[node];
    const length = this.skeleton.innerLength[node];
    const states = [[{ edges, length, mass: Math.min(mass, this.skeleton.floor), cost: 0, trail: null }]];
    const first = this.skeleton.end[node];
    return { top: node, first, nodes: 1, mass, edges, length, holdsLongEdge: false, states };
  }

  /** Extends a whole subtree, in place, by the edge to its parent: kept in the open group, or cut. */
  private lift(table: Table): Table {
    const { floor, edge, longestFirst } = this.skeleton;
    const { top, states } = table;
    const length = this.skeleton.length[top];
    for (let cuts = states.length - 1; cuts >= 0; cuts--) {
      let closed: State | undefined;
      let cost = Infinity;
      for (const state of states[cuts]) {
        const ifClosed = state.cost + meanLength(state.length, state.edges) - length;
        if (state.mass >= floor && ifClosed < cost) {
          closed = state;
          cost = ifClosed;
        }
        state.edges++;
        state.length += length;
      }
      if (!closed) continue;
      states[cuts + 1] ??= [];
      states[cuts + 1].push({ edges: 0, length: 0, mass: 0, cost, trail: joinTrails(closed.trail, top) });
    }
    table.edges++;
    table.length += length;
    table.holdsLongEdge ||= edge[top] >= edge[longestFirst[this.cuts.length - 1]];
    return table;
  }

  /** Joins a lifted subtree to its parent's region and pushes the result. Yields when it is time to pause. */
  private *merge(upper: Table, lower: Table, results: Table[]): Generator<void> {
    const { frontier } = this;
    const wanted = this.cuts.length;
    const merged: Table = {
      top: upper.top,
      first: lower.top,
      nodes: upper.nodes + lower.nodes,
      mass: upper.mass + lower.mass,
      edges: upper.edges + lower.edges,
      length: upper.length + lower.length,
      holdsLongEdge: upper.holdsLongEdge || lower.holdsLongEdge,
      states: [],
    };
    const longest = this.bound.longestOutside(merged);
    frontier.steps += STEPS_PER_MERGE + (merged.holdsLongEdge ? wanted : 0);
    if (frontier.steps > this.pauseAt) yield;

    const most = Math.min(wanted, upper.states.length + lower.states.length - 2);
    for (let cuts = 0; cuts <= most; cuts++) {
      const outlook = this.bound.outlook(merged, wanted - cuts, longest);
      if (outlook) {
        frontier.start(outlook.room);
        const mostAbove = Math.min(cuts, upper.states.length - 1);
        for (let above = Math.max(0, cuts - lower.states.length + 1); above <= mostAbove; above++) {
          frontier.steps++;
          for (const state of upper.states[above]) {
            this.combine(state, lower.states[cuts - above], outlook, cuts === wanted);
            if (frontier.steps > this.pauseAt) yield;
          }
        }
      }
      merged.states.push(frontier.finish());
    }
    while (merged.states.at(-1)?.length === 0) merged.states.pop();
    results.push(merged);
  }

  private combine(a: State, others: State[], outlook: Outlook, complete: boolean): void {
    const { floor } = this.skeleton;
    const cost = a.cost + outlook.base;
    const length = a.length + outlook.spare;
    const edges = a.edges + outlook.room;
    this.frontier.steps += others.length;
    for (const b of others) {
      const mass = Math.min(floor, a.mass + b.mass);
      const least = cost + b.cost + meanLength(length + b.length, edges + b.edges);
      if (mass < outlook.mass || least >= this.target) continue;
      if (complete) {
        this.cuts = cutsOf(joinTrails(a.trail, b.trail));
        this.target = least - this.margin;
      } else this.frontier.offer(a, b, mass);
    }
  }
}
