// Kruskal's method, with a test of the diameter before each merge.

import type { Call } from '../../backend/call.ts';
import { identity } from '../../base/arrays.ts';
import { Neighbors } from '../../exact/filter/neighbors.ts';
import { nearestByLength } from '../../exact/settle/nearest-by-length.ts';
import { Positions } from '../../exact/settle/positions.ts';
import type { Space } from '../../space/space.ts';
import { Clusters } from './clusters.ts';
import { DiameterCheck } from './diameter.ts';
import { EdgeQueue, LISTED } from './edge-queue.ts';
import { Relister } from './relist.ts';

/**
 * Kruskal's method over all pairs of distinct points, refusing each edge whose union would be wider than
 * `cap`. Clusters only grow, so a refusal is final, and the edges between such clusters need no visit.
 * `merged` gets each edge that is taken, and returns whether to go on.
 */
export async function cappedMerges(
  space: Space,
  cap: number,
  call: Call,
  merged: (a: number, b: number, length: number) => boolean,
): Promise<void> {
  const { listing, merging } = call.stages({ listing: 1, merging: 1 });
  const queue = new EdgeQueue(space.size, cap);
  const all = identity(space.size);
  const index = await Neighbors.of(space, all, call.at(0));
  await nearestByLength(space, index, all, LISTED, all, listing, (point, nearest) =>
    queue.list(point, nearest),
  );
  queue.reorder();

  const clusters = new Clusters(space, await Positions.of(space, merging), cap);
  const diameter = new DiameterCheck(clusters, merging);
  const relister = new Relister(clusters, queue, index, merging);
  for (let steps = 0, merges = 0; merges < space.size - 1 && queue.take(); steps++) {
    const { from, to, length } = queue;
    const a = clusters.of(from);
    const b = clusters.of(to);
    if (a !== b && !diameter.plainlyTooWide(a, b)) {
      const [large, small] = a.members.length >= b.members.length ? [a, b] : [b, a];
      if (await diameter.fits(large, small)) {
        clusters.merge(large, small);
        merges++;
        if (!merged(from, to, length)) return;
      }
    }
    // Points whose lists are nearly used up are refilled too, so that the backend gets few and large requests.
    if (queue.hasUsed(from, 1)) await relister.relist(index.rows.filter((p) => queue.hasUsed(p, 1 / 3)));
    if (steps % 64 === 0 && merging.due) await merging.step(merges / space.size);
  }
}
