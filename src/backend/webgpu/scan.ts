// Cuts a comparison of all pairs into dispatches that fill the GPU but stay short. A thread compares 4 queries, a
// *quad*, with one *slice* of the targets: every `slices`-th stripe.

import type { Progress } from '../../base/progress.ts';
import { LANES } from '../contract.ts';
import type { Hardware } from './hardware.ts';
import type { Kernel } from './kernel.ts';
import type { Step } from './recording.ts';
import type { Session } from './session.ts';

/** Pairs of points in a thread's block: one quad of queries against one stripe of targets. */
export const BLOCK = 4 * LANES;

/** The part size that splits `total` evenly into parts of at most `most`, rounded up to whole stripes. */
export function evenly(total: number, most: number): number {
  return Math.ceil(total / Math.ceil(total / most) / LANES) * LANES;
}

/** The threads that fill the GPU, or fewer if even one block per thread would far exceed a submit's budget. */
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

/**
 * Records `step` over the stripes from `first` to `end`, in as many dispatches as the budget needs. `step.turns` is the
 * loop iterations per stripe, apart from those that compute the distances.
 */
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
