import type { Hardware } from './hardware.ts';
import { encodeParams, type Kernel } from './kernel.ts';

/** Bytes for one step's parameters: a multiple of every device's alignment for uniform offsets. */
const PARAM_SLOT = 256;
const SLOTS = 64;
export const UNIFORM_BYTES = SLOTS * PARAM_SLOT;

/** One dispatch. Parameters and buffers go by their names in the shader. */
export interface Step {
  kernel: Kernel;
  params: Record<string, number>;
  buffers: Record<string, GPUBuffer>;
  /** The dispatch's threads along x; `slices` is their number along y. */
  threads: number;
  slices?: number;
  /** The most loop iterations that one thread runs. */
  turns: number;
  /** The work in coordinate pairs, or the equivalent in time. */
  cost?: number;
  /** Set if `cost` is only an upper bound. Then the step's time says nothing of the device's speed. */
  mayEndEarly?: true;
}

/** The commands of the next submit. */
export class Recording {
  private readonly hardware: Hardware;
  private readonly uniforms: GPUBuffer;
  private readonly status: GPUBuffer;
  private readonly commands: (Step | [cleared: GPUBuffer, bytes: number])[] = [];
  /** A step that is recorded again keeps its slot and its bind group. */
  private readonly steps = new Set<Step>();
  private turns = 0;
  private cost = 0;

  constructor(hardware: Hardware, uniforms: GPUBuffer, status: GPUBuffer) {
    this.hardware = hardware;
    this.uniforms = uniforms;
    this.status = status;
  }

  get empty(): boolean {
    return this.commands.length === 0;
  }

  fits({ turns, cost = 0 }: Step): boolean {
    const { submitTurns, budget } = this.hardware;
    return (
      this.steps.size < SLOTS &&
      this.turns + turns <= submitTurns &&
      (cost === 0 || this.cost + cost <= budget)
    );
  }

  add(step: Step): void {
    this.commands.push(step);
    this.steps.add(step);
    this.turns += step.turns;
    this.cost += step.cost ?? 0;
  }

  clear(buffer: GPUBuffer, bytes: number): void {
    this.commands.push([buffer, bytes]);
  }

  /** Submits the recorded commands. `last` may append commands of its own. */
  submit(last?: (encoder: GPUCommandEncoder) => void): void {
    const { device } = this.hardware;
    const bound = this.bind();
    const encoder = device.createCommandEncoder();
    let pass: GPUComputePassEncoder | undefined;
    for (const command of this.commands.splice(0)) {
      if (Array.isArray(command)) {
        pass?.end();
        pass = undefined;
        encoder.clearBuffer(command[0], 0, command[1]);
        continue;
      }
      const { kernel, threads, slices = 1 } = command;
      pass ??= encoder.beginComputePass({ label: kernel.label });
      pass.setPipeline(this.hardware.pipeline(kernel)[0]);
      pass.setBindGroup(0, bound.get(command));
      pass.dispatchWorkgroups(
        Math.ceil(threads / kernel.workgroup[0]),
        Math.ceil(slices / kernel.workgroup[1]),
      );
    }
    pass?.end();
    last?.(encoder);
    this.steps.clear();
    this.turns = this.cost = 0;
    device.queue.submit([encoder.finish()]);
  }

  /** Uploads every step's parameters, and gives each its bind group. */
  private bind(): Map<Step, GPUBindGroup> {
    const { hardware, uniforms, status } = this;
    const bytes = new ArrayBuffer(this.steps.size * PARAM_SLOT);
    const bound = new Map<Step, GPUBindGroup>();
    for (const step of this.steps) {
      const { kernel, params, buffers } = step;
      const offset = bound.size * PARAM_SLOT;
      encodeParams(kernel, params, new DataView(bytes, offset));
      const entries: GPUBindGroupEntry[] = [
        { binding: 0, resource: { buffer: uniforms, offset, size: PARAM_SLOT } },
      ];
      for (const [name, binding] of kernel.buffers) {
        entries.push({ binding, resource: { buffer: name === 'status' ? status : buffers[name] } });
      }
      const [, layout] = hardware.pipeline(kernel);
      bound.set(step, hardware.device.createBindGroup({ label: kernel.label, layout, entries }));
    }
    if (bound.size > 0) hardware.device.queue.writeBuffer(uniforms, 0, bytes);
    return bound;
  }
}
