// Ward's linkage over a full matrix, by the nearest-neighbour chain as Müllner gives it. It serves data with so many
// ties that short candidate lists prove nothing.

import type { Progress } from '../../base/progress.ts';
import type { Forest } from './forest.ts';
import type { Ward } from './ward-distance.ts';

/**
 * Merges the rest of a forest by one chain of nearest neighbours, over the matrix of `Ward.numerator`. Its update is
 * Lance and Williams', divided last so that whole numbers stay exact. False, with nothing merged, if the
 * numerators are out of range.
 */
export async function mergeByMatrix(ward: Ward, forest: Forest, progress: Progress): Promise<boolean> {
  const { filling, merging } = progress.stages({ filling: 9, merging: 1 });
  const roots = forest.roots();
  const size = roots.length;
  const matrix = new Float64Array((size * (size - 1)) / 2);
  const at = (i: number, j: number): number => (i > j ? (i * (i - 1)) / 2 + j : (j * (j - 1)) / 2 + i);
  const fillRow = (i: number): boolean => {
    for (let j = 0, start = at(i, 0); j < i; j++) {
      matrix[start + j] = ward.numerator(roots[i], roots[j]);
      if (!(matrix[start + j] > 1e-200 && matrix[start + j] < 1e200)) return false;
    }
    return true;
  };
  for (let i = 1; i < size; i++) {
    if (!fillRow(i)) return false;
    if (progress.due) await filling.step((i / size) ** 2);
  }

  const live = [...roots.keys()];
  const weights = Float64Array.from(roots, (root) => forest.weights[root]);
  const nearest = (i: number): number => {
    let [best, least] = [-1, Infinity];
    for (const j of live) {
      if (j === i) continue;
      const square = matrix[at(i, j)] / (weights[i] * weights[j] * (weights[i] + weights[j]));
      if (square < least) [best, least] = [j, square];
    }
    return best;
  };
  const merge = (a: number, b: number): void => {
    const [wa, wb, across] = [weights[a], weights[b], matrix[at(a, b)]];
    live.splice(live.indexOf(b), 1);
    for (const x of live) {
      if (x === a) continue;
      const parts = wb * matrix[at(a, x)] + wa * matrix[at(b, x)];
      matrix[at(a, x)] = ((wa + wb) * parts - weights[x] * weights[x] * across) / (wa * wb);
    }
    weights[a] += wb;
    ward.merge(roots[a], roots[b]);
  };
  for (const chain: number[] = []; live.length > 1; ) {
    const top = chain.at(-1) ?? live[0];
    if (chain.length === 0) chain.push(top);
    const next = nearest(top);
    // As in chain.ts, a longer cycle caused by rounding also ends in a merge.
    const earlier = chain.lastIndexOf(next);
    if (earlier < 0) chain.push(next);
    else {
      chain.length = earlier;
      merge(Math.min(top, next), Math.max(top, next));
    }
    if (progress.due) await merging.step(1 - live.length / size);
  }
  return true;
}
