import type { Failure, Job, Outcome, Reply, Request } from './job/protocol.ts';

export interface Listeners {
  progress(fraction: number): void;
  outcome(outcome: Outcome, job: Job): void;
  failure(failure: Failure): void;
}

export interface Runner {
  /** Only the latest job is heard from. */
  run(job: Job): void;
  /** Ends the worker, which also stops work that never looks at a signal, such as reading a file. */
  cancel(): void;
}

export function createRunner(on: Listeners): Runner {
  let worker: Worker | undefined;
  let latest: Request | undefined;
  let lastId = 0;

  function cancel(): void {
    worker?.terminate();
    worker = latest = undefined;
  }

  function start(): Worker {
    const started = new Worker(new URL('./worker/main.ts', import.meta.url), {
      type: 'module',
      name: 'clustering',
    });
    started.addEventListener('message', ({ data: reply }: MessageEvent<Reply>) => {
      if (reply.id !== latest?.id) return;
      if ('progress' in reply) on.progress(reply.progress);
      else if ('outcome' in reply) on.outcome(reply.outcome, latest.job);
      else on.failure(reply.failure);
    });
    started.addEventListener('error', ({ message }) => {
      cancel();
      on.failure({ message: `The worker stopped: ${message ?? 'it did not load'}` });
    });
    return started;
  }

  return {
    run(job) {
      worker ??= start();
      latest = { id: ++lastId, job };
      worker.postMessage(latest);
    },
    cancel,
  };
}
