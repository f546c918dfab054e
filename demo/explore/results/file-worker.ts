import type { Remote } from 'comlink';
import { connect } from '../../ui/worker.ts';
import type { FileWorker } from '../worker/file-worker.ts';

export type Files = Remote<FileWorker>;

/** Gives the worker that looks up rows and writes files, which starts on first use. */
export function createFileWorker(onProblem: (message: string) => void): () => Files {
  let started: Files | undefined;
  return () => {
    started ??= connect<FileWorker>(
      new Worker(new URL('../worker/file-worker.ts', import.meta.url), { type: 'module' }),
      () => {
        started = undefined;
        onProblem('The worker that looks up rows and writes files has stopped; try again.');
      },
    );
    return started;
  };
}
