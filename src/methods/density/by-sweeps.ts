// The density methods' searches, for lengths that have no chords.

import { where } from '../../base/arrays.ts';
import type { Progress } from '../../base/progress.ts';
import type { Edges } from '../../base/types.ts';
import { UnionFind } from '../../base/union-find.ts';
import { treeOfLengths } from '../../exact/settle/build-tree.ts';
import { nearestAmong, sweepAll, sweepNearest } from '../../exact/settle/sweep.ts';
import type { Lengths } from '../../space/condensed.ts';

export interface CoreGroups {
  core: Int32Array;
  /** A number for each row's cluster, or -1. */
  groups: Int32Array;
}

/** DBSCAN, where a core row has a mass of `wanted` within the radius. */
export async function sweptGroups(
  source: Lengths,
  radius: number,
  { masses, wanted }: { masses?: Float64Array; wanted: number },
  progress: Progress,
): Promise<CoreGroups> {
  const dense = new Uint8Array(source.size);
  const sets = new UnionFind(source.size);
  await sweepAll(source, progress.part(0, 0.5), (row, lengths) => {
    let mass = 0;
    for (let other = 0; other < lengths.length && mass < wanted; other++)
      if (lengths[other] <= radius) mass += masses ? masses[other] : 1;
    if (mass < wanted || masses?.[row] === 0) return;
    dense[row] = 1;
    for (let other = 0; other < row; other++)
      if (lengths[other] <= radius && dense[other]) sets.union(row, other);
  });
  const core = where(source.size, (row) => dense[row] === 1).slice();
  const groups = sets.roots().slice();
  await sweepAll(source, progress.part(0.5, 1), (row, lengths) => {
    if (dense[row]) return;
    const nearest = nearestAmong(lengths, core);
    groups[row] = lengths[nearest] <= radius ? groups[nearest] : -1;
  });
  return { core, groups };
}

/** A least spanning tree under mutual reachability. */
export async function sweptReachability(
  source: Lengths,
  minPoints: number,
  progress: Progress,
): Promise<Edges> {
  const cores = new Float64Array(source.size);
  if (minPoints > 1)
    await sweepNearest(source, minPoints - 1, progress.part(0, 0.65), (row, { worst }) => {
      cores[row] = worst;
    });
  return treeOfLengths(source, progress.part(0.65, 1), cores);
}

/** The rows that are at length 0 from no earlier one, and for each row the one of those that stands for it. */
export async function sweptDuplicates(
  source: Lengths,
  progress: Progress,
): Promise<{ distinct: Int32Array; first: Int32Array }> {
  const first = new Int32Array(source.size);
  await sweepAll(source, progress, (row, lengths) => {
    first[row] = row;
    first[row] = first[lengths.indexOf(0)];
  });
  return { distinct: where(source.size, (row) => first[row] === row), first };
}
