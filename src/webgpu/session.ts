import { LANES, type Work } from '../backend.ts';
import { ForelError } from '../errors.ts';
import { Guard } from './guard.ts';
import type { Hardware } from './hardware.ts';
import { encodeParams, type Kernel } from './kernel.ts';

// GPUBufferUsage and GPUMapMode by value: Node's `webgpu` package does not make them global.
const MAP_READ = 1;
const COPY_SRC = 4;
const COPY_DST = 8;
const UNIFORM = 64;
const STORAGE = 128;

/** Every kernel's workgroup size. */
export const WORKGROUP = 64;
/** Bytes for one step's parameters: a multiple of every device's alignment for uniform offsets. */
const PARAM_SLOT = 256;
const MAX_STEPS = 8;
/** `Status` in shaders/lib/status.wgsl, as it starts. */
const FRESH_STATUS = [2, 0, 0, 0];

/** One dispatch. Parameters and buffers go by their names in the shader. */
export interface Step {
  kernel: Kernel;
  params: Record<string, number>;
  buffers: Record<string, GPUBuffer>;
  threads: number;
  slices?: number;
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
  private readonly guard: Guard;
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
    this.guard = new Guard(hardware);
    this.uniforms = this.create('params', PARAM_SLOT * MAX_STEPS, UNIFORM | COPY_DST);
    this.status = this.put('status', new Uint32Array(FRESH_STATUS));
  }

  /** A storage buffer of zeros, in whole vectors: kernels read the last few points four at a time. */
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
    this.guard.run(() => this.device.queue.writeBuffer(target, offset, buffer, byteOffset, byteLength));
  }

  /** Submits the steps in order, `repeats` times over. `cost` is in coordinate pairs. */
  dispatch(steps: Step[], cost = 0, repeats = 1): void {
    const { device } = this;
    if (this.queued === 0) this.queuedAt = performance.now();
    this.queued += cost;
    this.guard.run(() => {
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
    const mapping = this.guard.run(() => {
      const encoder = this.device.createCommandEncoder();
      for (const [i, [buffer, bytes]] of all.entries()) {
        encoder.copyBufferToBuffer(buffer, 0, staging, offsets[i], bytes);
      }
      encoder.clearBuffer(this.status, 4);
      this.device.queue.submit([encoder.finish()]);
      return staging.mapAsync(MAP_READ);
    });
    const copies = await this.wait(
      mapping.then(() => {
        // Destroying a device unmaps its buffers.
        if (staging.mapState !== 'mapped') throw this.guard.lose();
        const mapped = staging.getMappedRange();
        return all.map((_, i) => mapped.slice(offsets[i], offsets[i + 1]));
      }),
    );
    this.free(staging);
    const [two, cutShort, scanned] = new Uint32Array(copies[parts.length]);
    if (two !== FRESH_STATUS[0]) throw this.guard.lose();
    if (cutShort) {
      throw new ForelError(
        'unavailable',
        'this adapter\'s driver cut a long loop short; use the backend "cpu"',
      );
    }
    this.work.readBacks++;
    this.work.bytesRead += staging.size;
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
    const buffer = this.guard.run(() => this.device.createBuffer({ label: `forel ${label}`, size, usage }));
    this.buffers.add(buffer);
    this.bytes += size;
    this.work.peakBytes = Math.max(this.work.peakBytes, this.bytes);
    return buffer;
  }

  private bind(step: Step, offset: number): [GPUComputePipeline, GPUBindGroup] {
    const { kernel } = step;
    const [pipeline, layout] = this.hardware.pipeline(kernel);
    this.device.queue.writeBuffer(this.uniforms, offset, encodeParams(kernel, step.params));
    const entries: GPUBindGroupEntry[] = [
      { binding: 0, resource: { buffer: this.uniforms, offset, size: PARAM_SLOT } },
    ];
    for (const [name, binding] of kernel.buffers) {
      entries.push({ binding, resource: { buffer: name === 'status' ? this.status : step.buffers[name] } });
    }
    return [pipeline, this.device.createBindGroup({ label: kernel.label, layout, entries })];
  }

  private async wait<T>(done: Promise<T>): Promise<T> {
    const result = await this.guard.wait(done);
    if (this.queued > 0) this.hardware.timed(this.queued, performance.now() - this.queuedAt);
    this.queued = 0;
    return result;
  }
}
