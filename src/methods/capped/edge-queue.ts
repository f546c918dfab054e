import { Heap } from '../../base/heap.ts';
import type { Shortlist } from '../../base/shortlist.ts';

/** Edges listed for each point. */
export const LISTED = 24;

/** A priority queue over each point's next few edges within a cap, in order of (length, lower end, higher end). */
export class EdgeQueue {
  /** The edge that was taken last. */
  from = -1;
  to = -1;
  length = -1;
  private readonly cap: number;
  private readonly targets: Int32Array;
  private readonly lengths: Float64Array;
  private readonly taken: Uint8Array;
  private readonly counts: Uint8Array;
  /** The length of each point's next edge. It is a separate array so that the heap reads little memory. */
  private readonly next: Float64Array;
  private readonly heap = new Heap((p, q) => this.next[p] - this.next[q] || this.breakTie(p, q));

  constructor(size: number, cap: number) {
    this.cap = cap;
    this.targets = new Int32Array(size * LISTED);
    this.lengths = new Float64Array(size * LISTED);
    this.taken = new Uint8Array(size);
    this.counts = new Uint8Array(size);
    this.next = new Float64Array(size);
  }

  /**
   * Replaces a point's edges. A list shorter than `LISTED` means that the point has no others. Call `reorder`
   * afterwards.
   */
  list(point: number, { ids, values, size }: Shortlist): void {
    let count = 0;
    for (; count < size && values[count] <= this.cap; count++) {
      this.targets[point * LISTED + count] = ids[count];
      this.lengths[point * LISTED + count] = values[count];
    }
    this.counts[point] = count;
    this.taken[point] = 0;
    this.next[point] = values[0];
  }

  /** Drops a point's edges for good. Call `reorder` afterwards. */
  close(point: number): void {
    this.counts[point] = this.taken[point] = 0;
  }

  reorder(): void {
    this.heap.items.length = 0;
    for (let p = 0; p < this.counts.length; p++) if (this.taken[p] < this.counts[p]) this.heap.push(p);
  }

  /** Moves on to the next listed edge; false if there is none. */
  take(): boolean {
    if (this.heap.items.length === 0) return false;
    const point = this.heap.pop();
    const at = point * LISTED + this.taken[point]++;
    this.from = point;
    this.to = this.targets[at];
    this.length = this.lengths[at];
    if (this.taken[point] < this.counts[point]) {
      this.next[point] = this.lengths[at + 1];
      this.heap.push(point);
    }
    return true;
  }

  /** Whether a point may have unlisted edges, and has used up this share of its list. */
  hasUsed(point: number, share: number): boolean {
    return this.counts[point] === LISTED && this.taken[point] >= share * LISTED;
  }

  /** Whether an edge sorts at or before the last one taken. */
  isPast(p: number, q: number, length: number): boolean {
    return (length - this.length || compareEnds(p, q, this.from, this.to)) <= 0;
  }

  private breakTie(p: number, q: number): number {
    const { targets, taken } = this;
    return compareEnds(p, targets[p * LISTED + taken[p]], q, targets[q * LISTED + taken[q]]);
  }
}

function compareEnds(a: number, b: number, c: number, d: number): number {
  return Math.min(a, b) - Math.min(c, d) || Math.max(a, b) - Math.max(c, d);
}
