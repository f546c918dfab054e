// The input of a method that needs only distances: points under any metric, or a caller's matrix.

import { identity } from '../base/arrays.ts';
import { WHOLE } from '../base/kernel-constants.ts';
import type { Condensed } from '../base/types.ts';
import { isCondensed, readCondensed } from './condensed.ts';
import { euclidean, unitScale } from './euclidean.ts';
import type { Geometry } from './geometry.ts';
import { isPlain } from './geometry.ts';
import { hamming, jaccard, manhattan } from './plain-metrics.ts';
import { readPoints } from './points.ts';
import { normalized, readSpace, Space } from './space.ts';

/**
 * The value of `Geometry.fold` for a caller's matrix, whose distances are looked up on the host and not computed by a
 * kernel.
 */
export const GIVEN = -1;

const PLAIN = { manhattan, hamming, jaccard };

/** A space for a distance matrix. Each of its rows holds one value: the row's index in the matrix. */
function spaceOfMatrix({ size, condensed }: Condensed): Space {
  let greatest = 1e-280;
  for (let at = 0; at < condensed.length; at++) if (condensed[at] > greatest) greatest = condensed[at];
  const above = (i: number, j: number): number => condensed[i * size - (i * (i + 3)) / 2 + j - 1];
  const geometry: Geometry = {
    ...euclidean(1),
    fold: GIVEN,
    gain: (unitScale(greatest) * WHOLE) / 2,
    length(a, first, b, second) {
      const i = a.values[first] | 0;
      const j = b.values[second] | 0;
      return i < j ? above(i, j) : i > j ? above(j, i) : 0;
    },
  };
  return new Space(geometry, { size, width: 1, values: Float32Array.from(identity(size)) });
}

export function readAnySpace(input: unknown, metric: unknown, name = 'points'): Space {
  if (isCondensed(input)) return spaceOfMatrix(readCondensed(input, metric));
  if (!isPlain(metric)) return readSpace(input, metric, name);
  const rows = readPoints(name, input);
  return normalized(PLAIN[metric](rows.width), rows, name);
}

/** Whether rows can be averaged, which a matrix and the Manhattan, Hamming and Jaccard metrics do not allow. */
export function hasMeans({ geometry }: Space): boolean {
  return geometry.fold === undefined;
}

/** The number of coordinates that a kernel compares for a pair of rows: 0 for a distance matrix. */
export function kernelWidth({ geometry, vectors }: Space): number {
  return geometry.fold === GIVEN ? 0 : vectors.width;
}
