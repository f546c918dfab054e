import type { Pace } from '../call/pace.ts';
import { ForelError, invalid, show } from '../errors.ts';
import { EdgeList } from '../structures/edge-list.ts';
import type { Condensed, Edges } from '../types.ts';
import { isList } from './points.ts';

const MAX_SIZE = 20_000;

/** Lengths between numbered rows. A `Space` is one. */
export interface Lengths {
  size: number;
  length(i: number, j: number): number;
}

export function isCondensed(input: unknown): input is Condensed {
  return typeof input === 'object' && input !== null && 'condensed' in input;
}

/** Checks and copies the caller's own dissimilarities. */
export function readCondensed({ condensed, size }: Condensed, metric: unknown): Lengths {
  if (metric !== undefined) throw invalid('metric cannot go with a condensed matrix, which has its lengths');
  if (!Number.isInteger(size) || size < 1)
    throw invalid(`size must be a whole number of at least 1, not ${show(size)}`);
  if (size > MAX_SIZE) {
    throw new ForelError(
      'too-large',
      `a condensed matrix of ${size} rows passes the limit of ${MAX_SIZE}; give points`,
    );
  }
  const pairs = (size * (size - 1)) / 2;
  if (!isList(condensed) || condensed.length !== pairs) {
    const given = isList(condensed) ? condensed.length : show(condensed);
    throw invalid(`condensed must have ${pairs} values for ${size} rows, not ${given}`);
  }
  const values = condensed instanceof Float32Array ? new Float32Array(pairs) : new Float64Array(pairs);
  for (let i = 0, at = 0; i < size; i++) {
    for (let j = i + 1; j < size; j++, at++) {
      const value = condensed[at];
      if (typeof value !== 'number' || !(value >= 0 && value < Infinity)) {
        throw invalid(`condensed row ${i}, column ${j} is ${show(value)}, not a finite number of at least 0`);
      }
      values[at] = value + 0;
    }
  }
  const above = (i: number, j: number): number => values[i * size - (i * (i + 3)) / 2 + j - 1];
  return { size, length: (i, j) => (i < j ? above(i, j) : i > j ? above(j, i) : 0) };
}

/** The spanning tree by Prim's method, which under the strict order of edges gives Kruskal's. */
export async function treeOfLengths(lengths: Lengths, pace: Pace): Promise<Edges> {
  const { size } = lengths;
  const edges = new EdgeList(size - 1);
  const outside = Array.from({ length: size - 1 }, (_, i) => i + 1);
  const best = new Float64Array(size).fill(Infinity);
  const via = new Int32Array(size);
  const earlier = (a: number, b: number): number =>
    best[a] - best[b] ||
    Math.min(a, via[a]) - Math.min(b, via[b]) ||
    Math.max(a, via[a]) - Math.max(b, via[b]);
  for (let joined = 0; outside.length > 0; ) {
    let next = 0;
    for (let i = 0; i < outside.length; i++) {
      const row = outside[i];
      const length = lengths.length(joined, row);
      if (length < best[row] || (length === best[row] && joined < via[row]))
        [best[row], via[row]] = [length, joined];
      if (earlier(row, outside[next]) < 0) next = i;
    }
    [joined] = outside.splice(next, 1);
    edges.add(joined, via[joined], best[joined]);
    if (pace.due) await pace.step(1 - (outside.length / size) ** 2);
  }
  return edges.sorted();
}
