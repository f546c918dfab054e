import type { Nearest } from '../backend.ts';
import type { Neighbors } from '../filter/neighbors.ts';
import { part, type Run } from '../run.ts';
import { everyNth, where } from '../structures/arrays.ts';
import type { ShortestEdges } from './shortest-edges.ts';

/** Candidates kept for each point. */
export const KEPT = 8;
/** One point in this many searches first, so that the rest start with a short reach. */
const SCOUTS = 16;

/** The `Links` of src/backend.ts in the host's memory, where they can also go by core distances. */
export class HostLinks {
  private readonly index: Neighbors;
  private readonly best: ShortestEdges;
  private readonly size: number;
  /** The cores as squared chords. */
  private readonly traits?: Float32Array;
  /** Slots a point. A search fills the last `KEPT` of them. */
  private readonly width: number;
  private readonly candidates: Int32Array;
  private readonly chords: Float32Array;
  /** Each point's first candidate that may still be foreign, and a kernel's chord that no unlisted one is under. */
  private readonly head: Uint8Array;
  private readonly unlisted: Float32Array;

  /** `width` is that of the lists to `adopt`, if there are any. */
  constructor(index: Neighbors, best: ShortestEdges, traits?: Float32Array, width = KEPT) {
    const size = index.rows.length;
    this.index = index;
    this.best = best;
    this.size = size;
    this.traits = traits;
    this.width = width;
    this.candidates = new Int32Array(size * width);
    this.chords = new Float32Array(size * width);
    this.head = new Uint8Array(size).fill(width);
    this.unlisted = new Float32Array(size);
  }

  /** Takes a list by plain chord as a point's first candidates, sorted again by their keys with the cores. */
  adopt(p: number, { targets, keys }: Nearest, traits: Float32Array): void {
    const { candidates, chords, width } = this;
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
    this.head[p] = 0;
    this.unlisted[p] = Math.sqrt(keys[start + width - 1]);
  }

  /** Offers the edges that may be their component's shortest. Gives the points that may have one beyond their lists. */
  async contend(run: Run): Promise<Int32Array> {
    this.advanceAll();
    // An edge as short as a point's core closes that point, which no float32 bound can.
    if (this.traits) this.offerListed();
    const stale = this.openPoints(this.index.frame.horizon);
    if (this.index.leaves === 0 || stale.length < SCOUTS * SCOUTS || this.best.resting < 0)
      await this.list(stale, run);
    else {
      const [scouts, others] = everyNth(stale, SCOUTS);
      await this.list(scouts, part(run, 0, 0.2));
      await this.list(others, part(run, 0.2, 1));
    }
    this.offerListed();
    return this.openPoints(Infinity);
  }

  // Passes over all points are methods of their own, which the engine compiles far sooner than an async body.
  private advanceAll(): void {
    for (let p = 0; p < this.size; p++) this.advance(p);
  }

  /** Drops a point's candidates that have joined it, and bounds both ends' reach by the next. */
  private advance(p: number): void {
    const { candidates, width } = this;
    const { groups, reach } = this.best;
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

  /** The points whose unlisted neighbours could give their component's shortest edge, and whose lists end under `limit`. */
  private openPoints(limit: number): Int32Array {
    const { best, unlisted } = this;
    const { groups, reach, resting } = best;
    const { frame, points } = this.index;
    return where(
      this.size,
      (p) =>
        groups[p] !== resting &&
        frame.lower(unlisted[p], points.slack[p]) <= reach[groups[p]] &&
        unlisted[p] < limit &&
        !best.isOutdone(p),
    );
  }

  private async list(points: Int32Array, run: Run): Promise<void> {
    if (points.length === 0) return;
    const { index, traits } = this;
    const { groups, reach, resting } = this.best;
    const { horizon } = index.frame;
    // Searches reach past what this round needs, so that the bound they leave serves later ones.
    const limit = (i: number): number =>
      Math.min(horizon, 2 * (reach[groups[points[i]]] + index.points.slack[points[i]]));
    const limited = index.leaves > 0 && resting >= 0;
    this.keep(
      points,
      await index.find(points, KEPT, { groups, traits }, run, limited ? limit : () => horizon),
    );
  }

  private keep(points: Int32Array, { targets, keys }: Nearest): void {
    const { candidates, chords, width } = this;
    for (let i = 0; i < points.length; i++) {
      const p = points[i];
      const start = (p + 1) * width - KEPT;
      for (let slot = 0; slot < KEPT; slot++) {
        candidates[start + slot] = targets[i * KEPT + slot];
        chords[start + slot] = Math.sqrt(keys[i * KEPT + slot]);
      }
      this.head[p] = width - KEPT;
      this.unlisted[p] = chords[start + KEPT - 1];
      this.advance(p);
    }
  }

  private offerListed(): void {
    const { best, candidates, chords, index, width } = this;
    const { groups, reach, resting } = best;
    const { slack } = index.points;
    for (let p = 0; p < this.size; p++) {
      const group = groups[p];
      if (group === resting || best.isOutdone(p)) continue;
      for (let at = p * width + this.head[p]; at < (p + 1) * width; at++) {
        const q = candidates[at];
        if (q < 0 || index.frame.lower(chords[at], slack[p]) > reach[group]) break;
        if (groups[q] !== group) best.offer(p, q);
      }
    }
  }
}
