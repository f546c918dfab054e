import type { Call } from '../../backend/call.ts';
import type { Progress } from '../../base/progress.ts';
import { Quantizer } from '../../exact/filter/quantizer.ts';
import { GroupSums } from '../../exact/pairs/group-sums.ts';
import { PairTerms } from '../../exact/pairs/pair-terms.ts';
import { Sweep } from '../../exact/settle/sweep.ts';
import type { Lengths } from '../../space/condensed.ts';
import type { Space } from '../../space/space.ts';

const SWEPT_UNIT = 2 ** -30;

/** For a group of rows, every row's summed length to its members. */
export interface LengthSums {
  /** A bound on the relative gap to `sumTo`. */
  error: number;
  /** Calls `sink` for each group in turn. Groups must not be empty, and the array of sums is reused. */
  forEach(
    groups: Int32Array[],
    progress: Progress,
    sink: (group: number, sums: Float64Array) => void,
  ): Promise<void>;
  release(): void;
}

/** The float64 sum that settles close calls. Its order is that of `members`, so it is the same everywhere. */
export function sumTo(lengths: Lengths, row: number, members: ArrayLike<number>): number {
  let sum = 0;
  for (let i = 0; i < members.length; i++) sum += lengths.length(row, members[i]);
  return sum;
}

/** Sums from the backend's kernels. The space must be summable. */
export function kernelSums(space: Space, call: Call): LengthSums {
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

/** The sums of `sumTo` themselves. */
export function hostSums(lengths: Lengths): LengthSums {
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

/** The sums of `sumTo` in units of 2³⁰, which cannot overflow, from a sweep for each member. */
export function sweptSums(source: Lengths): LengthSums {
  const sums = new Float64Array(source.size);
  return {
    error: 0,
    async forEach(groups, progress, sink) {
      const sweep = await Sweep.of(source, progress);
      const add = (lengths: Float64Array): void => {
        for (let row = 0; row < sums.length; row++) sums[row] += lengths[row] * SWEPT_UNIT;
      };
      for (const [group, members] of groups.entries()) {
        sums.fill(0);
        for (const [at, member] of members.entries()) {
          add(sweep.from(member));
          if (progress.due) await progress.step((group + at / members.length) / groups.length);
        }
        sink(group, sums);
      }
      sweep.release();
    },
    release() {},
  };
}
