// How 'auto' chooses, in the library and the command: by what a whole job would take on each side.

import type { Speed } from './contract.ts';
import type { Cost, Profile } from './costs.ts';
import { cpuRate } from './cpu/rate.ts';

/** No CPU takes long enough over so few coordinate pairs to be worth timing. */
const TRIVIAL = 1e7;

/**
 * Timing a GPU and compiling its kernels are paid for once. Each is put off until the jobs so far could have repaid
 * it, so a lone small job never waits for them, and a long series of small jobs still reaches the GPU.
 */
export class Chooser {
  /** Coordinate pairs a millisecond on all the CPU's threads, and the GPU's speed. Each is timed when first needed. */
  cpu?: number;
  speed?: Speed;
  private readonly threads: number;
  /** Milliseconds of CPU work that must still come before the GPU is timed. */
  private patience: number;
  /** The milliseconds that the GPU saved, or would have, on each kind of job. */
  private readonly savings = new Map<Profile, number>();

  /** `timingMs` is about what it takes to reach the GPU and time it. */
  constructor(threads: number, timingMs: number) {
    this.threads = threads;
    this.patience = timingMs;
  }

  /** Whether a job is worth timing the GPU for, or that has been done. */
  async considers({ pairs }: Cost): Promise<boolean> {
    if (pairs <= TRIVIAL) return false;
    // A CPU backend that cannot be timed cannot run the job either.
    this.cpu ??= this.threads * (await cpuRate().catch(() => 0));
    this.patience -= pairs / this.cpu;
    return !!this.speed || this.patience < 0;
  }

  /**
   * Whether the GPU would end a job that was considered sooner. A job of several calls has about `calls` like this
   * one, and moving it takes `movingMs`.
   */
  prefersGpu({ profile, pairs }: Cost, calls = 1, movingMs = 0): boolean {
    const { cpu = 0, speed, savings } = this;
    if (!speed) return false;
    const saving = pairs / cpu - pairs / speed.rate - profile.waits * speed.wait;
    const [earlier, net] = [savings.get(profile) ?? 0, calls * saving - movingMs];
    savings.set(profile, earlier + Math.max(0, saving));
    return net > 0 && earlier + net > profile.kernels * speed.compile;
  }
}
