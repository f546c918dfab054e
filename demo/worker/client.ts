import type { Failure, Job, Outcome, Reply, Request } from './protocol.ts';

export interface Listeners {
  progress(fraction: number): void;
  outcome(outcome: Outcome): void;
  failure(failure: Failure): void;
}

/** Starts the worker and returns a function that gives it a job. Only the latest job is heard from. */
export function startWorker(on: Listeners): (job: Job) => void {
  const worker = new Worker(new URL('./main.ts', import.meta.url), { type: 'module' });
  let latest = 0;
  let crash: Failure | undefined;
  worker.addEventListener('message', ({ data: reply }: MessageEvent<Reply>) => {
    if (reply.id !== latest) return;
    if ('progress' in reply) on.progress(reply.progress);
    else if ('outcome' in reply) on.outcome(reply.outcome);
    else on.failure(reply.failure);
  });
  worker.addEventListener('error', ({ message }) => {
    crash = {
      message: `The worker stopped (${message ?? 'it did not load'}); reload the page`,
      unreadable: false,
    };
    on.failure(crash);
  });
  return (job) => {
    if (crash) on.failure(crash);
    else worker.postMessage({ id: ++latest, job } satisfies Request);
  };
}
