import type { Packed, Search } from '../../backend/contract.ts';
import { ABSENT, OUTSIDE } from '../../base/kernel-constants.ts';
import { Shortlist } from '../../base/shortlist.ts';
import type { Quantizer } from './quantizer.ts';

/** The `Search` of a caller's matrix, on the host: it looks up the lengths that a kernel would compute. */
export function matrixSearch(quantizer: Quantizer, { size, values }: Packed): Search {
  const { length, gain = 1 } = quantizer.geometry;
  // With one coordinate per point, the packed layout is the plain one.
  const targets = { size, width: 1, values };
  return {
    async nearest({ count, groups, modifiers, queries, cutoffs }, progress) {
      const own = queries instanceof Int32Array;
      const asking = own ? targets : { ...queries, width: 1 };
      const found = {
        targets: new Int32Array(cutoffs.length * count).fill(-1),
        keys: new Float32Array(cutoffs.length * count),
      };
      const list = new Shortlist(count);
      const listNearest = (query: number): void => {
        const p = own ? queries[query] : query;
        const [group, modifier] = own ? [groups[p], modifiers[p]] : [OUTSIDE, 0];
        list.size = 0;
        for (let q = 0, worst = cutoffs[query]; q < size; q++) {
          if (groups[q] === group || groups[q] === ABSENT) continue;
          const chord = length(asking, p, targets, q) * gain;
          if (chord * chord >= worst) continue;
          const key = Math.max(chord * chord, modifier, modifiers[q]);
          if (key < worst) list.offer(q, key);
          worst = Math.min(worst, list.worst);
        }
        found.targets.set(list.ids.subarray(0, list.size), query * count);
        found.keys.fill(cutoffs[query], query * count, (query + 1) * count);
        found.keys.set(list.values.subarray(0, list.size), query * count);
      };
      for (let query = 0; query < cutoffs.length; query++) {
        listNearest(query);
        if (progress.due) await progress.step(query / cutoffs.length);
      }
      return found;
    },
    release() {},
  };
}
