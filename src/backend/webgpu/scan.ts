// Cuts a comparison of all pairs into dispatches that fill the chip and are still short. A thread compares 4
// queries, a *quad*, with every `slices`-th stripe of targets.

import type { Progress } from '../../base/progress.ts';
import { LANES } from '../contract.ts';
import type { Hardware } from './hardware.ts';
import type { Kernel } from './kernel.ts';
import type { Step } from './recording.ts';
import type { Session } from './session.ts';

/** Coordinate pairs in a thread's block, for each dimension. */
export const BLOCK = 4 * LANES;

/** The size of equal parts of `total`, in whole stripes and each about `most` or less. */
export function evenly(total: number, most: number): number {
  return Math.ceil(total / Math.ceil(total / most) / LANES) * LANES;
}

/** The threads that fill the chip, but fewer where one block each would far outlast a submit. */
export function threadsFor({ threads, budget }: Hardware, dimensions: number): number {
  return Math.min(threads, (4 * budget) / (BLOCK * dimensions));
}

/** Enough slices to fill the chip, if `most` allows, in whole workgroups. */
export function slicesFor(
  hardware: Hardware,
  kernel: Kernel,
  quads: number,
  dimensions: number,
  most: number,
): number {
  const [, height] = kernel.workgroup;
  const wanted = Math.min(most, threadsFor(hardware, dimensions) / quads);
  return Math.max(1, Math.ceil(wanted / height)) * height;
}

/** Records `step` for the stripes from `first` to `end`, some at a time. Its `turns` are those beside one block's. */
export async function scan(
  session: Session,
  step: Step,
  first: number,
  end: number,
  progress: Progress,
): Promise<void> {
  const { hardware } = session;
  const { params, threads, slices = 1 } = step;
  const runCost = threads * BLOCK * params.dimensions;
  // A tiled kernel also loops to load its tile.
  const turns = (step.kernel.workgroup[1] > 1 ? 1.5 : 1) * params.dimensions + step.turns + 8;
  for (let firstStripe = first, endStripe = 0; firstStripe < end; firstStripe = endStripe) {
    await session.throttle();
    await progress.step((firstStripe - first) / (end - first));
    const each = Math.max(
      1,
      Math.floor(Math.min(hardware.budget / (runCost * slices), hardware.maxTurns / turns)),
    );
    endStripe = Math.min(end, firstStripe + slices * each);
    session.record({
      ...step,
      params: { ...params, slices, firstStripe, endStripe },
      turns: Math.ceil((endStripe - firstStripe) / slices) * turns,
      cost: runCost * (endStripe - firstStripe),
    });
  }
}
