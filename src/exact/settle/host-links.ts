// The neighbour lists of Borůvka's method, kept in the host's memory. A list lasts for many rounds, so that few
// points need a new search.

import type { Call } from '../../backend/call.ts';
import type { Nearest } from '../../backend/contract.ts';
import { everyNth } from '../../base/arrays.ts';
import type { Progress } from '../../base/progress.ts';
import type { Neighbors } from '../filter/neighbors.ts';
import type { ShortestEdges } from './shortest-edges.ts';

/** Candidates kept for each point. */
export const KEPT_CANDIDATES = 8;
/** One point in this many searches first. The edges that they find limit the search radius of the others. */
const SCOUT_STRIDE = 16;
/** With fewer points to search than this, two passes cost more than they save. */
const MIN_TWO_PASS_POINTS = 1024;

/** A host version of `Links` in src/backend/contract.ts, which also supports core distances. */
export class HostLinks {
  private readonly index: Neighbors;
  private readonly best: ShortestEdges;
  private readonly size: number;
  /** The core distances as squared chords. */
  private readonly modifiers?: Float32Array;
  /** Slots per point. A search fills the last `KEPT_CANDIDATES` of them. */
  private readonly width: number;
  private readonly candidates: Int32Array;
  private readonly chords: Float32Array;
  /** Each point's first slot whose candidate may be in another component. */
  private readonly head: Uint8Array;
  /** Each point's least float32 chord to any point not on its list. */
  private readonly unlisted: Float32Array;

  /** `width` is the length of the lists that `adopt` will get, if any. */
  constructor(index: Neighbors, best: ShortestEdges, modifiers?: Float32Array, width = KEPT_CANDIDATES) {
    const size = index.rows.length;
    this.index = index;
    this.best = best;
    this.size = size;
    this.modifiers = modifiers;
    this.width = width;
    this.candidates = new Int32Array(size * width);
    this.chords = new Float32Array(size * width);
    this.head = new Uint8Array(size).fill(width);
    this.unlisted = new Float32Array(size);
  }

  /** Takes a neighbour list as a point's first candidates, and sorts it again with the core distances applied. */
  adopt(p: number, { targets, keys }: Nearest): void {
    const { candidates, chords, modifiers, width } = this;
    const start = p * width;
    const own = modifiers?.[p] ?? 0;
    for (let next = start; next < start + width; next++) {
      const q = targets[next];
      const chord = Math.fround(Math.sqrt(Math.max(keys[next], own, q < 0 || !modifiers ? 0 : modifiers[q])));
      let at = next;
      for (; at > start && chords[at - 1] > chord; at--) {
        chords[at] = chords[at - 1];
        candidates[at] = candidates[at - 1];
      }
      chords[at] = chord;
      candidates[at] = q;
    }
    this.head[p] = 0;
    this.unlisted[p] = Math.sqrt(keys[start + width - 1]);
  }

  /** Offers the edges that may be their component's shortest. Returns the points whose shortest may be unlisted. */
  async contend(call: Call): Promise<Int32Array> {
    await call.each(this.size, 32, (first, end) => {
      for (let p = first; p < end; p++) this.advance(p);
    });
    // No edge is shorter than its point's core distance, so a listed edge of exactly that length makes a search
    // needless. Float32 bounds cannot show this, so the listed edges are measured first.
    if (this.modifiers) await this.offerListed(call);
    const stale = this.openPoints(this.index.quantizer.horizon);
    if (this.index.leaves === 0 || stale.length < MIN_TWO_PASS_POINTS || this.best.resting < 0)
      await this.list(stale, call);
    else {
      const [scouts, others] = everyNth(stale, SCOUT_STRIDE);
      const { scouting, searching } = call.stages({ scouting: 1, searching: 4 });
      await this.list(scouts, scouting);
      await this.list(others, searching);
    }
    await this.offerListed(call);
    return this.openPoints(Infinity);
  }

  /**
   * Skips the candidates that are now in the point's own component. The first remaining one gives an upper bound on
   * the shortest edge of both its ends' components.
   */
  private advance(p: number): void {
    const { candidates, width } = this;
    const { groups, reach } = this.best;
    const group = groups[p];
    let slot = this.head[p];
    for (; slot < width; slot++) {
      const q = candidates[p * width + slot];
      if (q < 0 || groups[q] === group) continue;
      const upper = this.index.quantizer.upper(this.chords[p * width + slot], this.index.points.slack[p]);
      if (upper < reach[group]) reach[group] = upper;
      if (upper < reach[groups[q]]) reach[groups[q]] = upper;
      break;
    }
    this.head[p] = slot;
  }

  /**
   * The points whose unlisted neighbours could give their component's shortest edge, and whose lists end under
   * `limit`.
   */
  private openPoints(limit: number): Int32Array {
    const { best, unlisted } = this;
    const { groups, reach, resting } = best;
    const { quantizer, points } = this.index;
    const open = new Int32Array(this.size);
    let count = 0;
    for (let p = 0; p < open.length; p++) {
      if (groups[p] === resting || quantizer.lower(unlisted[p], points.slack[p]) > reach[groups[p]]) continue;
      if (unlisted[p] < limit && !best.isOutdone(p)) open[count++] = p;
    }
    return open.subarray(0, count);
  }

  private async list(points: Int32Array, call: Call): Promise<void> {
    if (points.length === 0) return;
    const { index, modifiers } = this;
    const { groups, reach, resting } = this.best;
    const { horizon } = index.quantizer;
    // A search looks farther than this round needs, so that later rounds can reuse its list.
    const limit = (i: number): number =>
      Math.min(horizon, 2 * (reach[groups[points[i]]] + index.points.slack[points[i]]));
    const limited = index.leaves > 0 && resting >= 0;
    const lists = await index.find(
      points,
      KEPT_CANDIDATES,
      { groups, modifiers },
      call,
      limited ? limit : () => horizon,
    );
    await call.each(points.length, 64, (first, end) => this.keep(points, lists, first, end));
  }

  private keep(points: Int32Array, { targets, keys }: Nearest, first: number, end: number): void {
    const { candidates, chords, width } = this;
    for (let i = first; i < end; i++) {
      const p = points[i];
      const start = (p + 1) * width - KEPT_CANDIDATES;
      for (let slot = 0; slot < KEPT_CANDIDATES; slot++) {
        candidates[start + slot] = targets[i * KEPT_CANDIDATES + slot];
        chords[start + slot] = Math.sqrt(keys[i * KEPT_CANDIDATES + slot]);
      }
      this.head[p] = width - KEPT_CANDIDATES;
      this.unlisted[p] = chords[start + KEPT_CANDIDATES - 1];
      this.advance(p);
    }
  }

  private offerListed(progress: Progress): Promise<void> {
    const { best, candidates, chords, index, width } = this;
    const { groups, reach, resting } = best;
    const { slack } = index.points;
    return progress.each(this.size, 32 + index.quantizer.rowCost, (first, end) => {
      for (let p = first; p < end; p++) {
        const group = groups[p];
        if (group === resting || best.isOutdone(p)) continue;
        for (let at = p * width + this.head[p]; at < (p + 1) * width; at++) {
          const q = candidates[at];
          if (q < 0 || index.quantizer.lower(chords[at], slack[p]) > reach[group]) break;
          if (groups[q] !== group) best.offer(p, q);
        }
      }
    });
  }
}
