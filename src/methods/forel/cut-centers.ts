import type { Call } from '../../backend/call.ts';
import { pick, where } from '../../base/arrays.ts';
import { RowIndex } from '../../exact/row-index.ts';
import { nearestRows } from '../../exact/settle/nearest-rows.ts';
import type { Space } from '../../space/space.ts';
import { type Cut, type CutSettings, cutTree } from '../tree-cut/cut-tree.ts';

/**
 * Cuts the spanning tree of the centres that have mass. A centre without mass takes the label of the nearest that has
 * some.
 */
export async function cutCenters(
  centers: Space,
  masses: Float64Array,
  settings: CutSettings,
  call: Call,
): Promise<Cut> {
  const { spanning, cutting } = call.stages({ spanning: 7, cutting: 3 });
  const heavy = where(centers.size, (sphere) => masses[sphere] > 0);
  const light = where(centers.size, (sphere) => masses[sphere] === 0);
  const vertices = centers.pick(heavy);
  const tree = await new RowIndex(vertices).spanningTree(spanning);
  const cut = await cutTree(tree, { ...settings, masses: pick(masses, heavy) }, cutting);
  const nearest = await nearestRows(vertices, centers.pick(light), call.at(1));
  const labels = new Int32Array(centers.size);
  for (let i = 0; i < heavy.length; i++) labels[heavy[i]] = cut.labels[i];
  for (let i = 0; i < light.length; i++) labels[light[i]] = cut.labels[nearest[i]];
  return { ...cut, labels };
}
