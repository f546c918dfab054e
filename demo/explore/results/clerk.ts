import { type Remote, wrap } from 'comlink';
import type { Clerk } from '../worker/clerk.ts';

let started: Remote<Clerk> | undefined;

/** The worker that looks up rows and writes files, started on first use. */
export function clerk(): Remote<Clerk> {
  started ??= wrap<Clerk>(new Worker(new URL('../worker/clerk.ts', import.meta.url), { type: 'module' }));
  return started;
}
