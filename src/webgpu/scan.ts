// Cuts a comparison of all pairs into dispatches that fill the chip and are still short. A thread compares 4
// queries, a *quad*, with every `slices`-th run of targets.
import { LANES } from '../backend.ts';
import type { Pace } from '../call/pace.ts';
import type { Hardware } from './hardware.ts';
import type { Kernel } from './kernel.ts';
import type { Step } from './recording.ts';
import type { Session } from './session.ts';

/** Coordinate pairs in a thread's block, for each dimension. */
export const BLOCK = 4 * LANES;

/** The size of equal parts of `total`, in whole runs and each about `most` or less. */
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

/** Records `step` for the runs from `first` to `end`, some at a time. Its `turns` are those beside one block's. */
export async function scan(
  session: Session,
  step: Step,
  first: number,
  end: number,
  pace: Pace,
): Promise<void> {
  const { hardware } = session;
  const { params, threads, slices = 1 } = step;
  const runCost = threads * BLOCK * params.dimensions;
  // A tiled kernel also loops to load its tile.
  const turns = (step.kernel.workgroup[1] > 1 ? 1.5 : 1) * params.dimensions + step.turns + 8;
  for (let firstRun = first, endRun = 0; firstRun < end; firstRun = endRun) {
    await session.throttle();
    await pace.step((firstRun - first) / (end - first));
    const each = Math.max(
      1,
      Math.floor(Math.min(hardware.budget / (runCost * slices), hardware.maxTurns / turns)),
    );
    endRun = Math.min(end, firstRun + slices * each);
    session.record({
      ...step,
      params: { ...params, slices, firstRun, endRun },
      turns: Math.ceil((endRun - firstRun) / slices) * turns,
      cost: runCost * (endRun - firstRun),
    });
  }
}
