import { numberByFirstRow } from './labels.ts';
import type { Edges } from './types.ts';
import type { UnionFind } from './union-find.ts';

/** Joins `sets` along `edges`, in order, until `merges` unions have been made. Returns the resulting clusters. */
export function joinEdges(
  sets: UnionFind,
  { from, to }: Edges,
  merges: number,
): { labels: Int32Array; sizes: Int32Array } {
  for (let e = 0, done = 0; e < from.length && done < merges; e++) if (sets.union(from[e], to[e])) done++;
  return numberByFirstRow(sets.roots());
}
