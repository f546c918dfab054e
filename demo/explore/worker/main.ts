/** The worker that clusters. */
import { expose } from 'comlink';
import { namePlace } from '../../../src/table/messages.ts';
import { placeOf } from '../../../src/table/table.ts';
import { titleOf } from '../job/names.ts';
import type { Job, Reply } from '../job/protocol.ts';
import { cluster } from './cluster.ts';
import { type Dataset, datasetFor } from './dataset.ts';
import { columnsToMend } from './table.ts';
import { withoutFlags } from './wording.ts';

let current: { controller: AbortController; onProgress(fraction: number): void } | undefined;

/** Reads take turns, so that a slow stale one cannot replace the data of a later job. */
let reading: Promise<unknown> = Promise.resolve();

/** A kept result may outlive the job that began it, so progress goes to whichever job waits now. */
function reportProgress(fraction: number): void {
  current?.onProgress(fraction);
}

async function run(job: Job, onProgress: (fraction: number) => void): Promise<Reply> {
  current?.controller.abort();
  current = { controller: new AbortController(), onProgress };
  const { signal } = current.controller;
  let dataset: Dataset | undefined;
  try {
    const read = reading.then(() => {
      signal.throwIfAborted();
      return datasetFor(job);
    });
    reading = Promise.allSettled([read]);
    dataset = await read;
    onProgress(0);
    return { outcome: await cluster(job, dataset, signal, reportProgress) };
  } catch (error) {
    if (signal.aborted) return undefined;
    const reason = error instanceof Error ? withoutFlags(error.message) : String(error);
    const placed = namePlace(reason, (argument, point) =>
      dataset && argument === 'points' ? placeOf(dataset.table, dataset.rows[point]) : undefined,
    );
    const message = `${titleOf(job.source)}: ${placed}`;
    const columns = dataset?.ticks ?? (await columnsToMend(job));
    return { failure: { message, columns } };
  }
}

expose(run);
