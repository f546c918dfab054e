import { pick } from './arrays.ts';
import { invalid } from './errors.ts';
import type { Progress } from './progress.ts';
import { orderBy } from './sort.ts';
import type { Edges } from './types.ts';

/** Gathers up to `capacity` edges in any order. */
export class EdgeList {
  private readonly edges: Edges;
  private count = 0;

  constructor(capacity: number) {
    this.edges = {
      from: new Int32Array(capacity),
      to: new Int32Array(capacity),
      lengths: new Float64Array(capacity),
    };
  }

  add(a: number, b: number, length: number): void {
    const from = Math.min(a, b);
    const to = Math.max(a, b);
    if (length === Infinity) throw invalid(`the distance between rows ${from} and ${to} overflows float64`);
    this.edges.from[this.count] = from;
    this.edges.to[this.count] = to;
    this.edges.lengths[this.count++] = length;
  }

  /** The edges, sorted by length, then lower row, then higher row. */
  async sorted(progress: Progress): Promise<Edges> {
    const { from, to, lengths } = this.edges;
    await progress.step();
    const order = orderBy(lengths.subarray(0, this.count), (a, b) => from[a] - from[b] || to[a] - to[b]);
    await progress.step();
    return { from: pick(from, order), to: pick(to, order), lengths: pick(lengths, order) };
  }
}
