import { ForelError } from '../../base/errors.ts';
import type { Work } from '../contract.ts';
import { PAGES } from './core.ts';
import { builtin, Helper } from './helper.ts';
import { Thread } from './thread.ts';

/** The fewest coordinate pairs per worker that repay the cost of its messages. */
const PAIRS_PER_WORKER = 2 ** 25;
/** The coordinate pairs, over all jobs so far, that repay starting the workers. */
const PAIRS_TO_START = 2 ** 31;
/** Workers that have had no job for this long are ended, so that a forgotten context holds nothing. */
const IDLE_MS = 10_000;

/** A context's workers. A call borrows some for as long as it runs. */
export class Pool {
  readonly size: number;
  private readonly helpers = new Set<Helper>();
  private idle: Helper[] = [];
  /** Coordinate pairs of the jobs that workers could have shared. Workers start once this reaches `PAIRS_TO_START`. */
  private missed = 0;
  private forbidden = false;
  private destroyed?: ForelError;
  private timer?: ReturnType<typeof setTimeout>;

  constructor(
    size = builtin?.('node:os').availableParallelism() ?? globalThis.navigator?.hardwareConcurrency ?? 1,
  ) {
    this.size = size;
  }

  /** How many threads to use for about `cost` coordinate pairs that split into at most `most` parts. */
  worth(cost: number, most: number): number {
    const threads = Math.floor(Math.min(this.size, most, cost / PAIRS_PER_WORKER));
    if (threads < 2 || this.forbidden) return 1;
    this.missed += cost;
    return this.missed < PAIRS_TO_START ? 1 : threads;
  }

  /** Adds workers to a call's `threads` until it has `wanted`, or until other calls hold all the rest. */
  async lend(threads: Thread[], wanted: number, work: Work): Promise<void> {
    if (this.destroyed) throw this.destroyed;
    for (const helper of this.helpers) if (helper.failure) this.helpers.delete(helper);
    this.idle = this.idle.filter(({ failure }) => !failure);
    const lent = this.idle.splice(0, Math.max(0, wanted - threads.length));
    const lacking = Math.min(wanted - threads.length - lent.length, this.size - this.helpers.size);
    const started = await Promise.all(Array.from({ length: lacking }, () => this.start()));
    for (const helper of [...lent, ...started]) if (helper) threads.push(new Thread(work, helper));
  }

  /**
   * Returns a call's workers to the pool. One that is still busy, as after an abort, or whose memory grew, is ended.
   */
  takeBack(threads: Thread[]): void {
    if (threads.length === 0) return;
    for (const thread of threads) {
      const helper = thread.helper as Helper;
      thread.helper = undefined;
      helper.used = thread.used;
      if (helper.busy || thread.peak > PAGES * 2 ** 16) helper.end();
      else this.idle.push(helper);
    }
    clearTimeout(this.timer);
    this.timer = setTimeout(() => {
      for (const helper of this.idle) helper.end();
      this.missed = 0;
    }, IDLE_MS);
    this.timer.unref?.();
  }

  destroy(): void {
    this.destroyed = new ForelError('unavailable', 'this context was destroyed; create another');
    clearTimeout(this.timer);
    for (const helper of this.helpers) helper.end(this.destroyed);
  }

  /**
   * Starts a worker and waits for its first reply. After a failure, as under a Content Security Policy, no more are
   * tried.
   */
  private async start(): Promise<Helper | undefined> {
    try {
      const helper = new Helper();
      this.helpers.add(helper);
      await helper.send([]);
      return helper;
    } catch {
      this.forbidden = true;
    }
  }
}
