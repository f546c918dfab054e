/** The worker that clusters. */
import { expose } from 'comlink';
import { namePlace } from '../../../src/table/messages.ts';
import { placeOf } from '../../../src/table/table.ts';
import { titleOf } from '../job/names.ts';
import type { Job, Reply, Watcher } from '../job/protocol.ts';
import { cluster } from './cluster.ts';
import { entriesOf } from './columns.ts';
import { type Dataset, datasetFor } from './dataset.ts';
import { tableFor } from './table.ts';
import { namingControls } from './wording.ts';

let current: { controller: AbortController; watcher: Watcher } | undefined;

/** Reads take turns, so that a slow stale one cannot replace the data of a later job. */
let reading: Promise<unknown> = Promise.resolve();

/** A kept result may outlive the job that began it, so progress goes to whichever job waits now. */
const report: Watcher = (news) => current?.watcher(news);

async function run(job: Job, watcher: Watcher): Promise<Reply> {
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
    watcher({ stage: 'Clustering' });
    return { outcome: await cluster(job, dataset, signal, report) };
  } catch (error) {
    if (signal.aborted) return undefined;
    const reason = error instanceof Error ? namingControls(error.message) : String(error);
    const placed = namePlace(reason, (argument, point) =>
      dataset && argument === 'points' ? placeOf(dataset.table, dataset.rows[point]) : undefined,
    );
    const message = `${titleOf(job.source)}: ${placed}`;
    // Leaving a column out may mend it.
    const table = await tableFor(job).catch(() => undefined);
    const columns = table && entriesOf(table, job, dataset);
    return {
      failure: { message, columns: columns?.some(({ kind }) => kind !== 'text') ? columns : undefined },
    };
  }
}

expose(run);
