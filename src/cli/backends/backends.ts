/** Where jobs run: in this process, or on WebGPU in one Chrome that serves them all. */
import { Chooser } from '../../backend/choice.ts';
import { Engine } from '../../backend/context.ts';
import type { Cost } from '../../backend/costs.ts';
import type { Backend } from '../../backend/operations.ts';
import { ForelError, invalid, isTooLarge } from '../../base/errors.ts';
import type { Adapter } from '../../base/types.ts';
import type { Context } from '../../index.ts';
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

/** About how long it takes to start Chrome and measure its GPU's speed. */
const STARTING_MS = 2000;
/** About how long it takes to send a job to a running Chrome. */
const HANDOVER_MS = 200;

export const GET_CHROME = 'install Chrome or Chromium, or give its path with --chrome';

function describeAdapter({ name, software }: Adapter): string {
  return software ? `${name} (a software adapter, not a GPU)` : name;
}

/** A CPU context that passes each call's estimated cost to a listener before the call begins. */
class WatchedCpu extends Engine {
  onCall?: (cost: Cost) => Promise<void>;

  override async open(cost: Cost | 0): Promise<Backend> {
    if (cost) await this.onCall?.(cost);
    return super.open(cost);
  }
}

export class Backends {
  readonly chooser: Chooser;
  private readonly settings: BackendSettings;
  private readonly chrome?: string;
  private readonly cpu: WatchedCpu;
  private gpu?: Promise<Gpu>;
  /** The search for a real GPU that is under way. It may outlast the job that began it. */
  private search?: Promise<Gpu | undefined>;
  /** Whether jobs stay on the CPU: by the user's choice, or under `auto` because there is no working GPU. */
  private cpuOnly: boolean;
  /** Under `auto`, why the GPU is no longer used. */
  private failure?: string;

  private constructor(settings: BackendSettings, chrome?: string) {
    this.settings = settings;
    this.chrome = chrome;
    this.cpuOnly = settings.backend === 'cpu';
    this.cpu = new WatchedCpu('cpu', { threads: settings.threads });
    this.chooser = new Chooser(this.cpu.threads, STARTING_MS);
  }

  /** Finds Chrome without starting it. The first job that needs a browser starts one. */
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

  /** The context for work that always runs in this process. */
  async cpuContext(): Promise<Context> {
    return this.cpu;
  }

  /** Frees the CPU context and closes the browser, even one that is still starting. */
  async end(): Promise<void> {
    this.cpu.destroy();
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
    return openGpu({
      chrome,
      chromeArgs,
      requireHardware,
      cautious: backend === 'auto',
      threads: this.cpu.threads,
    });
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

  /**
   * Opens a hardware GPU and measures its speed. If Chrome has none that works, later jobs stay on the CPU without
   * asking again.
   */
  private async findHardware(): Promise<Gpu | undefined> {
    try {
      const gpu = await this.connect();
      if (!gpu.adapter.software) {
        this.chooser.speed ??= await gpu.speed();
        return gpu;
      }
      say(`Staying on the CPU, as Chrome offers only ${describeAdapter(gpu.adapter)}.`);
    } catch (error) {
      if (!interrupted.aborted)
        say(`Staying on the CPU, as WebGPU is not available: ${(error as Error).message}`);
    }
    this.cpuOnly = true;
    await this.close();
    return undefined;
  }

  /** Starts on the CPU, and begins again on a real GPU if that would end the job sooner. */
  private async onFastest(job: Job, task: Task): Promise<Outcome> {
    if (!this.cpuOnly && !this.chrome) {
      say(`With no browser for WebGPU, this runs on the CPU; to use a GPU, ${GET_CHROME}.`);
      this.cpuOnly = true;
    }
    const moved = new AbortController();
    const first = await new Promise<Outcome | Gpu>((resolve, reject) => {
      const start = performance.now();
      let [calls, done] = [0, 0];
      this.cpu.onCall = async (cost) => {
        calls++;
        if (this.cpuOnly || !(await this.chooser.considers(cost))) return;
        // Choosing k makes many calls. Estimate their number from the progress so far.
        const expected = done > 0 ? calls / done : 1;
        this.search ??= this.findHardware().finally(() => {
          this.search = undefined;
        });
        this.search.then((gpu) => {
          const lost = performance.now() - start + HANDOVER_MS;
          if (gpu && this.chooser.prefersGpu(cost, expected, lost)) resolve(gpu);
        }, reject);
      };
      const onProgress = (fraction: number): void => {
        done = fraction;
      };
      this.onCpu(job, task, moved.signal, onProgress).then(resolve, reject);
    }).finally(() => {
      this.cpu.onCall = undefined;
    });
    if ('result' in first) return first;
    moved.abort();
    return this.onGpu(first, job, task).catch((error: ForelError) => this.goBack(error, job, task));
  }

  /**
   * Reruns on the CPU a job that failed on the GPU. Later files stay on the CPU too, unless the job was only too large.
   */
  private async goBack(error: ForelError, job: Job, task: Task): Promise<Outcome> {
    if (task.signal.aborted || error.code === 'invalid-input') throw error;
    const tooLarge = isTooLarge(error);
    task.say(
      `Going back to the CPU, as ${tooLarge ? 'the job is too large for the GPU' : 'the GPU failed'}: ${error.message}`,
    );
    if (!tooLarge) [this.cpuOnly, this.failure] = [true, error.message];
    const { result } = await this.onCpu(job, task);
    return { result: { ...result, fallback: error.message } };
  }

  private async onCpu(
    job: Job,
    task: Task,
    stop = task.signal,
    onProgress?: (fraction: number) => void,
  ): Promise<Outcome> {
    const result = await runJob(job, this.cpu, {
      signal: AbortSignal.any([task.signal, stop]),
      onProgress(fraction) {
        onProgress?.(fraction);
        task.progress(fraction, 'on the CPU');
      },
    });
    return { result: this.failure ? { ...result, fallback: this.failure } : result };
  }
}
