/** The worker that clusters. */
import { namePlace } from '../../../src/table/messages.ts';
import { placeOf } from '../../../src/table/table.ts';
import { titleOf } from '../job/names.ts';
import type { Reply, Request } from '../job/protocol.ts';
import { cluster } from './cluster.ts';
import { type Dataset, datasetFor } from './dataset.ts';
import { columnsToMend } from './table.ts';
import { withoutFlags } from './wording.ts';

let current = { id: 0, controller: new AbortController() };

/** Reads take turns, so that a slow stale one cannot replace the data of a later job. */
let reading: Promise<unknown> = Promise.resolve();

function send(reply: Reply): void {
  postMessage(reply);
}

/** A kept result may outlive the job that began it, so progress goes to whichever job waits now. */
function reportProgress(progress: number): void {
  send({ id: current.id, progress });
}

async function run({ id, job }: Request, signal: AbortSignal): Promise<void> {
  let dataset: Dataset | undefined;
  try {
    const read = reading.then(() => {
      signal.throwIfAborted();
      return datasetFor(job);
    });
    reading = Promise.allSettled([read]);
    dataset = await read;
    send({ id, progress: 0 });
    send({ id, outcome: await cluster(job, dataset, signal, reportProgress) });
  } catch (error) {
    if (signal.aborted) return;
    const reason = error instanceof Error ? withoutFlags(error.message) : String(error);
    const placed = namePlace(reason, (argument, point) =>
      dataset && argument === 'points' ? placeOf(dataset.table, dataset.rows[point]) : undefined,
    );
    const message = `${titleOf(job.source)}: ${placed}`;
    const columns = dataset?.ticks ?? (await columnsToMend(job));
    send({ id, failure: { message, columns } });
  }
}

addEventListener('message', ({ data: request }: MessageEvent<Request>) => {
  current.controller.abort();
  current = { id: request.id, controller: new AbortController() };
  void run(request, current.controller.signal);
});
