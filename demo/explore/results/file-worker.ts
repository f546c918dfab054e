import type { Remote } from 'comlink';
import { connect } from '../../ui/worker.ts';
import type { FileWorker } from '../worker/file-worker.ts';
import { showProblem } from './status.ts';

let started: Remote<FileWorker> | undefined;

function start(): Remote<FileWorker> {
  const worker = new Worker(new URL('../worker/file-worker.ts', import.meta.url), { type: 'module' });
  return connect<FileWorker>(worker, () => {
    started = undefined;
    showProblem('The worker that looks up rows and writes files has stopped; try again.');
  });
}

/** The worker that looks up rows and writes files, started on first use. */
export function fileWorker(): Remote<FileWorker> {
  started ??= start();
  return started;
}
