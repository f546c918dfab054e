import { proxy, type Remote } from 'comlink';
import { connect } from '../ui/worker.ts';
import type { ClusterJob, Failure, Job, Outcome, Watcher } from './job/protocol.ts';

export interface Listeners {
  progress: Watcher;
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
  let started: { worker: Worker; cluster: Remote<ClusterJob> } | undefined;
  /** The job that may still be heard from. */
  let latest: Job | undefined;

  function cancel(): void {
    started?.worker.terminate();
    started = latest = undefined;
  }

  function start(): NonNullable<typeof started> {
    const worker = new Worker(new URL('./worker/main.ts', import.meta.url), {
      type: 'module',
      name: 'clustering',
    });
    const cluster = connect<ClusterJob>(worker, (cause) => {
      cancel();
      on.failure({ message: `The worker stopped: ${cause}` });
    });
    return { worker, cluster };
  }

  async function run(job: Job): Promise<void> {
    started ??= start();
    latest = job;
    // Progress has a channel of its own, and so may arrive after the reply.
    const watcher: Watcher = (news) => {
      if (latest === job) on.progress(news);
    };
    const reply = await started.cluster(job, proxy(watcher));
    if (latest !== job || !reply) return;
    latest = undefined;
    if ('outcome' in reply) on.outcome(reply.outcome, job);
    else on.failure(reply.failure);
  }

  return { run, cancel };
}
