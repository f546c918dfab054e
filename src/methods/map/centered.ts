// A space's vectors, centred on their mean and scaled to about 1, so that their squares neither overflow nor
// underflow.

import type { Progress } from '../../base/progress.ts';
import { unitScale } from '../../space/euclidean.ts';
import type { Space } from '../../space/space.ts';

export class CenteredRows {
  readonly size: number;
  readonly width: number;
  /** The power of two by which the halved offsets from the first row are multiplied. */
  private readonly scale: number;
  /**
   * The mean's offset from the first row, halved and scaled. Working from the first row keeps precision far from
   * zero.
   */
  private readonly offsets: Float64Array;
  private readonly space: Space;
  private readonly row: Float64Array;

  private constructor(space: Space, scale: number) {
    this.space = space;
    this.size = space.size;
    this.width = space.vectors.width;
    this.scale = scale;
    this.offsets = new Float64Array(this.width);
    this.row = new Float64Array(this.width);
  }

  static async of(space: Space, progress: Progress): Promise<CenteredRows> {
    const { size, width, values } = space.vectors;
    let extent = 1e-300;
    await progress.each(size, width, (first, end) => {
      let most = extent;
      for (let at = first * width; at < end * width; at += width)
        for (let c = 0; c < width; c++)
          most = Math.max(most, Math.abs(values[at + c] * 0.5 - values[c] * 0.5));
      extent = most;
    });
    const rows = new CenteredRows(space, unitScale(extent));
    const sums = new Float64Array(width);
    await progress.each(size, width, (first, end) => {
      for (let at = first * width; at < end * width; at += width)
        for (let c = 0; c < width; c++) sums[c] += (values[at + c] * 0.5 - values[c] * 0.5) * rows.scale;
    });
    rows.offsets.set(sums.map((sum) => sum / size));
    return rows;
  }

  get mean(): Float64Array {
    return this.offsets.map((offset, c) => 2 * (this.space.vectors.values[c] * 0.5 + offset / this.scale));
  }

  /** Converts a coordinate from `at` back to the space's units. */
  unscale(value: number): number {
    return (value / this.scale) * 2 * (this.space.geometry.transform?.scale ?? 1);
  }

  /** A centred and scaled row, of this space or another with the same metric. The array is reused. */
  at(index: number, space = this.space): Float64Array {
    const { row, offsets, scale, width } = this;
    const { values } = space.vectors;
    const firstRow = this.space.vectors.values;
    for (let c = 0, from = index * width; c < width; c++)
      row[c] = (values[from + c] * 0.5 - firstRow[c] * 0.5) * scale - offsets[c];
    this.space.geometry.transform?.apply(row);
    return row;
  }
}
