import type { Matrix } from './points.ts';

export interface Duplicates {
  /** The first row with each distinct value, rising. */
  distinct: Int32Array;
  /** For each row, the first row equal to it. */
  first: Int32Array;
}

export function findDuplicates({ size, width, values }: Matrix): Duplicates {
  const words = new Int32Array(values.buffer, values.byteOffset, values.byteLength / 4);
  const stride = (width * values.BYTES_PER_ELEMENT) / 4;
  const mask = 2 ** Math.ceil(Math.log2(2 * size)) - 1;
  const table = new Int32Array(mask + 1).fill(-1);
  const first = new Int32Array(size);
  const distinct = new Int32Array(size);
  let count = 0;
  const equal = (i: number, j: number): boolean => {
    for (let c = 0; c < width; c++) if (values[i * width + c] !== values[j * width + c]) return false;
    return true;
  };
  for (let i = 0; i < size; i++) {
    let hash = 0;
    for (let w = i * stride, end = w + stride; w < end; w++) {
      hash = Math.imul(hash ^ words[w], 0x9e3779b1);
      hash ^= hash >>> 15;
    }
    let slot = (Math.imul(hash, 0x85ebca6b) >>> 6) & mask;
    while (table[slot] >= 0 && !equal(i, table[slot])) slot = (slot + 1) & mask;
    if (table[slot] < 0) table[slot] = distinct[count++] = i;
    first[i] = table[slot];
  }
  return { distinct: distinct.subarray(0, count), first };
}
