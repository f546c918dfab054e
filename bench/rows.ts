/** Measures one job on each of its contestants. */
import { byPeer, inChrome, inNode, type Outcome } from './contestants.ts';
import type { Job } from './jobs.ts';
import type { Figures } from './measure.ts';
import { median } from './median.ts';
import { seconds } from './words.ts';

/** A job's outcomes, by contestant. */
export interface Row {
  job: Job;
  outcomes: Record<string, Outcome | undefined>;
}

export const BACKENDS = ['cpu', 'webgpu'];
/** Contestants take turns, so that a busy spell of the machine slows them all. One this slow has only one. */
const [TURNS, ONE_TURN_MS] = [3, 10_000];

export function figuresOf(outcome: Outcome | undefined): Figures | undefined {
  return typeof outcome === 'object' ? outcome : undefined;
}

/** The warm time, or the one time of a call too long to repeat; NaN where there is none. */
export function timeOf(outcome: Outcome | undefined): number {
  const figures = figuresOf(outcome);
  return figures?.warmMs ?? figures?.coldMs ?? Number.NaN;
}

function shown(job: Job, name: string, outcome: Outcome): Outcome {
  const time = figuresOf(outcome) ? `${seconds(timeOf(outcome))} s` : outcome;
  console.log(`${job.title.padEnd(44)} ${name.padEnd(14)} ${time}`);
  return outcome;
}

function rowOf(job: Job, turns: [name: string, outcomes: Outcome[]][]): Row {
  const all = turns.flatMap(([, outcomes]) => outcomes);
  const digests = new Set(all.flatMap((outcome) => figuresOf(outcome)?.digest ?? []));
  if (digests.size !== 1) throw new Error(`${job.title} has ${digests.size} different answers`);
  return { job, outcomes: Object.fromEntries(turns.map(([name, each]) => [name, median(each, timeOf)])) };
}

export function onBackends(job: Job): Row {
  return rowOf(
    job,
    BACKENDS.map((backend) => [backend, [shown(job, backend, inNode(job, backend))]]),
  );
}

/** Both backends, and the host's share of the WebGPU call. */
export function withHostTime(job: Job): Row {
  return rowOf(job, [
    ['cpu', [shown(job, 'cpu', inNode(job, 'cpu'))]],
    ['webgpu', [shown(job, 'webgpu', inNode(job, 'webgpu', '--host-time'))]],
  ]);
}

function inTurns(job: Job, backends: string[], threads: number[] = []): Map<string, Outcome[]> {
  const peers = job.peers.map((peer) => [peer, () => byPeer(job, peer)] as const);
  const own = backends.map((backend) => [backend, () => inNode(job, backend)] as const);
  const pools = threads.map(
    (count) => [`threads ${count}`, () => inNode(job, 'cpu', '--threads', String(count))] as const,
  );
  const turns = new Map<string, Outcome[]>();
  for (let turn = 0; turn < TURNS; turn++) {
    for (const [name, run] of [...peers, ...own, ...pools]) {
      const earlier = turns.get(name) ?? [];
      if (turn === 0 || timeOf(earlier[0]) < ONE_TURN_MS)
        turns.set(name, [...earlier, shown(job, name, run())]);
    }
  }
  return turns;
}

export function cpuAgainstPeers(job: Job): Row {
  return rowOf(job, [...inTurns(job, ['cpu'])]);
}

/** On all cores, on one thread, and on eight for their memory. */
export function onThreads(job: Job): Row {
  const eight = shown(job, 'threads 8', inNode(job, 'cpu', '--threads', '8'));
  return rowOf(job, [...inTurns(job, ['cpu'], [1]), ['threads 8', [eight]]]);
}

export async function inNodeAndChrome(job: Job): Promise<Row> {
  const turns = inTurns(job, [...BACKENDS, 'auto']);
  for (const backend of BACKENDS) {
    const name = `chrome ${backend}`;
    turns.set(name, [shown(job, name, await inChrome(job, backend))]);
  }
  return rowOf(job, [...turns]);
}
