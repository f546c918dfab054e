// Computes a matrix of squared chords (the kernels' float32 distances) block by block, in bounded memory.

import type { Call } from '../../backend/call.ts';
import { type Packed, padded } from '../../backend/contract.ts';
import { squaredChords } from '../../backend/operations.ts';
import { slicePacked, wholeStripes } from '../../backend/packed.ts';

/** The most values in a block's rows, columns or result. */
const MAX_BLOCK_VALUES = 2 ** 22;
/** The most coordinate pairs compared in one block. */
const MAX_BLOCK_PAIRS = 2 ** 29;

/** Receives one row's squared chords to the columns from `start` on. */
export type ChordSink = (row: number, start: number, squares: Float32Array) => void;

/** Streams the squared chords from every point of `a` to every point of `b`, each row left to right. */
export async function forEachChordBlock(a: Packed, b: Packed, call: Call, sink: ChordSink): Promise<void> {
  const entries = Math.min(
    MAX_BLOCK_VALUES,
    Math.min(MAX_BLOCK_PAIRS, call.backend.mostPairs ?? Infinity) / a.dimensions,
  );
  const points = MAX_BLOCK_VALUES / a.dimensions;
  const width = wholeStripes(Math.min(padded(b.size), points, entries / Math.min(padded(a.size), 256)));
  const height = wholeStripes(Math.min(points, entries / width));
  for (let top = 0; top < a.size; top += height) {
    const rows = slicePacked(a, top, height);
    for (let start = 0; start < b.size; start += width) {
      const columns = slicePacked(b, start, width);
      const squares = await squaredChords(call.backend, rows, columns, call);
      for (let row = 0, at = 0; row < rows.size; row++, at += padded(columns.size)) {
        sink(top + row, start, squares.subarray(at, at + columns.size));
        if (row % 16 === 15 && call.due) await call.step();
      }
      await call.step((top + (rows.size * (start + columns.size)) / b.size) / a.size);
    }
  }
}
