import { connect } from '../ui/worker.ts';
import type { Film, Script } from './film.ts';

type Reply = { film: Film } | { error: string };

export interface Recorder {
  /** Only the latest script is answered. `undefined` withdraws it. */
  submit(script: Script | undefined): void;
}

/** The page's side of the worker. While it is busy only the newest script waits, so a dragged slider builds no queue. */
export function createRecorder(onReply: (reply: Reply) => void): Recorder {
  const worker = new Worker(new URL('./worker.ts', import.meta.url), { type: 'module' });
  let wanted: Script | undefined;
  let running: Script | undefined;
  let crash: Reply | undefined;
  const record = connect<(script: Script) => Promise<Film>>(worker, (cause) => {
    crash = { error: `The worker stopped (${cause}); reload the page` };
    onReply(crash);
  });

  async function next(): Promise<void> {
    running = wanted;
    if (!running) return;
    const reply = await record(running).then(
      (film) => ({ film }),
      (error: Error) => ({ error: error.message }),
    );
    if (running !== wanted) return next();
    running = undefined;
    onReply(reply);
  }
  return {
    submit(script) {
      wanted = script;
      if (crash) onReply(crash);
      else if (!running) void next();
    },
  };
}
