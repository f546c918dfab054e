import type { Nearest } from '../backend.ts';
import type { Neighbors, Tags } from '../filter/neighbors.ts';
import { part, type Run } from '../run.ts';
import type { Space } from '../space/space.ts';
import { everyNth, identity, where } from '../structures/arrays.ts';
import type { EdgeList } from '../structures/edge-list.ts';
import { UnionFind } from '../structures/union-find.ts';
import { Settler } from './settler.ts';

/** Candidates kept for each point, and asked for when they all tie. */
export const KEPT = 8;
const ON_TIES = 64;
/** One point in this many searches first, so that the rest start with a short reach. */
const SCOUTS = 16;

/** Makes an edge's length max(d(a, b), core(a), core(b)). */
export interface Reachability {
  /** By position. */
  cores: Float64Array;
  /** Each position's nearest others by plain chord, `KEPT` slots or more. They spare the first search. */
  nearest?: Nearest;
}

/**
 * Borůvka's rounds: every component takes its shortest edge out, by (length, lower row, higher row).
 *
 * Each point keeps a few candidates and a lower bound on every other foreign point. Components only
 * grow, so the bound stays true, and a point searches again only when its bound could still win.
 *
 * With core distances ties abound, and any shortest edge is taken. The edges of a round can then close a cycle,
 * but only of equal lengths, so dropping the last still leaves a least tree.
 */
class Boruvka {
  private readonly space: Space;
  private readonly index: Neighbors;
  private readonly settler: Settler;
  private readonly size: number;
  private readonly cores?: Float64Array;
  /** The cores as squared chords. */
  private readonly traits?: Float32Array;
  /** Slots a point. A search fills the last `KEPT` of them. */
  private readonly width: number;
  private readonly candidates: Int32Array;
  private readonly chords: Float32Array;
  /** Each point's first candidate that may still be foreign. */
  private readonly head: Uint8Array;
  private readonly unlisted: Float64Array;
  /** By component: an upper bound on its shortest edge's chord, and the best edge so far. */
  private readonly reach: Float64Array;
  private readonly bestLength: Float64Array;
  private readonly bestFrom: Int32Array;
  private readonly bestTo: Int32Array;
  private groups: Int32Array;
  /** The largest component sits each round out: the others' edges join it anyway. */
  private resting = -1;

  constructor(space: Space, index: Neighbors, reachability?: Reachability) {
    const size = index.rows.length;
    const { cores, nearest } = reachability ?? {};
    this.space = space;
    this.index = index;
    this.settler = new Settler(index);
    this.size = size;
    this.cores = cores;
    this.traits = cores && new Float32Array(cores.map((core) => index.frame.toChord(core) ** 2));
    this.width = nearest ? nearest.targets.length / size : KEPT;
    this.candidates = new Int32Array(size * this.width);
    this.chords = new Float32Array(size * this.width);
    this.head = new Uint8Array(size);
    this.unlisted = new Float64Array(size);
    this.reach = new Float64Array(size);
    this.bestLength = new Float64Array(size);
    this.bestFrom = new Int32Array(size);
    this.bestTo = new Int32Array(size);
    this.groups = identity(size);
  }

  async run(run: Run, edges: EdgeList, nearest?: Nearest): Promise<void> {
    const { size } = this;
    const sets = new UnionFind(size);
    if (nearest && this.traits) {
      for (let p = 0; p < size; p++) {
        this.adopt(p, nearest, this.traits);
        if (p % 4096 === 4095) await run.pace.step();
      }
    } else await this.list(this.groups, part(run, 0, 0.5), false);
    for (let components = size, done = 0.5; components > 1; done += (1 - done) / 5) {
      const round = part(run, done, done + (1 - done) / 5);
      this.beginRound();
      // An edge as short as a point's core closes that point, which no float32 bound can.
      if (this.cores) this.offerListed();
      if (components < size || nearest) await this.relist(round);
      this.offerListed();
      await this.settle(round);
      components -= this.takeBest(sets, edges);
      this.regroup(sets.roots());
      await round.pace.step(1);
    }
  }

  // Passes over all points are methods of their own, which the engine compiles far sooner than an async body.
  private beginRound(): void {
    this.reach.fill(Infinity);
    this.bestFrom.fill(-1);
    for (let p = 0; p < this.size; p++) this.advance(p);
  }

  /** Adds each component's best edge, and returns how many joined two. */
  private takeBest(sets: UnionFind, edges: EdgeList): number {
    const { bestFrom, bestTo, bestLength } = this;
    const { rows } = this.index;
    let taken = 0;
    for (let group = 0; group < this.size; group++) {
      if (bestFrom[group] < 0 || !sets.union(bestFrom[group], bestTo[group])) continue;
      edges.add(rows[bestFrom[group]], rows[bestTo[group]], bestLength[group]);
      taken++;
    }
    return taken;
  }

  private get tags(): Tags {
    return { groups: this.groups, traits: this.traits };
  }

  /** Takes a list by plain chord as a point's first candidates, sorted again by their keys with the cores. */
  private adopt(p: number, { targets, keys }: Nearest, traits: Float32Array): void {
    const { candidates, chords, width, index } = this;
    const start = p * width;
    const own = traits[p];
    for (let next = start; next < start + width; next++) {
      const q = targets[next];
      const chord = Math.fround(Math.sqrt(Math.max(keys[next], own, q < 0 ? 0 : traits[q])));
      let at = next;
      for (; at > start && chords[at - 1] > chord; at--) {
        chords[at] = chords[at - 1];
        candidates[at] = candidates[at - 1];
      }
      chords[at] = chord;
      candidates[at] = q;
    }
    this.unlisted[p] = index.frame.lower(Math.sqrt(keys[start + width - 1]), index.points.slack[p]);
  }

