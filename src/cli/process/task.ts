import { interrupted } from './interruption.ts';
import { sayOf } from './messages.ts';
import { showProgress } from './progress.ts';

const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** The work on one file: its time limit, its messages and its share of the progress bar. */
export class Task {
  readonly file: string;
  /** Aborts on a timeout or an interruption. */
  readonly signal: AbortSignal;
  private readonly label: string;
  private readonly seconds: number;
  private readonly late = new AbortController();
  private readonly said = new Set<string>();
  private deadline: number;
  private timer?: NodeJS.Timeout;

  constructor(file: string, label: string, seconds = Infinity) {
    this.file = file;
    this.label = label;
    this.seconds = seconds;
    this.signal = AbortSignal.any([interrupted, this.late.signal]);
    this.deadline = performance.now() + 1000 * seconds;
    this.progress(0, 'reading');
    this.watch();
  }

  /** Prints a note about this file, once for each distinct message. */
  say(message: string): void {
    if (!this.said.has(message)) sayOf(this.file, message);
    this.said.add(message);
  }

  progress(fraction: number, stage: string): void {
    if (!this.signal.aborted) showProgress({ fraction, text: `${this.label}: ${stage}` });
  }

  /**
   * Throws after a timeout or an interruption. It reads the clock, since timers do not fire while the thread is busy.
   */
  check(): void {
    this.watch();
    this.signal.throwIfAborted();
  }

  /** Runs `wait` without counting its time against the limit, for shared work such as starting Chrome. */
  async untimed<T>(wait: () => Promise<T>): Promise<T> {
    clearTimeout(this.timer);
    const left = this.deadline - performance.now();
    try {
      return await wait();
    } finally {
      this.deadline = performance.now() + left;
      this.watch();
    }
  }

  end(): void {
    clearTimeout(this.timer);
    showProgress(undefined);
  }

  private watch(): void {
    clearTimeout(this.timer);
    const left = this.deadline - performance.now();
    if (left <= 0) this.late.abort(new DOMException(`timed out after ${this.seconds} s`, 'TimeoutError'));
    else this.timer = setTimeout(() => this.watch(), Math.min(left, LONGEST_TIMER_MS)).unref();
  }
}
