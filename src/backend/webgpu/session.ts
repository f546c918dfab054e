import { LANES, type Work } from '../contract.ts';
import { Guard } from './guard.ts';
import type { Hardware } from './hardware.ts';
import { Recording, type Step, UNIFORM_BYTES } from './recording.ts';

// GPUBufferUsage and GPUMapMode by value: Node's `webgpu` package does not make them global.
const MAP_READ = 1;
const COPY_SRC = 4;
const COPY_DST = 8;
const UNIFORM = 64;
const STORAGE = 128;

/** The initial value of `Status` in shaders/lib/status.wgsl. */
const FRESH_STATUS = [2, 0, 0, 0];

/**
 * The GPU backend, open for one call. It holds the call's buffers, and checks for errors before it returns any result.
 */
export class Session {
  readonly name = 'webgpu';
  readonly hardware: Hardware;
  readonly work: Work;
  /** The CPU that `hostOf` has opened for this call, if any. It closes with the session. */
  host?: { close(): void };
  private readonly device: GPUDevice;
  private readonly buffers = new Set<GPUBuffer>();
  private readonly guard: Guard;
  private readonly recording: Recording;
  private readonly status: GPUBuffer;
  private bytes = 0;
  /** Coordinate pairs recorded since the last wait. `certain` leaves out the steps that may end early. */
  private queued = 0;
  private certain = 0;
  private queuedAt = 0;

  constructor(hardware: Hardware, work: Work) {
    this.hardware = hardware;
    this.work = work;
    this.device = hardware.device;
    this.guard = new Guard(hardware);
    const uniforms = this.create('params', UNIFORM_BYTES, UNIFORM | COPY_DST);
    this.status = this.put('status', new Uint32Array(FRESH_STATUS));
    this.recording = new Recording(hardware, uniforms, this.status);
  }

  raised(error: unknown): boolean {
    return this.hardware.errors.has(error as Error);
  }

  get mostPairs(): number {
    return 2 * this.hardware.budget;
  }

  /** A storage buffer of zeros, in whole vectors: kernels read the last few points four at a time. */
  allocate(label: string, bytes: number): GPUBuffer {
    this.checkSize(label, bytes, this.hardware.maxBytes);
    return this.create(label, Math.max(16, Math.ceil(bytes / 16) * 16), STORAGE | COPY_SRC | COPY_DST);
  }

  put(label: string, array: ArrayBufferView): GPUBuffer {
    const buffer = this.allocate(label, array.byteLength);
    this.upload(buffer, array, 0);
    return buffer;
  }

  /** Writes to a buffer, after the steps that are already recorded. */
  write(target: GPUBuffer, array: ArrayBufferView, offset = 0): void {
    this.submit();
    this.upload(target, array, offset);
  }

  /** Sets the first bytes of a buffer to zero. */
  clear(buffer: GPUBuffer, bytes = buffer.size): void {
    this.recording.clear(buffer, bytes);
  }

  /** Adds steps to the next submit, and submits first whenever a step would make it too long. */
  record(...steps: Step[]): void {
    for (const step of steps) {
      if (!this.recording.fits(step)) this.submit();
      this.recording.add(step);
      if (this.queued === 0) this.queuedAt = performance.now();
      this.queued += step.cost ?? 0;
      if (!step.mayEndEarly) this.certain += step.cost ?? 0;
    }
  }

  /** Waits for the GPU once about a submit's worth of work is queued, so that an abort takes effect soon. */
  async throttle(): Promise<void> {
    if (this.queued >= this.hardware.budget / 2) await this.finish();
  }

  finish(): Promise<unknown> {
    this.submit();
    return this.wait(this.idle());
  }

  /** The first bytes of each buffer, in one read-back. */
  async read(...parts: [buffer: GPUBuffer, bytes: number][]): Promise<ArrayBuffer[]> {
    const all: [GPUBuffer, number][] = [...parts, [this.status, this.status.size]];
    const offsets = [0];
    for (const [, bytes] of all) offsets.push(offsets[offsets.length - 1] + bytes);
    this.checkSize('a read-back', offsets[all.length], this.device.limits.maxBufferSize);
    const staging = this.create('read-back', offsets[all.length], MAP_READ | COPY_DST);
    const mapping = this.guard.run(() => {
      this.recording.submit((encoder) => {
        for (const [i, [buffer, bytes]] of all.entries()) {
          encoder.copyBufferToBuffer(buffer, 0, staging, offsets[i], bytes);
        }
        encoder.clearBuffer(this.status, 4);
      });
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
    const [two, cutShort, scanned] = new Uint32Array(copies.pop() as ArrayBuffer);
    if (two !== FRESH_STATUS[0]) throw this.guard.lose();
    if (cutShort) {
      throw this.guard.blame(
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
    this.submit();
    this.destroy(buffers);
  }

  close(): void {
    this.host?.close();
    this.destroy([...this.buffers]);
  }

  private destroy(buffers: GPUBuffer[]): void {
    for (const buffer of buffers) {
      if (this.buffers.delete(buffer)) this.bytes -= buffer.size;
      buffer.destroy();
    }
  }

  private checkSize(label: string, bytes: number, limit: number): void {
    if (bytes <= limit) return;
    throw this.guard.blame('too-large', `${label} needs ${bytes} bytes; this device's limit is ${limit}`);
  }

  private upload(
    target: GPUBuffer,
    { buffer, byteOffset, byteLength }: ArrayBufferView,
    offset: number,
  ): void {
    this.guard.run(() => this.device.queue.writeBuffer(target, offset, buffer, byteOffset, byteLength));
  }

  private submit(): void {
    if (!this.recording.empty) this.guard.run(() => this.recording.submit());
  }

  private create(label: string, size: number, usage: number): GPUBuffer {
    const buffer = this.guard.run(() => this.device.createBuffer({ label: `forel ${label}`, size, usage }));
    this.buffers.add(buffer);
    this.bytes += size;
    this.work.peakBytes = Math.max(this.work.peakBytes, this.bytes);
    return buffer;
  }

  private idle(): Promise<unknown> {
    return this.guard.run(() => this.device.queue.onSubmittedWorkDone());
  }

  private async wait<T>(done: Promise<T>): Promise<T> {
    const result = await this.guard.wait(done);
    const { hardware, queued, certain, queuedAt } = this;
    const end = performance.now();
    this.queued = this.certain = 0;
    if (queued === 0) return result;
    if (hardware.latency === undefined) {
      await this.guard.wait(this.idle());
      hardware.latency = performance.now() - end;
    }
    const sure = certain > queued / 2;
    hardware.timed(sure ? certain : queued, end - queuedAt, sure, hardware.compiledAt >= queuedAt);
    return result;
  }
}
