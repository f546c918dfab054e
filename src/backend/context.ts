import { ForelError, invalid, isTooLarge, show } from '../base/errors.ts';
import { checkNames, oneOf, wholeNumber } from '../base/options.ts';
import type { Adapter, AdapterSource, BackendName, Device } from '../base/types.ts';
import { Chooser } from './choice.ts';
import { noWork, type Work } from './contract.ts';
import type { Cost } from './costs.ts';
import { Machine } from './cpu/machine.ts';
import { Pool } from './cpu/pool.ts';
import type { Backend } from './operations.ts';
import { connect, type Gpu } from './webgpu/gpu.ts';

export interface ContextOptions {
  /** `'auto'` takes the faster for each job. It is the default, unless `device` or `gpu` is given. */
  backend?: BackendName | 'auto';
  /** The application's own device. It is never destroyed here. */
  device?: Device;
  /** Where to ask for an adapter, in place of `navigator.gpu`. */
  gpu?: AdapterSource;
  /** Reject unless there is a hardware adapter. */
  requireHardware?: boolean;
  /** The most workers that the CPU backend uses: by default, one per core. With 1 it computes on the calling thread. */
  threads?: number;
}

/** Holds a device, its compiled kernels and the CPU's workers. Calls may share a context, even concurrently. */
export interface Context {
  readonly backend: BackendName | 'auto';
  /** Absent when there is no GPU to use. */
  readonly adapter?: Adapter;
  readonly threads: number;
  readonly work: Work;
  destroy(): void;
}

/** About how many milliseconds it takes to measure a GPU's speed. */
const TIMING_MS = 100;

/** The implementation of `Context`. It opens a backend for each call. */
export class Engine implements Context {
  readonly backend: BackendName | 'auto';
  readonly threads: number;
  readonly work = noWork();
  readonly chooser: Chooser;
  adapter?: Adapter;
  /** Under `'auto'`, why the GPU is no longer used. */
  failure?: string;
  readonly #options: ContextOptions;
  readonly #pool: Pool;
  #connection?: Promise<Gpu | undefined>;
  #gpu?: Gpu;
  #destroyed = false;

  constructor(backend: BackendName | 'auto', options: ContextOptions) {
    this.backend = backend;
    this.#options = { ...options };
    this.#pool = new Pool(options.threads);
    this.threads = this.#pool.size;
    this.chooser = new Chooser(this.threads, TIMING_MS);
  }

  /** Connects to the GPU. The result is `unknown` because the published types must not depend on WebGPU's. */
  connect(): Promise<unknown> {
    return this.#connected();
  }

  /** The GPU, connected on first use and again after a loss. Under `'auto'` there may be none. */
  #connected(): Promise<Gpu | undefined> {
    if (this.#gpu?.lost && !this.#options.device) {
      this.#gpu.destroy();
      this.#gpu = this.#connection = this.adapter = this.chooser.speed = undefined;
    }
    this.#connection ??= connect(this.#options, this.work).then(
      (gpu) => {
        if (this.#destroyed) gpu.destroy();
        this.adapter = gpu.adapter;
        this.#gpu = gpu;
        return gpu;
      },
      (error) => {
        if (this.backend === 'auto' && !this.#options.requireHardware) return undefined;
        this.#connection = undefined;
        throw error;
      },
    );
    return this.#connection;
  }

  async open(cost: Cost | 0): Promise<Backend> {
    if (this.#destroyed) throw new ForelError('unavailable', 'this context was destroyed; create another');
    const session =
      this.backend === 'webgpu'
        ? (await this.#connected())?.open()
        : this.backend === 'auto' && cost && (await this.#openIfFaster(cost));
    return session ? Object.assign(session, { pool: this.#pool }) : new Machine(this.work, this.#pool);
  }

  async #openIfFaster(cost: Cost): Promise<Backend | undefined> {
    const { chooser } = this;
    try {
      if (!(await chooser.considers(cost)) || this.failure) return;
      const gpu = await this.#connected();
      // A software adapter runs on the CPU, with more overhead than the CPU backend.
      if (!gpu || gpu.adapter.software) return;
      chooser.speed ??= await gpu.speed();
      if (chooser.prefersGpu(cost)) return gpu.open();
    } catch (error) {
      this.failed(error as ForelError);
    }
  }

  /** Stops using the GPU, unless it only lacked memory for one job. Returns the message for the result's `fallback`. */
  failed(error: ForelError): string {
    if (!isTooLarge(error)) {
      this.failure ??= error.message;
      this.adapter = undefined;
      this.#gpu?.destroy();
    }
    return this.failure ?? error.message;
  }

  destroy(): void {
    this.#destroyed = true;
    this.#gpu?.destroy();
    this.#pool.destroy();
  }
}

let shared: Engine | undefined;

export function engineOf(context: Context | undefined): Engine {
  if (context instanceof Engine) return context;
  if (context !== undefined) {
    throw invalid(`context must be the awaited result of createContext, not ${show(context)}`);
  }
  shared ??= new Engine('auto', {});
  return shared;
}

/**
 * Creates a context. With the backend `'webgpu'` and no usable GPU it rejects with `unavailable`; it never falls back.
 */
export async function createContext(options: ContextOptions = {}): Promise<Context> {
  checkNames('createContext', options, ['backend', 'device', 'gpu', 'requireHardware', 'threads']);
  if (options.threads !== undefined) wholeNumber('threads', options.threads, 1);
  const { device, gpu } = options;
  const given = options.backend ?? (device || gpu ? 'webgpu' : 'auto');
  const backend = oneOf('backend', given, ['auto', 'webgpu', 'cpu']);
  if (oneOf('requireHardware', options.requireHardware, [false, true]) && backend === 'cpu') {
    throw invalid('requireHardware asks for a GPU, so it cannot go with backend "cpu"');
  }
  if (device !== undefined && typeof device?.createBuffer !== 'function') {
    throw invalid(`device must be a GPUDevice, not ${show(device)}`);
  }
  if (gpu !== undefined && typeof gpu?.requestAdapter !== 'function') {
    throw invalid(`gpu must be a GPU object, not ${show(gpu)}`);
  }
  const engine = new Engine(backend, options);
  if (backend !== 'cpu') await engine.connect();
  return engine;
}
