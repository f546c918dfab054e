import { boxesHelp } from '../../filter/arrange.ts';
import { Frame } from '../../filter/frame.ts';
import { Neighbors } from '../../filter/neighbors.ts';
import { part, type Run } from '../../run.ts';
import { kNearest } from '../../settle/k-nearest.ts';
import type { Space } from '../../space/space.ts';
import { identity, where } from '../../structures/arrays.ts';
import { Shortlist } from '../../structures/shortlist.ts';
import { Candidates } from './candidates.ts';
import { Forest } from './forest.ts';
import { roomFor } from './row-cache.ts';
import { isTied } from './ties.ts';
import { Ward } from './ward-distance.ts';
import { mergeByMatrix } from './ward-matrix.ts';
import { mergeByRounds } from './ward-rounds.ts';

/** Candidates listed for each cluster. Where all pairs are compared, a longer list spares searches. */
const [LISTED_WITH_BOXES, LISTED] = [6, 14];
/** Up to this many searches cost the host less than packing the centroids again would. */
const ON_HOST = 8;

function searchOnHost(ward: Ward, roots: Int32Array, open: Int32Array, candidates: Candidates): void {
  const list = new Shortlist(candidates.width);
  for (const root of open) {
    list.size = 0;
    for (let i = 0; i < roots.length; i++)
      if (roots[i] !== root) list.offer(roots[i], ward.between(root, roots[i]));
    candidates.set(root, list);
  }
}

/** Merges the forest into one tree from lists on the host. Each round searches for the open clusters alone. */
async function mergeByLists(ward: Ward, frame: Frame, forest: Forest, run: Run): Promise<void> {
  const candidates = new Candidates(
    forest,
    ward,
    boxesHelp(forest.size, frame.dimensions) ? LISTED_WITH_BOXES : LISTED,
  );
  const yardstick = {
    measure: (a: number, b: number) => ward.between(a, b),
    // A placed centroid is rounded at its root's magnitude, not its own.
    toChord: (height: number) => (height / frame.unscale(1)) * (1 + 1e-9),
  };
  const progress = (): number => 1 - 0.6 * (forest.live / forest.size);
  for (let stage = part(run, 0, progress()), stuck = false; forest.live > 1; ) {
    const roots = forest.roots();
    // Rounding can leave stale neighbours in a ring with no mutual pair; searching for all ends that.
    const isOpen = (root: number): boolean => stuck || candidates.isOpen(root);
    const open = roots.filter(isOpen);
    if (open.length <= ON_HOST) searchOnHost(ward, roots, open, candidates);
    else {
      const index = await Neighbors.inFrame(frame, ward.centroids, roots, stage);
      const { rows } = index;
      const traits = new Float32Array(rows.length);
      for (let p = 0; p < rows.length; p++) traits[p] = 0.5 / forest.weights[rows[p]];
      const tags = { groups: identity(rows.length), traits, ward: true };
      const positions = where(rows.length, (p) => isOpen(rows[p]));
      await kNearest(index, positions, candidates.width, tags, yardstick, stage, (root, list) =>
        candidates.set(root, list),
      );
      index.release();
    }
    stage = part(run, progress(), progress());
    await candidates.merge(stage.pace);
    stuck = open.length === 0 && forest.live === roots.length;
    await stage.pace.step();
  }
}

/** One tree over rows of these weights, by Ward's linkage. */
export async function mergeByWard(space: Space, weights: Float64Array, run: Run): Promise<Forest> {
  const frame = new Frame(space);
  let forest = new Forest(weights);
  let ward = new Ward(space, frame, forest);
  if (isTied(ward, forest.roots())) {
    if (space.size ** 2 <= 2 * roomFor(space.size) && (await mergeByMatrix(ward, forest, run.pace)))
      return forest;
  } else if (!boxesHelp(space.size, frame.dimensions)) {
    // With boxes the host builds a tree for each search anyway, and lists are short.
    if (await mergeByRounds(ward, frame, forest, run)) return forest;
  }
  if (forest.live < forest.size) {
    forest = new Forest(weights);
    ward = new Ward(space, frame, forest);
  }
  await mergeByLists(ward, frame, forest, run);
  return forest;
}
