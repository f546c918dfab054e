/** Keeps one costly result, a tree or a dendrogram, so that a new k only cuts it again. */
import type { Stage } from '../job/protocol.ts';

export interface Built<T> {
  value: T;
  stage: Stage;
}

interface Build {
  key: readonly unknown[];
  /** Its own, and not a job's: a change of k during the build should not start it again. */
  controller: AbortController;
  done: Promise<Built<unknown>>;
  finished: boolean;
}

let kept: Build | undefined;

/** What `make` gives, made again only when `name` or one of `inputs` changes. */
export async function keep<T>(
  name: string,
  inputs: readonly unknown[],
  make: (signal: AbortSignal) => Promise<T>,
): Promise<Built<T>> {
  const key = [name, ...inputs];
  if (!kept?.key.every((part, at) => part === key[at])) {
    dropKept();
    const controller = new AbortController();
    const start = performance.now();
    const done = make(controller.signal).then((value) => ({
      value,
      stage: { name, milliseconds: performance.now() - start },
    }));
    kept = { key, controller, done, finished: false };
  }
  const build = kept;
  const reused = build.finished;
  try {
    const { value, stage } = (await build.done) as Built<T>;
    build.finished = true;
    return { value, stage: { ...stage, reused } };
  } catch (error) {
    if (kept === build) kept = undefined;
    throw error;
  }
}

/** Forgets the result, and stops it if it is still being made. */
export function dropKept(): void {
  kept?.controller.abort();
  kept = undefined;
}
