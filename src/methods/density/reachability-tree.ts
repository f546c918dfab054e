// HDBSCAN's first step. The mutual reachability of two rows is their distance or either one's core distance,
// whichever is greatest; that pushes sparse rows away from all others.

import type { Call } from '../../backend/call.ts';
import { EdgeList } from '../../base/edge-list.ts';
import type { Edges } from '../../base/types.ts';
import type { RowIndex } from '../../exact/row-index.ts';
import { boruvka } from '../../exact/settle/boruvka.ts';
import { coreDistances } from '../../exact/settle/core-distances.ts';
import { gatherSites } from './sites.ts';

/** A minimum spanning tree under mutual reachability. There must be at least `minPoints` rows. */
export async function reachabilityTree(rows: RowIndex, minPoints: number, call: Call): Promise<Edges> {
  const { cores, spanning } = call.stages({ cores: 1, spanning: 1 });
  const { space, index, masses, positions } = await gatherSites(rows, call);
  const reachability = await coreDistances(space, index, masses, minPoints, cores);
  const edges = new EdgeList(space.size - 1);
  for (let row = 0; row < space.size; row++) {
    const p = positions[row];
    if (index.rows[p] !== row) edges.add(index.rows[p], row, reachability.cores[p]);
  }
  await boruvka(space, index, spanning, edges, reachability);
  index.release();
  return edges.sorted(call);
}
