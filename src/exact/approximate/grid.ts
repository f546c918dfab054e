// Rows rounded to 16-bit integers. Their squared distances are exact, so every backend makes the same choices.

import type { Call } from '../../backend/call.ts';
import type { GridTile } from '../../backend/contract.ts';
import { padded } from '../../backend/contract.ts';
import { gridSquares } from '../../backend/operations.ts';
import { wholeStripes } from '../../backend/packed.ts';
import { COARSE_RADIUS } from '../../base/kernel-constants.ts';
import type { Progress } from '../../base/progress.ts';
import type { Space } from '../../space/space.ts';
import { Quantizer } from '../filter/quantizer.ts';

/** Rows sampled to choose the grid's scale. */
const SAMPLE = 1024;
/** Limits on a tile: its targets, its pairs, its queries' 32-bit words, and its pairs times words per point. */
const [MOST_TARGETS, MOST_PAIRS, MOST_WORDS, MOST_PRODUCTS] = [1024, 2 ** 18, 2 ** 19, 2 ** 26];

/** The least reliable squared distance. Below it, rounding to the grid can change a length by 1%. */
export const MIN_RELIABLE_SQUARE = 2 ** 12;

/** Some points of one grid against some of another. */
export interface Block {
  queries: Int32Array;
  targets: Int32Array;
}

/** Receives a part of a block and its squared distances, with one row per query, `stride` apart. */
export type SquareSink = (part: Block, squares: Int32Array, stride: number) => void;

/** Points in the layout of a `GridTile`. */
export class Grid {
  readonly size: number;
  readonly dimensions: number;
  readonly words: number;
  /** How many points lay outside the grid's ball, and were projected onto its surface. */
  clipped = 0;
  private readonly values: Int32Array;
  private readonly halves: Int16Array;

  constructor(size: number, dimensions: number) {
    this.size = size;
    this.dimensions = dimensions;
    this.words = 1 + Math.ceil(dimensions / 2);
    this.values = new Int32Array(size * this.words);
    this.halves = new Int16Array(this.values.buffer);
  }

  /** The rows of a space, scaled so that all but far outliers fit. */
  static async of(space: Space, progress: Progress): Promise<Grid> {
    const { size, vectors } = space;
    const quantizer = new Quantizer(space);
    const grid = new Grid(size, vectors.width);
    const point = new Float64Array(vectors.width);
    const norms = new Float64Array(SAMPLE)
      .map((_, at) => quantizer.place(vectors, Math.floor((at * size) / SAMPLE), point))
      .sort();
    const radius = Math.min(1.5 * norms[SAMPLE - 1], 4 * norms[SAMPLE - 10]) || 1;
    await progress.each(size, 2 * quantizer.rowCost, (first, end) => {
      for (let row = first; row < end; row++) {
        const norm = quantizer.place(vectors, row, point);
        grid.clipped += Number(norm > radius);
        grid.set(row, point, COARSE_RADIUS / Math.max(radius, norm));
      }
    });
    return grid;
  }

  set(row: number, point: Float64Array, scale: number): void {
    const { halves, words } = this;
    let squares = 0;
    for (let c = 0, at = 2 * row * words + 2; c < point.length; c++) {
      // Adding 2¹⁵ makes the value positive, so that truncating after adding 0.5 rounds to the nearest integer.
      const x = ((point[c] * scale + 32768.5) | 0) - 32768;
      halves[at + c] = x;
      squares += x * x;
    }
    this.values[row * words] = squares;
  }

  /** Sets a point to the mean of some of another grid's. */
  setMean(row: number, from: Grid, rows: Int32Array): void {
    const { halves, words } = from;
    const sums = new Float64Array(this.dimensions);
    for (const member of rows)
      for (let c = 0, at = 2 * member * words + 2; c < sums.length; c++) sums[c] += halves[at + c];
    this.set(row, sums, 1 / rows.length);
  }

  /** Computes each block's squared distances, from this grid's points to `others`. Tiles reach `sink` in any order. */
  compare(others: Grid, blocks: Block[], call: Call, sink: SquareSink): Promise<void> {
    const { words } = this;
    const widest = wholeStripes(Math.min(MOST_TARGETS, MOST_WORDS / words));
    const [asking, asked] = [MOST_WORDS + words, widest * words].map((length) => new Int32Array(length));
    function* tilesOf(own: Grid): Generator<GridTile> {
      for (const block of blocks) {
        for (let left = 0; left < block.targets.length; left += widest) {
          const targets = block.targets.subarray(left, left + widest);
          const stride = padded(targets.length);
          const height = Math.ceil(
            Math.min(MOST_PAIRS / stride, MOST_WORDS / words, MOST_PRODUCTS / stride / words),
          );
          const gathered = others.gather(targets, asked);
          for (let top = 0; top < block.queries.length; top += height) {
            const queries = block.queries.subarray(top, top + height);
            const take = (squares: Int32Array): void => sink({ queries, targets }, squares, stride);
            yield { queries: own.gather(queries, asking), targets: gathered, take };
          }
        }
      }
    }
    const pairs = blocks.reduce((sum, { queries, targets }) => sum + queries.length * targets.length, 0);
    return gridSquares(call.backend, { words, pairs, tiles: tilesOf(this) }, call);
  }

  private gather(rows: Int32Array, out: Int32Array): Int32Array {
    const { values, words } = this;
    for (let at = 0; at < rows.length; at++)
      out.set(values.subarray(rows[at] * words, (rows[at] + 1) * words), at * words);
    return out.subarray(0, rows.length * words);
  }
}
