/** Times one contestant. */
import { expose } from 'comlink';
import { WORKLOADS } from '../../bench/workloads.ts';
import { type Contestant, enter, type Run } from './contestants.ts';
import type { Answer, Ask, Timing } from './protocol.ts';

/** A run shorter than this is timed again, as compiling may have been much of it. */
const WORTH_REPEATING_MS = 1000;
/** Browsers round their clocks, so short runs are timed together. */
const BATCH_MS = 100;

let contestant: Contestant | undefined;
let warm = false;

async function timeBatch(run: Run): Promise<Timing> {
  const start = performance.now();
  for (let runs = 1; ; runs++) {
    await run();
    const spent = performance.now() - start;
    if (spent >= BATCH_MS) return { milliseconds: spent / runs, runs };
  }
}

async function answer(...[lane, heat, onClock]: Parameters<Ask>): Promise<Answer> {
  contestant ??= await enter(lane);
  if (!heat) return { status: 'ready', adapter: contestant.adapter };
  const run = contestant.prepare(heat.task, WORKLOADS[heat.data](heat.size));
  if (!warm) await run();
  warm = true;
  await onClock(true);
  const start = performance.now();
  const labels = await run();
  const milliseconds = performance.now() - start;
  await onClock(false);
  const timing = milliseconds < WORTH_REPEATING_MS ? await timeBatch(run) : { milliseconds, runs: 1 };
  return { status: 'finished', labels, ...timing };
}

const ask: Ask = (...question) =>
  answer(...question).catch(({ code, message }: Error & { code?: string }) => ({
    status: code === 'unavailable' ? 'unavailable' : 'failed',
    reason: message,
  }));

expose(ask);