  private regroup(groups: Int32Array): void {
    const sizes = new Int32Array(this.size);
    this.groups = groups;
    this.resting = 0;
    for (let p = 0; p < groups.length; p++) {
      if (++sizes[groups[p]] > sizes[this.resting]) this.resting = groups[p];
    }
  }

  /** Drops a point's candidates that have joined it, and bounds both ends' reach by the next. */
  private advance(p: number): void {
    const { groups, candidates, reach, width } = this;
    const group = groups[p];
    let slot = this.head[p];
    for (; slot < width; slot++) {
      const q = candidates[p * width + slot];
      if (q < 0 || groups[q] === group) continue;
      const upper = this.index.frame.upper(this.chords[p * width + slot], this.index.points.slack[p]);
      if (upper < reach[group]) reach[group] = upper;
      if (upper < reach[groups[q]]) reach[groups[q]] = upper;
      break;
    }
    this.head[p] = slot;
  }

  /** Whether a point's core shows that none of its edges is shorter than its component's best. */
  private isOutdone(p: number, group = this.groups[p]): boolean {
    return this.cores !== undefined && this.bestFrom[group] >= 0 && this.cores[p] >= this.bestLength[group];
  }

  /** Whether a point's unlisted neighbours could give its component's shortest edge. */
  private isOpen(p: number): boolean {
    const group = this.groups[p];
    return group !== this.resting && this.unlisted[p] <= this.reach[group] && !this.isOutdone(p);
  }

  private openPoints(): Int32Array {
    return where(this.size, (p) => this.isOpen(p));
  }

  private async list(points: Int32Array, run: Run, limited: boolean): Promise<void> {
    if (points.length === 0) return;
    const { index, groups } = this;
    // Searches reach past what this round needs, so that the bound they leave serves later ones.
    const limit = (i: number): number => 2 * (this.reach[groups[points[i]]] + index.points.slack[points[i]]);
    this.keep(points, await index.find(points, KEPT, this.tags, run, limited ? limit : undefined));
  }

  private keep(points: Int32Array, { targets, keys }: Nearest): void {
    const { index, candidates, chords, width } = this;
    for (let i = 0; i < points.length; i++) {
      const p = points[i];
      const start = (p + 1) * width - KEPT;
      for (let slot = 0; slot < KEPT; slot++) {
        candidates[start + slot] = targets[i * KEPT + slot];
        chords[start + slot] = Math.sqrt(keys[i * KEPT + slot]);
      }
      this.head[p] = width - KEPT;
      this.unlisted[p] = index.frame.lower(chords[start + KEPT - 1], index.points.slack[p]);
      this.advance(p);
    }
  }

  private async relist(run: Run): Promise<void> {
    const open = this.openPoints();
    const prunes = this.index.leaves > 0;
    if (!prunes || open.length < SCOUTS * SCOUTS) return this.list(open, run, prunes);
    const [scouts, others] = everyNth(open, SCOUTS);
    await this.list(scouts, part(run, 0, 0.2), true);
    await this.list(others, part(run, 0.2, 1), true);
  }

  /** Measures an edge in float64 and keeps it if it is its component's best. */
  private offer(p: number, q: number): void {
    const { rows, frame } = this.index;
    const group = this.groups[p];
    if (this.isOutdone(p) || this.isOutdone(q, group)) return;
    const { cores } = this;
    const plain = this.space.length(rows[p], rows[q]);
    const length = cores ? Math.max(plain, cores[p], cores[q]) : plain;
    if (this.bestFrom[group] >= 0 && length >= this.bestLength[group]) {
      if (cores || length > this.bestLength[group]) return;
      const a = rows[this.bestFrom[group]];
      const b = rows[this.bestTo[group]];
      const lower = Math.min(rows[p], rows[q]) - Math.min(a, b);
      if ((lower || Math.max(rows[p], rows[q]) - Math.max(a, b)) >= 0) return;
    }
    this.bestFrom[group] = p;
    this.bestTo[group] = q;
    this.bestLength[group] = length;
    this.reach[group] = Math.min(this.reach[group], frame.toChord(length));
  }

  private offerListed(): void {
    const { groups, candidates, chords, reach, index, width } = this;
    const { slack } = index.points;
    for (let p = 0; p < this.size; p++) {
      const group = groups[p];
      if (group === this.resting || this.isOutdone(p)) continue;
      for (let at = p * width + this.head[p]; at < (p + 1) * width; at++) {
        const q = candidates[at];
        if (q < 0 || index.frame.lower(chords[at], slack[p]) > reach[group]) break;
        if (groups[q] !== group) this.offer(p, q);
      }
    }
  }

  private async settle(run: Run): Promise<void> {
    const reachOf = (p: number): number => (this.isOutdone(p) ? -1 : this.reach[this.groups[p]]);
    const visit = (p: number, q: number): number => {
      this.offer(p, q);
      return reachOf(p);
    };
    await this.settler.fromPositions(
      this.openPoints(),
      this.tags,
      { count: ON_TIES, begin: reachOf, visit },
      run,
    );
  }
}

/** Adds the edges of the least spanning tree over the index's rows. */
export function boruvka(
  space: Space,
  index: Neighbors,
  run: Run,
  edges: EdgeList,
  reachability?: Reachability,
): Promise<void> {
  return new Boruvka(space, index, reachability).run(run, edges, reachability?.nearest);
}
