/** Where jobs run: in this process, or on WebGPU in one Chrome that serves them all. */
import { setTimeout as delay } from 'node:timers/promises';
import { ForelError, invalid } from '../../base/errors.ts';
import type { Adapter } from '../../base/types.ts';
import { type Context, createContext } from '../../index.ts';
import { findChrome } from '../chrome/find.ts';
import { interrupted, until } from '../process/interruption.ts';
import { isInputError, say } from '../process/messages.ts';
import type { Task } from '../process/task.ts';
import type { Gpu } from './gpu.ts';
import { checkJob, type Job, type Result, runJob } from './job.ts';

export const BACKENDS = ['auto', 'webgpu', 'cpu'] as const;

export interface BackendSettings {
  backend: (typeof BACKENDS)[number];
  threads?: number;
  requireHardware?: boolean;
  chrome?: string;
  chromeArg?: string[];
}

export interface Outcome {
  result: Result;
  adapter?: Adapter;
}

/** About what it takes to get a job onto the GPU: with Chrome to start, and with it running. */
const HEAD_START_MS = { cold: 2000, warm: 200 };

export const GET_CHROME = 'install Chrome or Chromium, or give its path with --chrome';

function describeAdapter({ name, software }: Adapter): string {
  return software ? `${name} (a software adapter, not a GPU)` : name;
}

export class Backends {
  private readonly settings: BackendSettings;
  private readonly chrome?: string;
  private cpu?: Context;
  private gpu?: Promise<Gpu>;
  /** It can outlast the job that began it. */
  private search?: Promise<Gpu | undefined>;
  /** Under `auto`, once it is known that there is no GPU to move to. */
  private cpuOnly: boolean;

  private constructor(settings: BackendSettings, chrome?: string) {
    this.settings = settings;
    this.chrome = chrome;
    this.cpuOnly = settings.backend === 'cpu';
  }

  /** Starts no browser: the first job that needs one does. */
  static async find(settings: BackendSettings): Promise<Backends> {
    if (settings.backend === 'cpu') {
      if (settings.requireHardware) throw invalid('--require-hardware cannot go with --backend cpu');
      return new Backends(settings);
    }
    return new Backends(settings, await findChrome(settings.chrome));
  }

  async compute(job: Job, task: Task): Promise<Outcome> {
    const { backend, requireHardware } = this.settings;
    task.check();
    if (backend !== 'webgpu' && !requireHardware) return this.onFastest(job, task);
    await checkJob(job);
    task.check();
    task.progress(0, 'starting Chrome');
    return this.onGpu(await task.untimed(() => this.connect()), job, task);
  }

  /** For what is always computed in this process. */
  async cpuContext(): Promise<Context> {
    this.cpu ??= await createContext({ backend: 'cpu', threads: this.settings.threads });
    return this.cpu;
  }

  /** Leaves no browser, not even one that is still starting. */
  async end(): Promise<void> {
    this.cpu?.destroy();
    await this.search;
    await this.close();
  }

  private async close(): Promise<void> {
    const opening = this.gpu;
    this.gpu = undefined;
    await (await opening?.catch(() => undefined))?.close();
  }

  /** The running browser, or a new one if there is none or it has died. */
  private async connect(): Promise<Gpu> {
    const running = await this.gpu?.catch(() => undefined);
    if (running && !running.lost.aborted) return running;
    if (running) await this.close();
    this.gpu = this.start();
    return this.gpu;
  }

  private async start(): Promise<Gpu> {
    const { chrome } = this;
    if (!chrome) throw new ForelError('unavailable', `WebGPU needs a browser: ${GET_CHROME}`);
    const { backend, chromeArg: chromeArgs = [], requireHardware = false } = this.settings;
    // Puppeteer is loaded on demand, since that takes longer than a small job.
    const { openGpu } = await import('./gpu.ts');
    return openGpu({ chrome, chromeArgs, requireHardware, cautious: backend === 'auto' });
  }

  private async onGpu({ adapter, run }: Gpu, job: Job, task: Task): Promise<Outcome> {
    task.check();
    task.say(`Running on WebGPU: ${describeAdapter(adapter)}.`);
    const onProgress = (fraction: number): void => task.progress(fraction, 'on WebGPU');
    onProgress(0);
    try {
      return { result: await until(task.signal, run(job, onProgress)), adapter };
    } catch (error) {
      // The browser may be broken, or still at work. The next file gets a new one.
      if (!isInputError(error)) await this.close();
      throw error;
    }
  }

  /** A real GPU, if Chrome has one. If it has none, no later job asks again. */
  private async findHardware(): Promise<Gpu | undefined> {
    try {
      const gpu = await this.connect();
      if (!gpu.adapter.software) return gpu;
      say(`Staying on the CPU, as Chrome offers only ${describeAdapter(gpu.adapter)}.`);
    } catch (error) {
      if (!interrupted.aborted)
        say(`Staying on the CPU, as WebGPU is not available: ${(error as Error).message}`);
    }
    this.cpuOnly = true;
    await this.close();
    return undefined;
  }

  /** Starts on the CPU. A job that outlasts the head start moves to a real GPU, if there is one. */
  private async onFastest(job: Job, task: Task): Promise<Outcome> {
    if (!this.cpuOnly && !this.chrome) {
      say(`With no browser for WebGPU, this runs on the CPU; to use a GPU, ${GET_CHROME}.`);
      this.cpuOnly = true;
    }
    const moved = new AbortController();
    const onCpu = this.onCpu(job, task, moved.signal);
    const finished = onCpu.then(() => undefined);
    const headStart = delay(HEAD_START_MS[this.gpu ? 'warm' : 'cold'], true, { ref: false });
    if ((await Promise.race([finished, headStart])) && !this.cpuOnly) {
      this.search ??= this.findHardware().finally(() => {
        this.search = undefined;
      });
      const gpu = await Promise.race([finished, this.search]);
      if (gpu) {
        moved.abort();
        return this.onGpu(gpu, job, task).catch((error: unknown) => {
          if (!(error instanceof ForelError && ['too-large', 'out-of-memory'].includes(error.code)))
            throw error;
          task.say(`Going back to the CPU, as the job is too large for the GPU: ${error.message}`);
          return this.onCpu(job, task);
        });
      }
    }
    return onCpu;
  }

  private async onCpu(job: Job, task: Task, ...signals: AbortSignal[]): Promise<Outcome> {
    const result = await runJob(job, await this.cpuContext(), {
      signal: AbortSignal.any([task.signal, ...signals]),
      onProgress: (fraction) => task.progress(fraction, 'on the CPU'),
    });
    return { result };
  }
}
