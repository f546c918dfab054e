// The partial cuts of a subtree that no other beats: a Pareto frontier.

/** Storing a state takes about as long as this many comparisons. */
const STEPS_PER_STATE = 16;

/** A set of cuts: empty, one node, or the union of two sets. States share these sets and never copy them. */
export type Trail = null | number | readonly [Trail, Trail];

/**
 * One way to cut a region of the tree. The group at the region's top is *open*: it can still grow. The others are
 * closed.
 */
export interface State {
  /** The open group's edges, their total length, and its mass up to the floor. */
  edges: number;
  length: number;
  mass: number;
  /** The closed groups' means, less the removed lengths. */
  cost: number;
  trail: Trail;
}

export function joinTrails(a: Trail, b: Trail): Trail {
  return a === null || b === null ? (a ?? b) : [a, b];
}

export function cutsOf(trail: Trail): number[] {
  const cuts: number[] = [];
  const pending = [trail];
  for (let next = pending.pop(); next !== undefined; next = pending.pop()) {
    if (typeof next === 'number') cuts.push(next);
    else if (next) pending.push(...next);
  }
  return cuts;
}

/**
 * Gathers the states of one region and one number of cuts, and keeps those that can still be best. If the
 * open group ends with m edges a state costs `cost + length / m`, so among states of equal edges and
 * mass only the lower hull of (length, cost) matters, and only over the slopes that m can reach.
 */
export class Frontier {
  /** The work so far, where comparing two states is one step. */
  steps = 0;
  private readonly byEdges: (State[] | undefined)[];
  private filled: number[] = [];
  /** The most edges that the open group can still gain. */
  private room = 0;

  constructor(edges: number) {
    this.byEdges = new Array(edges + 1);
  }

  start(room: number): void {
    this.room = room;
  }

  /** Offers the union of two states of adjoining regions, whose open groups have this mass together. */
  offer(a: State, b: State, mass: number): void {
    const edges = a.edges + b.edges;
    const length = a.length + b.length;
    const cost = a.cost + b.cost;
    let rivals = this.byEdges[edges];
    if (!rivals) {
      rivals = [];
      this.byEdges[edges] = rivals;
      this.filled.push(edges);
    }
    const steepest = 1 / Math.max(1, edges);
    const flattest = 1 / Math.max(1, edges + this.room);
    for (let i = rivals.length - 1; i >= 0; i--) {
      this.steps++;
      const rival = rivals[i];
      const ifSmall = cost - rival.cost + (length - rival.length) * steepest;
      const ifLarge = cost - rival.cost + (length - rival.length) * flattest;
      if (ifSmall >= 0 && ifLarge >= 0 && mass <= rival.mass) return;
      if (ifSmall <= 0 && ifLarge <= 0 && mass >= rival.mass) {
        rivals[i] = rivals[rivals.length - 1];
        rivals.pop();
      }
    }
    this.steps += STEPS_PER_STATE;
    rivals.push({ edges, length, mass, cost, trail: joinTrails(a.trail, b.trail) });
  }

  /** The states that are left. Empties the frontier. */
  finish(): State[] {
    const states: State[] = [];
    for (const edges of this.filled) {
      appendHulls(this.byEdges[edges] as State[], states);
      this.byEdges[edges] = undefined;
    }
    this.filled = [];
    return states;
  }
}

/** Appends the lower hull of (length, cost) for each mass. */
function appendHulls(rivals: State[], states: State[]): void {
  if (rivals.length > 2) rivals.sort((a, b) => a.mass - b.mass || a.length - b.length);
  const start = states.length;
  for (const next of rivals) {
    while (states.length - start >= 2) {
      const first = states[states.length - 2];
      const middle = states[states.length - 1];
      const share = (middle.length - first.length) / (next.length - first.length);
      if (first.mass !== next.mass || middle.cost < first.cost + share * (next.cost - first.cost)) break;
      states.pop();
    }
    states.push(next);
  }
}
