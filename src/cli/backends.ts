/** Where a job runs: in this process, or on WebGPU in Chrome. */
import { setTimeout as delay } from 'node:timers/promises';
import { ForelError, invalid } from '../errors.ts';
import type { Adapter } from '../types.ts';
import { checkJob, type Job, type Result, runOnCpu } from './job.ts';
import { say } from './messages.ts';

export const BACKENDS = ['auto', 'webgpu', 'cpu'] as const;

export interface BackendSettings {
  backend: (typeof BACKENDS)[number];
  requireHardware?: boolean;
  chrome?: string;
  chromeArg?: string[];
}

export interface Outcome {
  result: Result;
  adapter?: Adapter;
}

/** About what it takes to start Chrome and compile the shaders. */
const HEAD_START_MS = 2000;

const GET_CHROME = 'install Chrome or Chromium, or give its path with --chrome';

function describe({ name, software }: Adapter): string {
  return software ? `${name} (a software adapter, not a GPU)` : name;
}

/** Loaded on demand, like all browser code, which takes longer to load than a small job to run. */
async function findChrome(chosen?: string): Promise<string | undefined> {
  return (await import('./chrome/find.ts')).findChrome(chosen);
}

async function onCpu(job: Job): Promise<Outcome> {
  const result = await runOnCpu(job);
  say('Ran on the CPU.');
  return { result };
}

async function onWebGpu(job: Job, settings: BackendSettings): Promise<Outcome> {
  await checkJob(job);
  const chrome = await findChrome(settings.chrome);
  if (!chrome) throw new ForelError('unavailable', `WebGPU needs a browser: ${GET_CHROME}`);
  const { withGpu } = await import('./gpu.ts');
  const { chromeArg: chromeArgs = [], requireHardware = false } = settings;
  return withGpu({ chrome, chromeArgs, requireHardware }, async ({ adapter, run }) => {
    say(`Running on WebGPU: ${describe(adapter)}.`);
    return { result: await run(job), adapter };
  });
}

/** Starts on the CPU. A job that outlasts the head start moves to a real GPU, if Chrome has one. */
async function onFastest(job: Job, settings: BackendSettings): Promise<Outcome> {
  const chrome = await findChrome(settings.chrome);
  if (!chrome) {
    say(`Found no browser for WebGPU; to use a GPU, ${GET_CHROME}.`);
    return onCpu(job);
  }
  const cpu = new AbortController();
  let finished = false;
  const cpuResult = runOnCpu(job, { signal: cpu.signal }).finally(() => {
    finished = true;
  });
  await Promise.race([cpuResult, delay(HEAD_START_MS, undefined, { ref: false })]);
  if (!finished) {
    const { withGpu } = await import('./gpu.ts');
    const gpuSettings = { chrome, chromeArgs: settings.chromeArg ?? [], requireHardware: false };
    try {
      const outcome = await withGpu(gpuSettings, async ({ adapter, run }) => {
        if (adapter.software) say(`Chrome offers only ${describe(adapter)}.`);
        if (adapter.software || finished) return undefined;
        cpu.abort();
        say(`Running on WebGPU: ${describe(adapter)}.`);
        return { result: await run(job), adapter };
      });
      if (outcome) return outcome;
    } catch (error) {
      if (cpu.signal.aborted) throw error;
      say(`WebGPU is not available: ${(error as Error).message}`);
    }
  }
  const result = await cpuResult;
  say('Ran on the CPU.');
  return { result };
}

export function compute(job: Job, settings: BackendSettings): Promise<Outcome> {
  const { backend, requireHardware } = settings;
  if (backend === 'cpu' && requireHardware) throw invalid('--require-hardware cannot go with --backend cpu');
  if (backend === 'cpu') return onCpu(job);
  return backend === 'webgpu' || requireHardware ? onWebGpu(job, settings) : onFastest(job, settings);
}
