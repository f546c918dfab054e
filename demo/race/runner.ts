import { proxy } from 'comlink';
import { connect } from '../ui/worker.ts';
import type { Answer, Ask, Heat } from './protocol.ts';
import type { Lane } from './tasks.ts';

/** The limit on all other work: loading, compiling shaders, making the data and repeating a run. */
const TIMEOUT_SECONDS = 60;

/** A contestant's worker. Only ending the worker can stop code that never yields. */
export class Runner {
  private readonly lane: Lane;
  private readonly worker = new Worker(new URL('./worker.ts', import.meta.url), { type: 'module' });
  private onCrash?: (reason: string) => void;
  private readonly contestant = connect<Ask>(this.worker, (cause) => this.onCrash?.(cause));

  constructor(lane: Lane) {
    this.lane = lane;
  }

  /** Ends the worker unless it answers `finished` or `ready`. An abort rejects with the signal's reason. */
  ask(signal: AbortSignal, heat?: Heat, limitSeconds = 0): Promise<Answer | { status: 'stopped' }> {
    return new Promise((resolve, reject) => {
      signal.throwIfAborted();
      let timer: ReturnType<typeof setTimeout> | undefined;
      const leave = (alive: boolean): void => {
        clearTimeout(timer);
        signal.removeEventListener('abort', abort);
        this.onCrash = undefined;
        if (!alive) this.end();
      };
      const abort = (): void => {
        leave(false);
        reject(signal.reason);
      };
      const settle = (answer: Answer | { status: 'stopped' }): void => {
        leave(answer.status === 'finished' || answer.status === 'ready');
        resolve(answer);
      };
      const watch = (timed: boolean): void => {
        clearTimeout(timer);
        const late = timed
          ? ({ status: 'stopped' } as const)
          : ({ status: 'failed', reason: `It gave no answer in ${TIMEOUT_SECONDS} s` } as const);
        timer = setTimeout(() => settle(late), 1000 * (timed ? limitSeconds : TIMEOUT_SECONDS));
      };
      this.onCrash = (reason) => settle({ status: 'failed', reason });
      signal.addEventListener('abort', abort);
      watch(false);
      this.contestant(this.lane, heat, proxy(watch)).then(settle, reject);
    });
  }

  end(): void {
    this.worker.terminate();
  }
}
