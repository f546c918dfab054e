import { part, type Run } from '../../run.ts';
import { buildTree } from '../../settle/build-tree.ts';
import { nearestRows } from '../../settle/nearest-rows.ts';
import type { Space } from '../../space/space.ts';
import { pick, where } from '../../structures/arrays.ts';
import { type Cut, type CutSettings, cutTree } from '../cut/cut-tree.ts';

/** Cuts the tree of the centres that have mass. The others follow the nearest of those. */
export async function cutCenters(
  centers: Space,
  masses: Float64Array,
  settings: CutSettings,
  run: Run,
): Promise<Cut> {
  const heavy = where(centers.size, (sphere) => masses[sphere] > 0);
  const light = where(centers.size, (sphere) => masses[sphere] === 0);
  const vertices = centers.pick(heavy);
  const tree = await buildTree(vertices, part(run, 0, 0.7));
  const cut = await cutTree(tree, { ...settings, masses: pick(masses, heavy) }, run.pace.part(0.7, 1));
  const nearest = await nearestRows(vertices, centers.pick(light), part(run, 1, 1));
  const labels = new Int32Array(centers.size);
  for (let i = 0; i < heavy.length; i++) labels[heavy[i]] = cut.labels[i];
  for (let i = 0; i < light.length; i++) labels[light[i]] = cut.labels[nearest[i]];
  return { ...cut, labels };
}
