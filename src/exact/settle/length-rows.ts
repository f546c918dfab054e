import { LANES, offsetOf, padded } from '../../backend/contract.ts';
import type { Workspace } from '../../backend/cpu/workspace.ts';
import type { Floats } from '../../space/points.ts';
import type { Space } from '../../space/space.ts';

/** A space's own float64 lengths, a row at a time. WebAssembly gives the same bits, where a metric is one sum of squares. */
export class LengthRows {
  private readonly space: Space;
  private readonly workspace: Workspace;
  private readonly query: Float64Array;
  private readonly packed?: Floats;

  constructor(space: Space, workspace: Workspace) {
    const { size, width, values } = space.rows;
    this.space = space;
    this.workspace = workspace;
    this.query = workspace.array(Float64Array, width);
    if (!workspace.code || space.geometry.transform || space.geometry.curve === 'arc') return;
    const packed = workspace.array<Floats>(
      values instanceof Float32Array ? Float32Array : Float64Array,
      padded(size) * width,
    );
    for (let row = 0; row < size; row++) {
      for (let c = 0, to = offsetOf(row, width); c < width; c++)
        packed[to + c * LANES] = values[row * width + c];
    }
    this.packed = packed;
  }

  /** The bytes of a workspace that one takes. */
  static bytes({ rows: { size, width, values } }: Space): number {
    return (padded(size) * values.BYTES_PER_ELEMENT + 8) * width + 256;
  }

  /** Writes the lengths from a row to the first `count`. `out` is the workspace's, and padded. */
  measure(row: number, count: number, out: Float64Array): void {
    const { space, packed, query } = this;
    const { width, values } = space.rows;
    const { code } = this.workspace;
    if (!packed || !code) {
      for (let other = 0; other < count; other++) out[other] = space.length(row, other);
      return;
    }
    query.set(values.subarray(row * width, (row + 1) * width));
    const [halves, narrow] = [space.geometry.curve === 'square', packed instanceof Float32Array].map(Number);
    code.exactLengths(
      packed.byteOffset,
      padded(count) / LANES,
      width,
      query.byteOffset,
      halves,
      out.byteOffset,
      narrow,
    );
    for (let other = code.nextUnmeasured(out.byteOffset, 0, count); other < count; ) {
      out[other] = space.length(row, other);
      other = code.nextUnmeasured(out.byteOffset, other + 1, count);
    }
  }

  release(): void {
    this.workspace.free(this.query, ...(this.packed ? [this.packed] : []));
  }
}
