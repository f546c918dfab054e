import type { Kernel } from './kernel.ts';

const COMPUTE_STAGE = 4;
/** Windows resets a GPU that is busy for 2 s, and the page cannot draw meanwhile. */
const SUBMIT_MS = 50;
/** A software adapter is never reset, and its threads take long to get going after each wait. */
const SOFTWARE_SUBMIT_MS = 250;
/**
 * The most that the budget grows at once, and past the usual one. A time can mislead: a browser's clock may tick only every
 * 100 ms, and a sphere that skips most of its boxes costs far less than it said.
 */
const [GROWTH, MOST_GROWTH] = [4, 32];
/** The first budget, which a weak laptop's chip does in about `SUBMIT_MS`, and the least. */
const [FIRST_BUDGET, LEAST_BUDGET] = [2 ** 28, 2 ** 22];

/** A device, and what its calls share: pipelines, and what is known of its speed. */
export class Hardware {
  readonly device: GPUDevice;
  /** The most bytes in one storage buffer. */
  readonly maxBytes: number;
  /** Threads that keep the whole chip busy. */
  readonly threads: number;
  /** Turns of its loops that one thread may take in a dispatch; see `checkLoops` in the shaders. */
  readonly maxTurns: number;
  /** The same in a whole submit. On hardware a lone thread waits out every load, however wide the chip. */
  readonly submitTurns: number;
  /** Coordinate pairs that fit in one submit. */
  budget = FIRST_BUDGET;
  /** The budget of a middling device of this kind. */
  readonly usualBudget: number;
  /** The milliseconds of a wait with nothing to wait for, once measured. */
  latency?: number;
  /** When the last pipeline was made. */
  compiledAt = -1;
  /** The errors that this device has caused. */
  readonly errors = new WeakSet<Error>();
  /** By width of the points: whether the tiled kernels have proved the faster. */
  readonly tiles = new Map<number, boolean>();
  lost = false;
  private readonly submitMs: number;
  /** The most that steps which may end early can raise the budget to. */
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
   * Fits the budget to the time that a submit took, less the latency. Unless it is `sure`, its `cost` is only a limit.
   * A long time is not held against a submit that was small or `compiled` a kernel, as other costs fill such a time.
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

  /** A pipeline made while the device was failing is invalid for good, so none is kept past an error. */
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
