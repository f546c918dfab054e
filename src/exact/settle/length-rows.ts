import { LANES, offsetOf, padded } from '../../backend/contract.ts';
import { Workspace } from '../../backend/cpu/workspace.ts';
import type { Progress } from '../../base/progress.ts';
import type { Floats } from '../../space/points.ts';
import type { Space } from '../../space/space.ts';

/**
 * Computes float64 lengths from one row to many. Where the metric is a plain sum of squares it uses WebAssembly,
 * which gives the same bits as `Space.length`.
 */
export class LengthRows {
  private readonly space: Space;
  private readonly workspace: Workspace;
  private readonly query: Float64Array;
  private readonly packed?: Floats;

  private constructor(space: Space, workspace: Workspace) {
    const { size, width, values } = space.rows;
    this.space = space;
    this.workspace = workspace;
    this.query = workspace.array(Float64Array, width);
    const { fold, transform, curve } = space.geometry;
    if (!workspace.code || fold || transform || curve === 'arc') return;
    this.packed = workspace.array<Floats>(
      values instanceof Float32Array ? Float32Array : Float64Array,
      padded(size) * width,
    );
  }

  static async of(space: Space, workspace: Workspace, progress: Progress): Promise<LengthRows> {
    const rows = new LengthRows(space, workspace);
    const { packed } = rows;
    const { size, width, values } = space.rows;
    if (!packed) return rows;
    await progress.each(size, width, (first, end) => {
      for (let row = first; row < end; row++) {
        for (let c = 0, to = offsetOf(row, width); c < width; c++)
          packed[to + c * LANES] = values[row * width + c];
      }
    });
    return rows;
  }

  /** The workspace bytes that an instance needs. */
  static bytes({ rows: { size, width, values } }: Space): number {
    return (padded(size) * values.BYTES_PER_ELEMENT + 8) * width + 256;
  }

  /**
   * Writes the lengths from a row of `from` to this space's first `count` rows. `out` must be in the workspace and
   * padded to whole stripes.
   */
  measure(row: number, count: number, out: Float64Array, from = this.space): void {
    const { space, packed, query } = this;
    const { width, values } = from.rows;
    const { code } = this.workspace;
    if (!packed || !code) {
      for (let other = 0; other < count; other++) out[other] = from.length(row, other, space);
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
      out[other] = from.length(row, other, space);
      other = code.nextUnmeasured(out.byteOffset, other + 1, count);
    }
  }

  release(): void {
    this.workspace.free(this.query, ...(this.packed ? [this.packed] : []));
  }
}

/** Gives `sink` each of `rows` in turn, with its float64 lengths to `columns`. */
export async function forEachLengthRow(
  space: Space,
  rows: Int32Array,
  columns: Int32Array,
  progress: Progress,
  sink: (row: number, lengths: Float64Array) => void,
): Promise<void> {
  const others = await space.gather(columns, progress);
  const workspace = await Workspace.of(LengthRows.bytes(others) + 8 * padded(others.size));
  const held = await LengthRows.of(others, workspace, progress);
  const lengths = workspace.array(Float64Array, padded(others.size));
  for (const row of rows) {
    held.measure(row, others.size, lengths, space);
    sink(row, lengths);
    if (progress.due) await progress.step();
  }
  workspace.close();
}
