import { part, type Run } from '../../run.ts';
import { boruvka } from '../../settle/boruvka.ts';
import { coreDistances } from '../../settle/core-distances.ts';
import type { Space } from '../../space/space.ts';
import { EdgeList } from '../../structures/edge-list.ts';
import type { Edges } from '../../types.ts';
import { gatherSites } from './sites.ts';

/** A least spanning tree under mutual reachability. There must be `minPoints` rows. */
export async function reachabilityTree(space: Space, minPoints: number, run: Run): Promise<Edges> {
  const { index, masses, positions } = await gatherSites(space, run);
  const reachability = await coreDistances(space, index, masses, minPoints, part(run, 0, 0.5));
  const edges = new EdgeList(space.size - 1);
  for (let row = 0; row < space.size; row++) {
    const p = positions[row];
    if (index.rows[p] !== row) edges.add(index.rows[p], row, reachability.cores[p]);
  }
  await boruvka(space, index, part(run, 0.5, 1), edges, reachability);
  index.release();
  return edges.sorted();
}
