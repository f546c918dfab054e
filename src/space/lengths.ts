// The input of a method that needs only distances: points under any metric, or a condensed matrix.

import type { Progress } from '../base/progress.ts';
import { isCondensed, type Lengths, readCondensed } from './condensed.ts';
import { isPlain } from './geometry.ts';
import { PlainRows } from './plain-rows.ts';
import { readPoints } from './points.ts';
import { readSpace, Space } from './space.ts';

export function readLengths(input: unknown, metric: unknown): Lengths {
  if (isCondensed(input)) return readCondensed(input, metric);
  return isPlain(metric) ? PlainRows.of(readPoints('points', input), metric) : readSpace(input, metric);
}

/** Some of the rows, of the same kind. */
export async function gatherLengths(source: Lengths, rows: Int32Array, progress: Progress): Promise<Lengths> {
  if (source instanceof Space) return source.gather(rows, progress);
  if (source instanceof PlainRows) return source.pick(rows);
  return { size: rows.length, length: (i, j) => source.length(rows[i], rows[j]) };
}

/** The coordinates that a kernel compares for a pair of rows. No GPU helps with other lengths, so they have none. */
export function kernelWidth(source: Lengths): number {
  return source instanceof Space ? source.vectors.width : 0;
}
