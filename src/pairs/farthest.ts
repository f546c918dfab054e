import type { Frame } from '../filter/frame.ts';
import type { Run } from '../run.ts';
import type { Space } from '../space/space.ts';
import { identity } from '../structures/arrays.ts';
import { GroupSums } from './group-sums.ts';
import type { PairTerms } from './pair-terms.ts';

/** The float64 greatest length between two sets of rows. `terms` are those of the exponent Infinity. */
export async function farthestAcross(
  space: Space,
  frame: Frame,
  terms: PairTerms,
  sides: [Int32Array, Int32Array],
  run: Run,
): Promise<number> {
  const [few, many] = sides[0].length < sides[1].length ? sides : [sides[1], sides[0]];
  const sums = new GroupSums(space.pick(many), frame, terms, run, { sources: space.pick(few) });
  let farthest = 0;
  await sums.forEach([identity(few.length)], run.pace, (_, greatest) => {
    const limit = greatest.reduce((most, term) => Math.max(most, term)) * (1 - 3 * terms.error);
    for (let i = 0; i < many.length; i++) {
      if (greatest[i] < limit) continue;
      for (let j = 0; j < few.length; j++) farthest = Math.max(farthest, space.length(many[i], few[j]));
    }
  });
  sums.release();
  return farthest;
}
