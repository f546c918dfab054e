/** The worker that clusters. */
import { expose } from 'comlink';
import { namePlace } from '../../../src/table/messages.ts';
import { placeOf } from '../../../src/table/table.ts';
import { titleOf } from '../job/names.ts';
import type { Job, Progress, Watcher } from '../job/protocol.ts';
import { cluster } from './cluster.ts';
import { columnsOf } from './columns.ts';
import { type Dataset, datasetFor } from './dataset.ts';
import { tableFor } from './table.ts';
import { namingControls } from './wording.ts';

let current: { controller: AbortController; watcher: Watcher } | undefined;

/** Reads run one after another, so that a slow stale one cannot replace the data of a later job. */
let reading: Promise<unknown> = Promise.resolve();

/** A small job can report thousands of fractions a second, and the page would fall behind. */
const REPORT_MS = 50;
let reportedAt = 0;

/** A kept result may outlive the job that began it, so progress goes to whichever job waits now. */
function report(progress: Progress): void {
  if (progress.fraction !== undefined && performance.now() - reportedAt < REPORT_MS) return;
  reportedAt = performance.now();
  current?.watcher({ type: 'progress', progress });
}

async function run(job: Job, watcher: Watcher): Promise<void> {
  current?.controller.abort();
  current = { controller: new AbortController(), watcher };
  const { signal } = current.controller;
  let dataset: Dataset | undefined;
  try {
    const read = reading.then(() => {
      signal.throwIfAborted();
      return datasetFor(job);
    });
    reading = Promise.allSettled([read]);
    dataset = await read;
    watcher({ type: 'read', columns: columnsOf(dataset.table, job, dataset) });
    report({ stage: 'Clustering' });
    watcher({ type: 'finished', outcome: await cluster(job, dataset, signal, report) });
  } catch (error) {
    if (signal.aborted) return;
    const reason = error instanceof Error ? namingControls(error.message) : String(error);
    const placed = namePlace(reason, (argument, point) =>
      dataset && argument === 'points' ? placeOf(dataset.table, dataset.rows[point]) : undefined,
    );
    // The columns are listed even so, since leaving one out may mend it.
    const table = dataset ? undefined : await tableFor(job).catch(() => undefined);
    const columns = table && columnsOf(table, job);
    if (columns?.entries.some(({ kind }) => kind !== 'text')) watcher({ type: 'read', columns });
    watcher({ type: 'failed', message: `${titleOf(job.source)}: ${placed}` });
  }
}

expose(run);
