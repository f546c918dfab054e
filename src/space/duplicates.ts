import type { Progress } from '../base/progress.ts';
import type { Matrix } from './points.ts';

export interface Duplicates {
  /** The first row of each set of equal rows, in rising order. */
  distinct: Int32Array;
  /** For each row, the first row equal to it. */
  first: Int32Array;
}

/** Hashes a range of words. Even and odd words go into separate hashes, which the processor can compute in parallel. */
function hashOf(words: Int32Array, start: number, end: number): number {
  let even = 0;
  let odd = Math.imul(words[end - 1] ^ (words[end - 1] >>> 13), 0x735a2d97);
  for (let w = start; w < end - 1; w += 2) {
    even = Math.imul(even ^ (even >>> 15) ^ words[w], 0x9e3779b1);
    odd = Math.imul(odd ^ (odd >>> 15) ^ words[w + 1], 0x2c1b3c6d);
  }
  const hash = Math.imul(even ^ (even >>> 15), 0x21f0aaad) + (odd ^ (odd >>> 15));
  return hash ^ (hash >>> 16);
}

/** Finds equal rows with an open-addressing hash table. */
export async function findDuplicates(
  { size, width, values }: Matrix,
  progress: Progress,
): Promise<Duplicates> {
  const words = new Int32Array(values.buffer, values.byteOffset, values.byteLength / 4);
  const stride = (width * values.BYTES_PER_ELEMENT) / 4;
  const mask = 2 ** Math.ceil(Math.log2(2 * size)) - 1;
  const table = new Int32Array(mask + 1).fill(-1);
  const first = new Int32Array(size);
  const distinct = new Int32Array(size);
  const hashes = new Int32Array(size);
  let count = 0;
  const equal = (i: number, j: number): boolean => {
    for (let c = 0; c < width; c++) if (values[i * width + c] !== values[j * width + c]) return false;
    return true;
  };
  await progress.each(size, width + 16, (start, end) => {
    for (let i = start; i < end; i++) {
      const hash = hashOf(words, i * stride, (i + 1) * stride);
      let slot = (Math.imul(hash, 0x85ebca6b) >>> 6) & mask;
      hashes[i] = hash;
      while (table[slot] >= 0 && !(hashes[table[slot]] === hash && equal(i, table[slot])))
        slot = (slot + 1) & mask;
      if (table[slot] < 0) table[slot] = distinct[count++] = i;
      first[i] = table[slot];
    }
  });
  return { distinct: distinct.subarray(0, count), first };
}
