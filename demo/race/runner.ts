import type { Answer, Heat, Reply } from './protocol.ts';
import type { Lane } from './tasks.ts';

/** For all that is not timed: loading, compiling shaders, making the data and repeating. */
const PATIENCE_SECONDS = 60;

/** A contestant's worker. Only ending the worker can stop code that never yields. */
export class Runner {
  private readonly lane: Lane;
  private readonly worker = new Worker(new URL('./worker.ts', import.meta.url), { type: 'module' });

  constructor(lane: Lane) {
    this.lane = lane;
  }

  /** Ends the worker unless the answer is a good one. An abort rejects with the signal's reason. */
  ask(signal: AbortSignal, heat?: Heat, limitSeconds = 0): Promise<Answer | { status: 'stopped' }> {
    const { worker, lane } = this;
    return new Promise((resolve, reject) => {
      signal.throwIfAborted();
      let timer: ReturnType<typeof setTimeout> | undefined;
      const leave = (alive: boolean): void => {
        clearTimeout(timer);
        signal.removeEventListener('abort', abort);
        worker.onmessage = worker.onerror = null;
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
          : ({ status: 'failed', reason: `It gave no answer in ${PATIENCE_SECONDS} s` } as const);
        timer = setTimeout(() => settle(late), 1000 * (timed ? limitSeconds : PATIENCE_SECONDS));
      };
      worker.onmessage = ({ data }: MessageEvent<Reply>) =>
        'clock' in data ? watch(data.clock) : settle(data);
      worker.onerror = ({ message }) => settle({ status: 'failed', reason: message ?? 'It did not load' });
      signal.addEventListener('abort', abort);
      watch(false);
      worker.postMessage({ lane, heat });
    });
  }

  end(): void {
    this.worker.terminate();
  }
}
