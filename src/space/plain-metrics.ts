// Manhattan, Hamming and Jaccard distance. They are not the Euclidean distance between any vectors, so they have no
// means.

import { invalid } from '../base/errors.ts';
import { BITS, GAPS, UNEQUAL, WHOLE } from '../base/kernel-constants.ts';
import { euclidean } from './euclidean.ts';
import type { Geometry } from './geometry.ts';

/**
 * The bits packed into each float32. An integer from 2²³ to 2²⁴ keeps its low 23 bits through any copy and on any GPU.
 */
const WORD_BITS = 23;

/** Σ |x - y|. */
export function manhattan(width: number): Geometry {
  return {
    ...euclidean(width),
    fold: GAPS,
    encode(rows) {
      if (rows.values.some((value) => Math.abs(value) * 2 * width === Infinity))
        throw invalid('Manhattan distances between these rows may overflow float64; rescale the points');
      return rows;
    },
    length({ values: x }, i, { values: y }, j) {
      let sum = 0;
      for (let p = i * width, q = j * width, end = p + width; p < end; p++, q++) sum += Math.abs(x[p] - y[q]);
      return sum;
    },
  };
}

/**
 * The share of columns that differ. Each column's values are replaced by small integers, since float32 might round two
 * values to one.
 */
export function hamming(width: number): Geometry {
  const numbers = Array.from({ length: width }, () => new Map<number, number>());
  return {
    ...euclidean(width),
    fold: UNEQUAL,
    gain: WHOLE,
    encode({ size, values }) {
      const codes = new Float32Array(values.length);
      for (let at = 0; at < codes.length; at++) {
        const known = numbers[at % width];
        codes[at] = known.get(values[at]) ?? known.set(values[at], known.size).size - 1;
      }
      return { size, width, values: codes };
    },
    length({ values: x }, i, { values: y }, j) {
      let count = 0;
      for (let p = i * width, q = j * width, end = p + width; p < end; p++, q++) count += +(x[p] !== y[q]);
      return count / width;
    },
  };
}

function countBits(word: number): number {
  const pairs = word - ((word >>> 1) & 0x55555555);
  const nibbles = (pairs & 0x33333333) + ((pairs >>> 2) & 0x33333333);
  return Math.imul((nibbles + (nibbles >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
}

/**
 * 1 - |A ∩ B| / |A ∪ B|, where A and B are the rows' non-zero columns. A row is encoded as words of bits, followed by
 * its count of set bits.
 */
export function jaccard(columns: number): Geometry {
  const words = Math.ceil(columns / WORD_BITS);
  const width = words + 1;
  return {
    ...euclidean(width),
    fold: BITS,
    gain: WHOLE,
    columns,
    encode({ size, values }) {
      const bits = new Float32Array(size * width);
      for (let row = 0, at = 0; row < size; row++, at += width) {
        bits.fill(2 ** WORD_BITS, at, at + words);
        for (let c = 0; c < columns; c++) {
          if (values[row * columns + c] === 0) continue;
          bits[at + Math.floor(c / WORD_BITS)] += 1 << (c % WORD_BITS);
          bits[at + words]++;
        }
      }
      return { size, width, values: bits };
    },
    length({ values: x }, i, { values: y }, j) {
      let [p, q] = [i * width, j * width];
      let differ = 0;
      for (const end = p + words; p < end; p++, q++) differ += countBits(x[p] ^ y[q]);
      return differ && (2 * differ) / (x[p] + y[q] + differ);
    },
  };
}
