/** Fatal signals such as Ctrl-C. They end the process at once, unless they are being held back for a clean-up. */

/** The signals and their numbers. SIGBREAK is Ctrl-Break, and occurs only on Windows. */
const SIGNALS = new Map<NodeJS.Signals, number>([
  ['SIGINT', 2],
  ['SIGTERM', 15],
  ['SIGHUP', 1],
  ['SIGBREAK', 21],
]);

const controller = new AbortController();
let holders = 0;

/** Aborts when a signal is being held back. Its reason is the signal's name. */
export const interrupted: AbortSignal = controller.signal;

function hold(signal: NodeJS.Signals): void {
  controller.abort(signal);
}

/**
 * Holds back fatal signals until the returned function is called. After the last release, a signal that arrived ends
 * the process.
 */
export function holdSignals(): () => void {
  if (holders++ === 0) for (const signal of SIGNALS.keys()) process.on(signal, hold);
  return () => {
    if (--holders > 0) return;
    for (const signal of SIGNALS.keys()) process.off(signal, hold);
    if (!interrupted.aborted) return;
    const signal: NodeJS.Signals = interrupted.reason;
    // Windows cannot raise these, so give the status that a shell would show.
    if (process.platform === 'win32') process.exit(128 + (SIGNALS.get(signal) ?? 0));
    process.kill(process.pid, signal);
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
