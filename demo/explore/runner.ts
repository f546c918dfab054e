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
  let watcher: Watcher;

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
      watcher({ type: 'failed', message: `The worker stopped: ${cause}` });
    });
    return { worker, cluster };
  }

  function run(job: Job): void {
    started ??= start();
    watcher = (report) => dispatch({ ...report, job });
    void started.cluster(job, proxy(watcher));
  }

  return { run, cancel };
}
