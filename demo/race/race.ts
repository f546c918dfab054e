/** Runs the contestants one at a time over growing sizes, and compares their labels. */
import { type Adapter, adjustedRand } from 'forel';
import type { Timing } from './protocol.ts';
import { Runner } from './runner.ts';
import { type DataName, fitsInMemory, type Lane, lanesOf, SIZES, TASKS, type TaskName } from './tasks.ts';

export interface Rules {
  task: TaskName;
  data: DataName;
  largest: number;
  limitSeconds: number;
}

/** The adapter, or why there is none. */
export type Gpu = { adapter: Adapter } | { adapter?: undefined; reason: string };

export interface Agreement {
  /** The first contestant to finish this size. */
  with: Lane;
  /** Whether the clusters are the same, however they are numbered. */
  equal: boolean;
  adjustedRand: number;
}

export type Result = { lane: Lane; size: number } & (
  | ({ status: 'finished'; agreement?: Agreement } & Timing)
  | { status: 'stopped' }
  | { status: 'unavailable' | 'failed' | 'skipped'; reason: string }
);

export interface Race {
  rules: Rules;
  gpu: Gpu;
  results: Result[];
  /** A sentence on how it ended. Absent while it runs. */
  ending?: string;
}

/** A browser may let an ended worker run on for a moment, which would slow the next contestant. */
export const COOLING_MS = 2000;

export function nameOf(lane: Lane, { rules, gpu }: Race): string {
  if (lane === 'webgpu') return gpu.adapter?.software ? 'WebGPU (software)' : 'WebGPU';
  return { cpu: 'CPU', single: 'One thread', reference: 'Reference', peer: TASKS[rules.task].peer ?? 'Peer' }[
    lane
  ];
}

export function sizesOf({ largest }: Rules): number[] {
  return SIZES.filter((size) => size <= largest);
}

export async function findGpu(): Promise<Gpu> {
  const runner = new Runner('webgpu');
  const answer = await runner.ask(new AbortController().signal);
  runner.end();
  if (answer.status === 'ready' && answer.adapter) return { adapter: answer.adapter };
  return { reason: 'reason' in answer ? answer.reason : 'No adapter was named' };
}

export function compare(a: ArrayLike<number>, b: ArrayLike<number>): Omit<Agreement, 'with'> {
  const index = adjustedRand(a, b);
  return { equal: index === 1, adjustedRand: index };
}

/** Adds to `race.results`, and calls `onHeat` before each run. A contestant that does not finish a size runs no larger one. */
export async function runRace(
  race: Race,
  signal: AbortSignal,
  onHeat: (lane: Lane, size: number) => void,
): Promise<void> {
  const { rules, gpu, results } = race;
  const { task, data, limitSeconds } = rules;
  const runners = new Map<Lane, Runner>();
  const out = new Set<Lane>();

  async function runHeat(lane: Lane, size: number): ReturnType<Runner['ask']> {
    if (lane === 'webgpu' && !gpu.adapter) return { status: 'unavailable', reason: gpu.reason };
    onHeat(lane, size);
    if (results.at(-1)?.status === 'stopped') await pause(COOLING_MS, signal);
    const runner = runners.get(lane) ?? new Runner(lane);
    runners.set(lane, runner);
    const answer = await runner.ask(signal, { task, data, size }, limitSeconds);
    // The page's timer may fire late.
    return answer.status === 'finished' && answer.milliseconds > 1000 * limitSeconds
      ? { status: 'stopped' }
      : answer;
  }

  try {
    for (const size of sizesOf(rules)) {
      let first: { lane: Lane; labels: ArrayLike<number> } | undefined;
      for (const lane of lanesOf(task).filter((each) => !out.has(each))) {
        const answer = fitsInMemory(lane, task, size)
          ? await runHeat(lane, size)
          : ({ status: 'skipped', reason: 'All its pairs might not fit in memory' } as const);
        if (answer.status === 'finished') {
          const { labels, ...timing } = answer;
          const comparable = task !== 'usual' || lane !== 'peer';
          const agreement =
            first && comparable ? { with: first.lane, ...compare(first.labels, labels) } : undefined;
          results.push({ lane, size, ...timing, agreement });
          first ??= { lane, labels };
        } else if (answer.status !== 'ready') {
          results.push({ lane, size, ...answer });
          out.add(lane);
        }
      }
    }
  } finally {
    for (const runner of runners.values()) runner.end();
  }
}

/** Resolves after the time, or as soon as `signal` aborts. */
export function pause(milliseconds: number, signal: AbortSignal): Promise<unknown> {
  return new Promise((resolve) => {
    setTimeout(resolve, milliseconds);
    signal.addEventListener('abort', resolve, { once: true });
  });
}
