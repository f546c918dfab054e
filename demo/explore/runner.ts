/** Runs jobs in the worker that clusters. */
import { proxy, type Remote } from 'comlink';
import { connect } from '../ui/worker.ts';
import type { ClusterJob, Job, Watcher } from './job/protocol.ts';
import type { Dispatch } from './state/update.ts';

export interface Runner {
  /** Makes the job before it stale. */
  run(job: Job): void;
  /** Ends the worker, which also stops work that never looks at a signal, such as reading a file. */
  cancel(): void;
}

export function createRunner(dispatch: Dispatch): Runner {
  let started: { worker: Worker; cluster: Remote<ClusterJob> } | undefined;
  let latest: Job;

  function cancel(): void {
    started?.worker.terminate();
    started = undefined;
  }

  function start(): NonNullable<typeof started> {
    const worker = new Worker(new URL('./worker/main.ts', import.meta.url), {
      type: 'module',
      name: 'clustering',
    });
    const cluster = connect<ClusterJob>(worker, (cause) => {
      cancel();
      dispatch({ type: 'failed', job: latest, failure: { message: `The worker stopped: ${cause}` } });
    });
    return { worker, cluster };
  }

  async function run(job: Job): Promise<void> {
    started ??= start();
    latest = job;
    const watcher: Watcher = (report) => dispatch({ ...report, job });
    const reply = await started.cluster(job, proxy(watcher));
    if (reply) watcher(reply);
  }

  return { run, cancel };
}
