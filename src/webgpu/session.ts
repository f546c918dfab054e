import { LANES, type Work } from '../backend.ts';
import { ForelError } from '../errors.ts';
import type { Hardware } from './hardware.ts';
import type { Kernel } from './kernel.ts';

// GPUBufferUsage and GPUMapMode by value: Node's `webgpu` package does not make them global.
const MAP_READ = 1;
const COPY_SRC = 4;
const COPY_DST = 8;
const UNIFORM = 64;
const STORAGE = 128;

/** Every kernel's workgroup size. */
const WORKGROUP = 64;
const PARAM_SLOT = 256;
const MAX_STEPS = 8;
/** `Status` in shaders/lib/status.wgsl, as it starts. */
const FRESH_STATUS = [2, 0, 0, 0];
const SCOPES = ['validation', 'internal', 'out-of-memory'] as const;

/** One dispatch. Parameters and buffers go by their names in the shader. */
export interface Step {
  kernel: Kernel;
  params: Record<string, number>;
  buffers: Record<string, GPUBuffer>;
  threads: number;
  slices?: number;
}

function encodeParams({ kernel, params }: Step): DataView {
  const view = new DataView(new ArrayBuffer(kernel.paramBytes));
  for (const [name, offset, type] of kernel.params) {
    if (params[name] === undefined) throw new ForelError('internal', `${kernel.label} lacks ${name}`);
    if (type === 'f32') view.setFloat32(offset, params[name], true);
    else view.setUint32(offset, params[name], true);
  }
  return view;
}

function checkSize(label: string, bytes: number, limit: number): void {
  if (bytes > limit) {
    throw new ForelError('too-large', `${label} needs ${bytes} bytes; this device's limit is ${limit}`);
  }
}

/** One call's use of a device. It owns the call's buffers, and lets no result out past an error. */
export class Session {
  readonly hardware: Hardware;
  readonly work: Work;
  private readonly device: GPUDevice;
  private readonly buffers = new Set<GPUBuffer>();
  private readonly errors: Promise<ForelError | undefined>[] = [];
  private readonly uniforms: GPUBuffer;
  private readonly status: GPUBuffer;
  private bytes = 0;
  /** Coordinate pairs submitted since the last wait, and when the first of them was. */
  private queued = 0;
  private queuedAt = 0;

  constructor(hardware: Hardware, work: Work) {
    this.hardware = hardware;
    this.work = work;
    this.device = hardware.device;
    this.uniforms = this.create('params', PARAM_SLOT * MAX_STEPS, UNIFORM | COPY_DST);
    this.status = this.put('status', new Uint32Array(FRESH_STATUS));
  }

  /** A storage buffer of zeros. */
  allocate(label: string, bytes: number): GPUBuffer {
    checkSize(label, bytes, this.hardware.maxBytes);
    return this.create(label, Math.max(16, Math.ceil(bytes / 16) * 16), STORAGE | COPY_SRC | COPY_DST);
  }

  put(label: string, array: ArrayBufferView): GPUBuffer {
    const buffer = this.allocate(label, array.byteLength);
    this.write(buffer, array);
    return buffer;
  }

  write(target: GPUBuffer, { buffer, byteOffset, byteLength }: ArrayBufferView, offset = 0): void {
    this.guarded(() => this.device.queue.writeBuffer(target, offset, buffer, byteOffset, byteLength));
  }

  /** Submits the steps in order, `repeats` times over. `cost` is in coordinate pairs. */
  dispatch(steps: Step[], cost = 0, repeats = 1): void {
    const { device } = this;
    if (this.queued === 0) this.queuedAt = performance.now();
    this.queued += cost;
    this.guarded(() => {
      const bound = steps.map((step, slot) => this.bind(step, slot * PARAM_SLOT));
      const encoder = device.createCommandEncoder();
      const pass = encoder.beginComputePass({ label: steps[0].kernel.label });
      for (let repeat = 0; repeat < repeats; repeat++) {
        steps.forEach(({ threads, slices }, slot) => {
          pass.setPipeline(bound[slot][0]);
          pass.setBindGroup(0, bound[slot][1]);
          pass.dispatchWorkgroups(Math.ceil(threads / WORKGROUP), slices ?? 1);
        });
      }
      pass.end();
      device.queue.submit([encoder.finish()]);
    });
  }

  /** Waits for the GPU once about a submit's worth of work is queued, so that an abort takes effect soon. */
  async throttle(): Promise<void> {
    if (this.queued >= this.hardware.budget / 2) await this.wait(this.device.queue.onSubmittedWorkDone());
  }

