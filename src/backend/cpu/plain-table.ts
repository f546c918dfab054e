// Lengths under the plain metrics. They are float64, so they run on the calling thread whatever a call's backend.

import program from '../../../assembly/programs/plain-metrics.ts?wasm';
import type { Progress } from '../../base/progress.ts';
import type { PlainRows } from '../../space/plain-rows.ts';
import { Machine } from './machine.ts';

const RUN = 8;

export interface PlainTable {
  /** From a row of `queries` to the first `count` places. The array lasts until the next call. */
  measure(queries: PlainRows, row: number, count: number): Float64Array;
  put(place: number, row: number): void;
  release(): void;
}

/** Each row starts in the place of its number. */
export async function openPlainTable(
  { metric, size, words, halves }: PlainRows,
  progress: Progress,
): Promise<PlainTable> {
  const machine = new Machine();
  const code = await machine.load<typeof metric>(program);
  const places = RUN * Math.ceil(size / RUN);
  const [query, runs, out] = [words, places * words, places].map((count) => machine.allocate(8 * count));
  const { buffer } = machine.memory;
  const held = new Int32Array(buffer, runs, 2 * places * words);
  const asked = new Int32Array(buffer, query, 2 * words);
  const lengths = new Float64Array(buffer, out, size);
  const put = (place: number, row: number): void => {
    const start = 2 * ((place - (place % RUN)) * words + (place % RUN));
    for (let word = 0; word < words; word++) {
      held[start + 2 * RUN * word] = halves[2 * (row * words + word)];
      held[start + 2 * RUN * word + 1] = halves[2 * (row * words + word) + 1];
    }
  };
  await progress.each(size, 2 * words, (first, end) => {
    for (let row = first; row < end; row++) put(row, row);
  });
  return {
    measure(queries, row, count) {
      asked.set(queries.halves.subarray(2 * row * words, 2 * (row + 1) * words));
      code[metric](words, query, runs, count, out);
      return lengths;
    },
    put,
    release: () => machine.close(),
  };
}
