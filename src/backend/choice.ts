// How 'auto' chooses a backend, in the library and the command: it estimates the whole job's time on each.

import type { Speed } from './contract.ts';
import type { Cost, Profile } from './costs.ts';
import { cpuRate } from './cpu/rate.ts';

/** A job of at most this many coordinate pairs is quick on any CPU, so it runs there and nothing is timed. */
const TRIVIAL_PAIRS = 1e7;

/**
 * Chooses between the CPU and the GPU for each job. Timing a GPU and compiling its kernels are one-off costs, and each
 * is put off until the jobs so far could have repaid it. So a single small job never waits for them, and a long series
 * of small jobs still moves to the GPU.
 */
export class Chooser {
  /**
   * The CPU's coordinate pairs per millisecond on all threads, and the GPU's speed. Each is timed when first needed.
   */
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

  /** Whether to consider the GPU for a job: it has been timed already, or the jobs so far justify timing it. */
  async considers({ pairs }: Cost): Promise<boolean> {
    if (pairs <= TRIVIAL_PAIRS) return false;
    // A CPU backend that cannot be timed cannot run the job either.
    this.cpu ??= this.threads * (await cpuRate().catch(() => 0));
    this.patience -= pairs / this.cpu;
    return !!this.speed || this.patience < 0;
  }

  /**
   * Whether the GPU would finish sooner. Call `considers` first. For a job of several calls, `calls` is their number
   * and `movingMs` the time that it takes to move the job to the GPU.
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
