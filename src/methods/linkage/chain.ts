// The nearest-neighbour chain of Benzécri and Juan, as Müllner gives it: step from a cluster to its nearest until two
// are each other's nearest, merge those, and go on from what is left of the chain.

import type { Progress } from '../../base/progress.ts';
import type { Forest } from './forest.ts';
import type { PairMeans } from './pair-means.ts';
import { type Layout, RowCache } from './row-cache.ts';
import { firstWithin, limitAbove, type RowSource } from './rows.ts';

/** After a merge, a chain up to this long is dropped and restarts from the new cluster. */
const MAX_RESTARTED_CHAIN = 16;

/** Merges the rest of a forest by one chain of nearest neighbours, over cached rows. */
export async function mergeByChain(
  forest: Forest,
  means: PairMeans,
  source: RowSource,
  layout: Layout,
  progress: Progress,
): Promise<void> {
  const cache = new RowCache(forest, source, layout);
  const { nodes } = forest;

  /** The nearest cluster, the lowest on a tie. Entries within the source's error of the least are settled. */
  async function nearest(root: number): Promise<number> {
    const row = cache.read(root);
    const { roots } = cache;
    let [best, least, second] = [-1, Infinity, Infinity];
    for (let c = firstWithin(row, 0, second); c < row.length; c = firstWithin(row, c + 1, second)) {
      if (nodes[roots[c]] < 0 || roots[c] === root) continue;
      if (best < 0 || row[c] < least || (row[c] === least && roots[c] < best))
        [best, second, least] = [roots[c], least, row[c]];
      else second = row[c];
    }
    if (source.error === 0) return best;
    const limit = limitAbove(source, least);
    if (second > limit) return best;
    const own = forest.branch(root);
    least = Infinity;
    for (let c = firstWithin(row, 0, limit); c < row.length; c = firstWithin(row, c + 1, limit)) {
      if (nodes[roots[c]] < 0 || roots[c] === root) continue;
      const length = await means.settleSlowly(own, forest.branch(roots[c]), progress);
      if (length < least || (length === least && roots[c] < best)) [best, least] = [roots[c], length];
    }
    return best;
  }

  const total = forest.live;
  const chain = [0];
  const onChain = new Uint8Array(forest.size);
  while (forest.live > 1) {
    const done = 1 - (forest.live / total) ** 2;
    const top = chain[chain.length - 1];
    onChain[top] = 1;
    if (!cache.has(top)) await cache.load(top, chain.at(-2), progress.at(done));
    const next = await nearest(top);
    if (onChain[next]) {
      // The nearest is normally the chain's previous cluster. If rounding has made a longer cycle, the merge is still
      // a best one to within that rounding.
      if (!cache.has(next)) await cache.load(next, top, progress.at(done));
      const [a, b] = [Math.min(top, next), Math.max(top, next)];
      const height = source.toLength(cache.read(a)[cache.columnOf[b]]);
      cache.merge(a, b);
      forest.merge(a, b, height, source.error === 0);
      await progress.through(cache.tidy());
      // Restarting from the new cluster keeps the chain among cached rows. A long chain is kept, as it would cost too
      // much to walk again.
      const kept = chain.length > MAX_RESTARTED_CHAIN ? chain.lastIndexOf(next) : 0;
      for (const left of chain.splice(kept)) onChain[left] = 0;
      if (chain.length === 0) chain.push(a);
    } else chain.push(next);
    if (progress.due) await progress.step(done);
  }
}
