import type { Reply, Script } from './film.ts';

export interface Recorder {
  /** Only the latest script is answered. `undefined` withdraws it. */
  submit(script: Script | undefined): void;
}

/** The page's side of the worker. Scripts that a dragged slider overtakes are never run. */
export function createRecorder(onReply: (reply: Reply) => void): Recorder {
  const worker = new Worker(new URL('./worker.ts', import.meta.url), { type: 'module' });
  let wanted: Script | undefined;
  let running: Script | undefined;
  let crash: Reply | undefined;

  function next(): void {
    running = wanted;
    if (running) worker.postMessage(running);
  }
  worker.addEventListener('message', ({ data }: MessageEvent<Reply>) => {
    if (running !== wanted) return next();
    running = undefined;
    onReply(data);
  });
  worker.addEventListener('error', ({ message }) => {
    crash = { error: `The worker stopped (${message ?? 'it did not load'}); reload the page` };
    onReply(crash);
  });
  return {
    submit(script) {
      wanted = script;
      if (crash) onReply(crash);
      else if (!running) next();
    },
  };
}
