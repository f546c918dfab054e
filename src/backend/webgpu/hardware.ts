import type { Kernel } from './kernel.ts';

const COMPUTE_STAGE = 4;
/**
 * The time that one submit should take. Windows resets a GPU that is busy for 2 s, and a busy GPU cannot draw the page.
 */
const SUBMIT_MS = 50;
/**
 * The same for a software adapter. It is longer: such an adapter is never reset, and is slow to resume after a wait.
 */
const SOFTWARE_SUBMIT_MS = 250;
/**
 * The budget grows by at most this factor at a time, because a timing can mislead: a browser's clock may tick only
 * every 100 ms, and a sphere that skips most of its boxes costs far less than its estimate.
 */
const GROWTH = 4;
/** The budget never exceeds `usualBudget` by more than this factor. */
const MOST_GROWTH = 32;
/** The initial budget, in coordinate pairs: what a weak laptop's GPU does in about `SUBMIT_MS`. */
const FIRST_BUDGET = 2 ** 28;
/** The budget never falls below this, however slow a submit was. */
const LEAST_BUDGET = 2 ** 22;

/** A device, and what its calls share: pipelines, and what is known of its speed. */
export class Hardware {
  readonly device: GPUDevice;
  /** The most bytes in one storage buffer. */
  readonly maxBytes: number;
  /** Threads that keep the whole chip busy. */
  readonly threads: number;
  /** The most loop iterations (*turns*) of one thread in one dispatch; see `checkLoops` in shaders/lib/status.wgsl. */
  readonly maxTurns: number;
  /** The same limit for a whole submit. One thread's loads run in sequence, so a long loop is slow on any GPU. */
  readonly submitTurns: number;
  /** Coordinate pairs that fit in one submit. */
  budget = FIRST_BUDGET;
  /** The typical budget for this kind of device, hardware or software. */
  readonly usualBudget: number;
  /** Milliseconds that a wait on an idle queue takes, once measured. */
  latency?: number;
  /** When the last pipeline was made. */
  compiledAt = -1;
  /** The errors that this device has caused. */
  readonly errors = new WeakSet<Error>();
  /** Per class of dimensions (128 or 512): whether the tiled kernels were faster when timed. */
  readonly tiles = new Map<number, boolean>();
  lost = false;
  private readonly submitMs: number;
  /**
   * The budget that submits of known cost have shown to fit. Steps that may end early cannot raise the budget above it.
   */
  private proven: number;
  private readonly pipelines = new Map<Kernel, [GPUComputePipeline, GPUBindGroupLayout]>();

  constructor(device: GPUDevice, software: boolean) {
    this.device = device;
    const { maxStorageBufferBindingSize, maxBufferSize } = device.limits;
    // Buffers are rounded up to 16 bytes, and a limit need not be a multiple of that.
    this.maxBytes = Math.min(maxStorageBufferBindingSize, maxBufferSize, 2 ** 30) & ~15;
    this.threads = software ? 2 ** 9 : 2 ** 16;
    this.submitTurns = software ? 2 ** 22 : 2 ** 17;
    this.maxTurns = software ? 2 ** 14 : this.submitTurns;
    this.proven = this.usualBudget = software ? 2 ** 28 : 2 ** 31;
    this.submitMs = software ? SOFTWARE_SUBMIT_MS : SUBMIT_MS;
    device.lost.then(() => {
      this.lost = true;
    });
  }

  /**
   * Adjusts the budget to the time that a submit took, less the latency. Unless `sure`, its `cost` is only an upper
   * bound. A slow submit does not lower the budget if it was small or `compiled` a kernel, since overheads then explain
   * the time.
   */
  timed(cost: number, milliseconds: number, sure = true, compiled = false): void {
    const { budget, submitMs } = this;
    this.latency = Math.min(this.latency ?? 0, milliseconds);
    const busy = Math.max(milliseconds - this.latency, 1);
    const fits = Math.min((cost * submitMs) / busy, MOST_GROWTH * this.usualBudget);
    if (fits < budget && (busy <= submitMs || compiled || cost < budget / 8)) return;
    if (sure) this.proven = fits;
    this.budget = Math.max(LEAST_BUDGET, Math.min(fits, GROWTH * budget, this.proven));
  }

  /**
   * Drops the cached pipelines after an error, because one that was made while the device was failing stays invalid.
   */
  forgetPipelines(): void {
    this.pipelines.clear();
  }

  pipeline(kernel: Kernel): [GPUComputePipeline, GPUBindGroupLayout] {
    let compiled = this.pipelines.get(kernel);
    if (!compiled) {
      const { device } = this;
      const { label, code } = kernel;
      const entries = [['params', 0, 'uniform'] as const, ...kernel.buffers].map(([, binding, type]) => ({
        binding,
        visibility: COMPUTE_STAGE,
        buffer: { type },
      }));
      const bindings = device.createBindGroupLayout({ label, entries });
      const layout = device.createPipelineLayout({ label, bindGroupLayouts: [bindings] });
      const compute = { module: device.createShaderModule({ label, code }) };
      compiled = [device.createComputePipeline({ label, layout, compute }), bindings];
      this.pipelines.set(kernel, compiled);
      this.compiledAt = performance.now();
    }
    return compiled;
  }
}
