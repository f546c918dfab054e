import type { Call } from '../../backend/call.ts';
import type { Progress } from '../../base/progress.ts';
import { GIVEN } from '../../space/any-space.ts';
import type { Space } from '../../space/space.ts';
import { Quantizer } from '../filter/quantizer.ts';
import { GroupSums } from './group-sums.ts';
import { PairTerms } from './pair-terms.ts';

/** For a group of rows, every row's summed length to its members. */
export interface LengthSums {
  /** A bound on the relative difference from `sumTo`. */
  error: number;
  /** Calls `sink` for each group in turn. Groups must not be empty, and the array of sums is reused. */
  forEach(
    groups: Int32Array[],
    progress: Progress,
    sink: (group: number, sums: Float64Array) => void,
  ): Promise<void>;
  release(): void;
}

/** The float64 sum that settles close calls. It adds in the order of `members`, so every backend gets the same bits. */
export function sumTo(lengths: Space, row: number, members: ArrayLike<number>): number {
  let sum = 0;
  for (let i = 0; i < members.length; i++) sum += lengths.length(row, members[i]);
  return sum;
}

/** Sums by the backend's kernels, or on the host for a caller's matrix. The space must come from `summableSpace`. */
export function kernelSums(space: Space, call: Call): LengthSums {
  if (space.geometry.fold === GIVEN) return hostSums(space);
  const quantizer = new Quantizer(space);
  const terms = new PairTerms(space, quantizer, 1);
  const groupSums = new GroupSums(space, quantizer, terms, call);
  const lengths = new Float64Array(space.size);
  return {
    error: terms.error + space.size * Number.EPSILON,
    forEach: (groups, progress, sink) =>
      groupSums.forEach(groups, progress, (group, sums) => {
        for (let row = 0; row < sums.length; row++) lengths[row] = sums[row] * terms.typical;
        sink(group, lengths);
      }),
    release: () => groupSums.release(),
  };
}

/** Float64 sums on the host, by `sumTo`. */
export function hostSums(lengths: Space): LengthSums {
  const sums = new Float64Array(lengths.size);
  return {
    error: 0,
    async forEach(groups, progress, sink) {
      for (const [group, members] of groups.entries()) {
        const stride = Math.ceil(1024 / members.length);
        for (let row = 0; row < sums.length; row++) {
          sums[row] = sumTo(lengths, row, members);
          if (row % stride === 0 && progress.due)
            await progress.step((group + row / sums.length) / groups.length);
        }
        sink(group, sums);
      }
    },
    release() {},
  };
}
