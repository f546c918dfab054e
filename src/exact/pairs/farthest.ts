import type { Call } from '../../backend/call.ts';
import { identity } from '../../base/arrays.ts';
import type { Space } from '../../space/space.ts';
import type { Quantizer } from '../filter/quantizer.ts';
import { GroupSums } from './group-sums.ts';
import type { PairTerms } from './pair-terms.ts';

/** The greatest float64 length between two sets of rows. `terms` must have the exponent Infinity. */
export async function farthestAcross(
  space: Space,
  quantizer: Quantizer,
  terms: PairTerms,
  sides: [Int32Array, Int32Array],
  call: Call,
): Promise<number> {
  const [few, many] = sides[0].length < sides[1].length ? sides : [sides[1], sides[0]];
  const sources = await space.gather(few, call);
  const sums = new GroupSums(await space.gather(many, call), quantizer, terms, call, { sources });
  let farthest = 0;
  await sums.forEach([identity(few.length)], call, (_, greatest) => {
    const limit = greatest.reduce((most, term) => Math.max(most, term)) * (1 - 3 * terms.error);
    for (let i = 0; i < many.length; i++) {
      if (greatest[i] < limit) continue;
      for (let j = 0; j < few.length; j++) farthest = Math.max(farthest, space.length(many[i], few[j]));
    }
  });
  sums.release();
  return farthest;
}
