// Groups that plain gaps part: the edges of the spanning tree that are far longer than what holds either side together.

import { numberByFirstRow } from '../../base/labels.ts';
import type { Edges } from '../../base/types.ts';
import { UnionFind } from '../../base/union-find.ts';

/** A gap is this many times as long as the longest edge that holds either side together. */
const GAP = 2;
/** A few rows of a tail bunch by luck, so this many times more, over their number. */
const LUCK = 8;
/** Where none is known to, that edge is taken to be so many standard deviations over the side's mean. */
const SCATTER = 3;

/** The fewest rows that are a cluster and not a few outliers. */
export function fewestRows(size: number): number {
  return Math.max(2, Math.min(5, Math.floor(size / 8)), Math.floor(size / 500));
}

/** Each row's island. A gap counts only if every longer edge between two large parts of its side is one too. */
export function islandsOf({ from, to, lengths }: Edges, atLeast = 0): Int32Array {
  const size = lengths.length + 1;
  const fewest = Math.max(atLeast, fewestRows(size));
  const sets = new UnionFind(size);
  const parts = Array.from({ length: size }, () => ({
    rows: 1,
    edges: 0,
    sum: 0,
    squares: 0,
    longest: 0,
    gaps: [] as number[],
  }));
  const holdOf = ({ edges, sum, squares, longest }: (typeof parts)[0]): number =>
    Math.max(longest, (sum + SCATTER * Math.sqrt(Math.max(0, squares * edges - sum * sum))) / (edges || 1));
  for (const [edge, length] of lengths.entries()) {
    const [a, b] = [parts[sets.find(from[edge])], parts[sets.find(to[edge])]];
    const [large, small] = a.rows < b.rows ? [b, a] : [a, b];
    const both = small.rows >= fewest;
    const isGap = both && length > (GAP + LUCK / small.rows) * Math.max(holdOf(a), holdOf(b));
    if (both) large.gaps = isGap ? [...a.gaps, ...b.gaps, edge] : [];
    large.longest = Math.max(a.longest, b.longest, both && !isGap ? length : 0);
    large.rows += small.rows;
    // An outlier's edge must not make its side look loose.
    const counted = isGap ? 0 : Math.min(length, large.rows > 2 * fewest ? GAP * holdOf(large) : Infinity);
    large.edges += small.edges + Number(!isGap);
    large.sum += small.sum + counted;
    large.squares += small.squares + counted * counted;
    sets.union(from[edge], to[edge]);
    parts[sets.find(from[edge])] = large;
  }
  const gaps = new Set(parts[sets.find(0)].gaps);
  const islands = new UnionFind(size);
  for (let edge = 0; edge < lengths.length; edge++) if (!gaps.has(edge)) islands.union(from[edge], to[edge]);
  return numberByFirstRow(islands.roots()).labels;
}
