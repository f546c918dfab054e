// Rows under the metrics that are no Euclidean distance in disguise, and so have no chords and no means.

import { pick } from '../base/arrays.ts';
import { invalid } from '../base/errors.ts';
import type { Lengths } from './condensed.ts';
import type { PlainMetric } from './geometry.ts';
import type { Matrix } from './points.ts';

function countBits(word: number): number {
  const pairs = word - ((word >>> 1) & 0x55555555);
  const nibbles = (pairs & 0x33333333) + ((pairs >>> 2) & 0x33333333);
  return Math.imul((nibbles + (nibbles >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
}

export class PlainRows implements Lengths {
  readonly metric: PlainMetric;
  readonly size: number;
  /** Words of 64 bits in a row: a float64 for each column, or under Jaccard's metric a bit for each. */
  readonly words: number;
  /** The words, by halves. */
  readonly halves: Int32Array;
  private readonly values: Float64Array;

  private constructor(metric: PlainMetric, words: number, halves: Int32Array) {
    this.metric = metric;
    this.size = halves.length / words / 2;
    this.words = words;
    this.halves = halves;
    this.values = new Float64Array(halves.buffer);
  }

  static of({ size, width, values }: Matrix, metric: PlainMetric): PlainRows {
    if (metric === 'manhattan' && values.some((value) => Math.abs(value) * 2 * width === Infinity))
      throw invalid('Manhattan distances between these rows may overflow float64; rescale the points');
    if (metric !== 'jaccard')
      return new PlainRows(metric, width, new Int32Array(new Float64Array(values).buffer));
    const words = Math.ceil(width / 64);
    const halves = new Int32Array(2 * size * words);
    for (let row = 0; row < size; row++)
      for (let c = 0; c < width; c++)
        if (values[row * width + c] !== 0) halves[2 * row * words + (c >> 5)] |= 1 << (c & 31);
    return new PlainRows(metric, words, halves);
  }

  /** Σ|x - y|; the share of columns that differ; or the share of those not 0 in both that are 0 in one. */
  length(i: number, j: number): number {
    const { metric, words, values, halves } = this;
    let sum = 0;
    if (metric === 'jaccard') {
      let either = 0;
      for (let a = 2 * i * words, b = 2 * j * words; a < 2 * (i + 1) * words; a++, b++) {
        sum += countBits(halves[a] ^ halves[b]);
        either += countBits(halves[a] | halves[b]);
      }
      return sum / (either || 1);
    }
    const differ = metric === 'hamming';
    for (let a = i * words, b = j * words; a < (i + 1) * words; a++, b++)
      sum += differ ? Number(values[a] !== values[b]) : Math.abs(values[a] - values[b]);
    return differ ? sum / words : sum;
  }

  pick(rows: Int32Array): PlainRows {
    return new PlainRows(this.metric, this.words, pick(this.halves, rows, 2 * this.words));
  }
}
