import type { Call } from '../../backend/call.ts';
import { padded } from '../../backend/contract.ts';
import { pickPacked } from '../../backend/packed.ts';
import { forEachChordBlock } from '../../exact/filter/chord-blocks.ts';
import { squaredDistance } from '../../space/euclidean.ts';
import type { Cluster, Clusters } from './clusters.ts';

/** Up to this many coordinate pairs, the host fills a table faster than it could be read back from the backend. */
const MAX_HOST_PAIRS = 2 ** 15;

/** A table of squared chords from a few points to all members of some clusters. Entries have float32 error. */
export class ChordTable {
  /** The points of the columns. Those of `targets[t]` begin at `starts[t]`. */
  columns = new Int32Array();
  starts = new Int32Array();
  targets: Cluster[] = [];
  private squares = new Float32Array();
  private readonly clusters: Clusters;

  constructor(clusters: Clusters) {
    this.clusters = clusters;
  }

  row(row: number): Float32Array {
    return this.squares.subarray(row * this.columns.length, (row + 1) * this.columns.length);
  }

  async fill(points: number[], targets: Cluster[], call: Call): Promise<void> {
    const { packed, places } = this.clusters.positions;
    const starts = new Int32Array(targets.length + 1);
    for (let t = 0; t < targets.length; t++) starts[t + 1] = starts[t] + targets[t].members.length;
    const width = starts[targets.length];
    const columns = new Int32Array(width);
    for (let t = 0, at = 0; t < targets.length; t++)
      for (const point of targets[t].members) columns[at++] = point;
    if (this.squares.length < points.length * width) {
      this.squares = new Float32Array(padded(points.length) * padded(width));
    }
    this.starts = starts;
    this.columns = columns;
    this.targets = targets;

    const { squares } = this;
    if (points.length * width * packed.dimensions > MAX_HOST_PAIRS) {
      const rows = pickPacked(packed, Int32Array.from(points));
      return forEachChordBlock(rows, pickPacked(packed, columns), call, (row, start, block) =>
        squares.set(block, row * width + start),
      );
    }
    const all = { size: packed.size, width: packed.dimensions, values: places };
    for (let row = 0, at = 0; row < points.length; row++) {
      for (let i = 0; i < width; i++) squares[at++] = squaredDistance(all, points[row], all, columns[i]);
    }
  }
}