  /** The first bytes of each buffer, in one read-back. */
  async read(...parts: [buffer: GPUBuffer, bytes: number][]): Promise<ArrayBuffer[]> {
    const all: [GPUBuffer, number][] = [...parts, [this.status, this.status.size]];
    const offsets = [0];
    for (const [, bytes] of all) offsets.push(offsets[offsets.length - 1] + bytes);
    checkSize('a read-back', offsets[all.length], this.device.limits.maxBufferSize);
    const staging = this.create('read-back', offsets[all.length], MAP_READ | COPY_DST);
    await this.wait(
      this.guarded(() => {
        const encoder = this.device.createCommandEncoder();
        for (const [i, [buffer, bytes]] of all.entries()) {
          encoder.copyBufferToBuffer(buffer, 0, staging, offsets[i], bytes);
        }
        encoder.clearBuffer(this.status, 4);
        this.device.queue.submit([encoder.finish()]);
        return staging.mapAsync(MAP_READ);
      }),
    );
    if (staging.mapState !== 'mapped') throw this.lose();
    const mapped = staging.getMappedRange();
    const copies = all.map((_, i) => mapped.slice(offsets[i], offsets[i + 1]));
    this.free(staging);
    const [two, cutShort, scanned] = new Uint32Array(copies[parts.length]);
    if (two !== FRESH_STATUS[0]) throw this.lose();
    if (cutShort) {
      throw new ForelError(
        'unavailable',
        'this adapter\'s driver cut a long loop short; use the backend "cpu"',
      );
    }
    this.work.readBacks++;
    this.work.pairs += scanned * LANES;
    return copies;
  }

  free(...buffers: GPUBuffer[]): void {
    for (const buffer of buffers) {
      if (this.buffers.delete(buffer)) this.bytes -= buffer.size;
      buffer.destroy();
    }
  }

  close(): void {
    this.free(...this.buffers);
  }

  private create(label: string, size: number, usage: number): GPUBuffer {
    const buffer = this.guarded(() => this.device.createBuffer({ label: `forel ${label}`, size, usage }));
    this.buffers.add(buffer);
    this.bytes += size;
    this.work.peakBytes = Math.max(this.work.peakBytes, this.bytes);
    return buffer;
  }

  private bind(step: Step, offset: number): [GPUComputePipeline, GPUBindGroup] {
    const { kernel } = step;
    const [pipeline, layout] = this.hardware.pipeline(kernel);
    this.device.queue.writeBuffer(this.uniforms, offset, encodeParams(step).buffer);
    const entries: GPUBindGroupEntry[] = [
      { binding: 0, resource: { buffer: this.uniforms, offset, size: PARAM_SLOT } },
    ];
    for (const [name, binding] of kernel.buffers) {
      entries.push({ binding, resource: { buffer: name === 'status' ? this.status : step.buffers[name] } });
    }
    return [pipeline, this.device.createBindGroup({ label: kernel.label, layout, entries })];
  }

  /**
   * A failed command is dropped and reads back as zeros; only an error scope tells. Scopes are the
   * device's, so they close before anything else can run.
   */
  private guarded<T>(commands: () => T): T {
    for (const scope of SCOPES) this.device.pushErrorScope(scope);
    try {
      return commands();
    } finally {
      for (const scope of [...SCOPES].reverse()) {
        const code = scope === 'out-of-memory' ? scope : 'internal';
        this.errors.push(
          this.device.popErrorScope().then(
            (error) => (error ? new ForelError(code, `WebGPU ${scope} error: ${error.message}`) : undefined),
            (cause) => this.lose(cause),
          ),
        );
      }
    }
  }

  private lose(cause?: unknown): ForelError {
    this.hardware.lost = true;
    return new ForelError('device-lost', 'the GPU device was lost or destroyed', { cause });
  }

  private async wait(done: Promise<unknown>): Promise<void> {
    // Firefox polls its GPU every 100 ms, and on each submit.
    const nudge = setInterval(() => this.device.queue.submit([]), 4);
    const [outcome] = await Promise.allSettled([done]);
    const errors = await Promise.all(this.errors.splice(0));
    clearInterval(nudge);
    if (this.hardware.lost) throw this.lose();
    const error = errors.find(Boolean);
    if (error) {
      this.hardware.forgetPipelines();
      throw error;
    }
    // Mapping gives a RangeError when the host has no memory for the copy. The device is still sound.
    if (outcome.status === 'rejected' && outcome.reason instanceof RangeError) {
      throw new ForelError('out-of-memory', 'the host has no memory for a read-back', {
        cause: outcome.reason,
      });
    }
    if (outcome.status === 'rejected') throw this.lose(outcome.reason);
    if (this.queued > 0) this.hardware.timed(this.queued, performance.now() - this.queuedAt);
    this.queued = 0;
  }
}
