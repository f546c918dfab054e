import { type Remote, wrap } from 'comlink';
import type { Clerk } from '../worker/clerk.ts';
import { showProblem } from './status.ts';

let started: Remote<Clerk> | undefined;

function start(): Remote<Clerk> {
  const worker = new Worker(new URL('../worker/clerk.ts', import.meta.url), { type: 'module' });
  // Comlink would wait for ever.
  worker.addEventListener('error', () => {
    worker.terminate();
    started = undefined;
    showProblem('The worker that looks up rows and writes files has stopped; try again.');
  });
  return wrap<Clerk>(worker);
}

/** The worker that looks up rows and writes files, started on first use. */
export function clerk(): Remote<Clerk> {
  started ??= start();
  return started;
}
