// The classes of `thresholdClasses` at each threshold: connected components or maximal cliques.
import type { Call } from '../../backend/call.ts';
import { ForelError } from '../../base/errors.ts';
import { numberByFirstRow } from '../../base/labels.ts';
import type { Progress } from '../../base/progress.ts';
import type { Edges } from '../../base/types.ts';
import { UnionFind } from '../../base/union-find.ts';
import type { RowIndex } from '../../exact/row-index.ts';
import type { Space } from '../../space/space.ts';
import { forEachClique } from './cliques.ts';
import { type Graph, graphWithin, narrow } from './close-pairs.ts';

/** Limits on the cliques of all levels together, and on the rows that they list. */
const MAX_CLIQUES = 1_000_000;
const MAX_MEMBERS = 20_000_000;

/** The classes at one threshold: each has rising rows, and they are in lexicographic order. */
export type Level = number[][];

/** The rows of each group, in order of first rows. */
function classesOf(groups: Int32Array): Level {
  const { labels, sizes } = numberByFirstRow(groups);
  const classes: Level = Array.from(sizes, () => []);
  for (let row = 0; row < labels.length; row++) classes[labels[row]].push(row);
  return classes;
}

/** The connected components at each threshold, which are those of the spanning tree's short edges. */
export async function componentLevels(index: RowIndex, thresholds: number[], call: Call): Promise<Level[]> {
  const { spanning, cutting } = call.stages({ spanning: 9, cutting: 1 });
  return levelsOfTree(await index.spanningTree(spanning), thresholds, cutting);
}

async function levelsOfTree(tree: Edges, thresholds: number[], progress: Progress): Promise<Level[]> {
  const { from, to, lengths } = tree;
  const sets = new UnionFind(from.length + 1);
  const levels: Level[] = [];
  let edge = 0;
  for (const threshold of thresholds) {
    for (; edge < from.length && lengths[edge] <= threshold; edge++) sets.union(from[edge], to[edge]);
    levels.push(classesOf(sets.roots()));
    await progress.step(levels.length / thresholds.length);
  }
  return levels;
}

function compareClasses(a: number[], b: number[]): number {
  // No maximal clique is a prefix of another, so the lengths need no comparing.
  for (let i = 0; i < a.length; i++) if (a[i] !== b[i]) return a[i] - b[i];
  return 0;
}

function refuse(what: string, threshold: number, limit: number): never {
  throw new ForelError(
    'too-large',
    `at threshold ${threshold} the ${what} pass the limit of ${limit}; give lower or fewer thresholds`,
  );
}

/**
 * The maximal cliques at each threshold. `graph` holds the pairs within the last threshold, and is modified. Vertex v
 * stands for the equal rows `copies[v]`.
 */
async function cliquesOfGraph(
  graph: Graph,
  lengths: Space,
  copies: number[][],
  thresholds: number[],
  progress: Progress,
): Promise<Level[]> {
  const levels: Level[] = [];
  let cliques = 0;
  let members = 0;
  for (const [i, threshold] of thresholds.toReversed().entries()) {
    const stage = progress.items(i, thresholds.length);
    if (i > 0) await narrow(graph, lengths, threshold, stage);
    // Grouping cliques by first row turns one long sort into many short ones, so that the event loop can run in
    // between.
    const byFirstRow = new Map<number, Level>();
    await forEachClique(graph, stage, (clique) => {
      const rows: number[] = [];
      for (const vertex of clique) for (const row of copies[vertex]) rows.push(row);
      members += rows.length;
      if (++cliques > MAX_CLIQUES) refuse('cliques', threshold, MAX_CLIQUES);
      if (members > MAX_MEMBERS) refuse('rows listed in cliques', threshold, MAX_MEMBERS);
      const sorted = rows.toSorted((a, b) => a - b);
      if (!byFirstRow.get(sorted[0])?.push(sorted)) byFirstRow.set(sorted[0], [sorted]);
    });
    const level: Level = [];
    for (const [first] of copies) {
      for (const rows of byFirstRow.get(first)?.sort(compareClasses) ?? []) level.push(rows);
      if (stage.due) await stage.step(1);
    }
    levels.push(level);
  }
  return levels.reverse();
}

/** The maximal cliques at each threshold. */
export async function cliqueLevels(rows: RowIndex, thresholds: number[], call: Call): Promise<Level[]> {
  const widest = thresholds[thresholds.length - 1];
  const { pairs, cliques } = call.stages({ pairs: 1, cliques: 1 });
  // Equal rows are in the same cliques.
  const { index, first } = await rows.distinct(call);
  return cliquesOfGraph(
    await graphWithin(index, widest, pairs),
    index.space,
    classesOf(first),
    thresholds,
    cliques,
  );
}
