// Ward's linkage: merge the two clusters whose union raises the sum of squares least. Clusters that are each other's
// nearest may merge in any order (Bruynooghe's reducibility), so each round searches among the centroids and merges
// many such pairs.

import type { Call } from '../../backend/call.ts';
import { identity, where } from '../../base/arrays.ts';
import type { Slices } from '../../base/progress.ts';
import { Shortlist } from '../../base/shortlist.ts';
import { boxesHelp } from '../../exact/filter/arrange.ts';
import { Neighbors } from '../../exact/filter/neighbors.ts';
import { Quantizer } from '../../exact/filter/quantizer.ts';
import { kNearest } from '../../exact/settle/k-nearest.ts';
import type { Space } from '../../space/space.ts';
import { Candidates } from './candidates.ts';
import { Forest } from './forest.ts';
import { roomFor } from './row-cache.ts';
import { isTied } from './ties.ts';
import { Ward } from './ward-distance.ts';
import { mergeByMatrix } from './ward-matrix.ts';
import { mergeByRounds } from './ward-rounds.ts';

/** Candidates listed for each cluster. Where all pairs are compared, a longer list spares searches. */
const [LISTED_WITH_BOXES, LISTED] = [6, 14];
/** Up to this many open clusters are searched on the host, which costs less than packing the centroids again. */
const MAX_HOST_SEARCHES = 8;

function* searchOnHost(
  ward: Ward,
  roots: Int32Array,
  open: Int32Array,
  candidates: Candidates,
): Slices<void> {
  const list = new Shortlist(candidates.width);
  for (const root of open) {
    list.size = 0;
    for (let i = 0; i < roots.length; i++) {
      if (roots[i] !== root) list.offer(roots[i], ward.between(root, roots[i]));
      if (i % 512 === 511) yield;
    }
    candidates.set(root, list);
  }
}

/** Merges the forest into one tree from lists on the host. Each round searches for the open clusters alone. */
async function mergeByLists(ward: Ward, quantizer: Quantizer, forest: Forest, call: Call): Promise<void> {
  const candidates = new Candidates(
    forest,
    ward,
    boxesHelp(forest.size, quantizer.dimensions) ? LISTED_WITH_BOXES : LISTED,
  );
  const exactDistance = {
    measure: (a: number, b: number) => ward.between(a, b),
    // The margin covers a centroid's rounding, which scales with its root row's coordinates and not with its own.
    toChord: (height: number) => (height / quantizer.unscale(1)) * (1 + 1e-9),
  };
  const progress = (): number => 1 - 0.6 * (forest.live / forest.size);
  for (let stage = call.part(0, progress()), stuck = false; forest.live > 1; ) {
    const roots = forest.roots();
    // After rounding, old lists can form a cycle in which no two clusters are mutually nearest. All lists are then
    // renewed.
    const isOpen = (root: number): boolean => stuck || candidates.isOpen(root);
    const open = roots.filter(isOpen);
    if (open.length <= MAX_HOST_SEARCHES) await stage.through(searchOnHost(ward, roots, open, candidates));
    else {
      const index = await Neighbors.withQuantizer(quantizer, ward.centroids, roots, stage);
      const { rows } = index;
      const modifiers = new Float32Array(rows.length);
      for (let p = 0; p < rows.length; p++) modifiers[p] = 0.5 / forest.weights[rows[p]];
      const tags = { groups: identity(rows.length), modifiers, ward: true };
      const positions = where(rows.length, (p) => isOpen(rows[p]));
      await kNearest(index, positions, candidates.width, tags, exactDistance, stage, (root, list) =>
        candidates.set(root, list),
      );
      index.release();
    }
    stage = call.at(progress());
    await candidates.merge(stage);
    stuck = open.length === 0 && forest.live === roots.length;
    await stage.step();
  }
}

/** One tree over rows of these weights, by Ward's linkage. */
export async function mergeByWard(space: Space, weights: Float64Array, call: Call): Promise<Forest> {
  const quantizer = new Quantizer(space);
  let forest = new Forest(weights);
  let ward = await Ward.of(space, quantizer, forest, call);
  if (isTied(ward, forest.roots())) {
    if (space.size ** 2 <= 2 * roomFor(space.size) && (await mergeByMatrix(ward, forest, call)))
      return forest;
  } else if (!boxesHelp(space.size, quantizer.dimensions)) {
    // Lists stay on the backend only in many dimensions. In few, the host builds a k-d tree for each search anyway,
    // and lists are short.
    if (await mergeByRounds(ward, quantizer, forest, call)) return forest;
  }
  if (forest.live < forest.size) {
    forest = new Forest(weights);
    ward = await Ward.of(space, quantizer, forest, call);
  }
  await mergeByLists(ward, quantizer, forest, call);
  return forest;
}
