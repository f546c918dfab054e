// Ward's linkage with the candidate lists on the backend: each round merges all pairs of mutually nearest clusters.
//
// The order of merges then depends on the kernels' rounding. That changes nothing while every nearest cluster is
// unambiguous, since a reducible linkage without ties has one dendrogram. At a tie this solver gives up, and
// ward.ts starts again with lists on the host.

import type { Call } from '../../backend/call.ts';
import { OPEN } from '../../backend/contract.ts';
import { identity, pick, where } from '../../base/arrays.ts';
import { createRandom, shuffle } from '../../base/random.ts';
import type { Quantizer } from '../../exact/filter/quantizer.ts';
import { NearestCentroids } from '../../exact/settle/nearest-centroids.ts';
import type { Forest } from './forest.ts';
import type { Ward } from './ward-distance.ts';

/** The lists are searched again once a round has over this many open clusters per merge. */
const MAX_OPEN_PER_MERGE = 32;
/**
 * The most rounds per halving of the number of clusters. With more, a chain on the host is quicker than the
 * read-backs.
 */
const MAX_ROUNDS_PER_HALVING = 64;

/**
 * Merges the mutually nearest pairs among `roots`, and sends the merges to the backend. Returns the number of open
 * clusters.
 */
function mergeMutual(ward: Ward, lists: NearestCentroids, roots: Int32Array): number {
  const { nearest } = lists;
  const pairs: number[] = [];
  const heights: number[] = [];
  let open = 0;
  for (let p = 0; p < roots.length; p++) {
    const a = roots[p];
    const b = nearest[a];
    if (b === OPEN) open++;
    if (b < a || nearest[b] !== a) continue;
    pairs.push(a, b);
    heights.push(ward.merge(a, b));
  }
  if (pairs.length > 0) lists.follow(Int32Array.from(pairs), heights);
  return open;
}

/**
 * Tries to merge the forest into one tree, and returns whether it did. After a failure, a partly merged forest must
 * be discarded.
 */
export async function mergeByRounds(
  ward: Ward,
  quantizer: Quantizer,
  forest: Forest,
  call: Call,
): Promise<boolean> {
  const lists = NearestCentroids.of(quantizer, ward.centroids, forest.weights, call);
  if (!lists) return false;
  const { nodes, size } = forest;
  const progress = (): number => 1 - 0.4 * (forest.live / size) ** 2;
  // The rows are shuffled because in sorted data every row scanned could be the nearest so far, which costs a heap
  // insertion.
  let roots = shuffle(identity(size), createRandom(0));
  let searching = true;
  for (
    let round = 0;
    forest.live > 1 && round < MAX_ROUNDS_PER_HALVING * (1 + Math.log2(size / forest.live));
    round++
  ) {
    if (searching) await lists.search(roots, call.part(round === 0 ? 0 : progress(), progress()));
    if (!(await lists.renew(roots, (a, b) => ward.between(a, b)))) break;
    const open = mergeMutual(ward, lists, roots);
    const merges = roots.length - forest.live;
    // Float32 cannot tell these clusters apart.
    if (merges === 0 && (searching || open === 0)) break;
    searching = MAX_OPEN_PER_MERGE * merges < open;
    roots = pick(
      roots,
      where(roots.length, (p) => nodes[roots[p]] >= 0),
    );
    await call.step(progress());
  }
  lists.release();
  return forest.live === 1;
}
