/** Ctrl-C and its like. They end the process at once, unless something must first be cleared away. */
const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

const controller = new AbortController();
let holders = 0;

/** Aborts when a signal is being held back. Its reason is the signal's name. */
export const interrupted: AbortSignal = controller.signal;

function hold(signal: NodeJS.Signals): void {
  controller.abort(signal);
}

/** Holds back fatal signals until the returned function is called. The last release lets one end the process. */
export function holdSignals(): () => void {
  if (holders++ === 0) for (const signal of SIGNALS) process.on(signal, hold);
  return () => {
    if (--holders > 0) return;
    for (const signal of SIGNALS) process.off(signal, hold);
    if (interrupted.aborted) process.kill(process.pid, interrupted.reason);
  };
}

/** Stops waiting for `work` when `signal` aborts. */
export function until<T>(signal: AbortSignal, work: Promise<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    const stop = (): void => reject(signal.reason);
    if (signal.aborted) stop();
    signal.addEventListener('abort', stop);
    work.then(resolve, reject).finally(() => signal.removeEventListener('abort', stop));
  });
}
