import type { Reply, Script } from './film.ts';
import { record } from './record.ts';

addEventListener('message', async ({ data: script }: MessageEvent<Script>) => {
  const reply: Reply = await record(script).then(
    (film) => ({ film }),
    (error: Error) => ({ error: error.message }),
  );
  postMessage(reply);
});
