import { ForelError, type ForelErrorCode } from '../../base/errors.ts';
import type { Hardware } from './hardware.ts';

/**
 * Error scopes, outermost first. The innermost is popped first, so a failed allocation is reported ahead of the
 * validation errors that it causes.
 */
const SCOPES = ['validation', 'internal', 'out-of-memory'] as const;

/** Turns each way in which one call's commands can fail into a `ForelError`. */
export class Guard {
  private readonly hardware: Hardware;
  private readonly errors: Promise<ForelError | undefined>[] = [];

  constructor(hardware: Hardware) {
    this.hardware = hardware;
  }

  /**
   * Runs `commands` inside error scopes. A failed command is dropped and its output reads as zeros, so only a scope
   * reveals the failure. Calls share the device's scopes, so these are closed before anything else can run.
   */
  run<T>(commands: () => T): T {
    const { device } = this.hardware;
    for (const scope of SCOPES) device.pushErrorScope(scope);
    try {
      return commands();
    } catch (cause) {
      throw this.explain(cause as Error);
    } finally {
      for (const scope of [...SCOPES].reverse()) {
        const code = scope === 'out-of-memory' ? scope : 'internal';
        this.errors.push(
          device.popErrorScope().then(
            (error) => (error ? this.blame(code, `WebGPU ${scope} error: ${error.message}`) : undefined),
            (cause) => this.lose(cause),
          ),
        );
      }
    }
  }

  /** Awaits `done`. Throws if it rejects, if the device is lost, or if any command since the last wait has failed. */
  async wait<T>(done: Promise<T>): Promise<T> {
    const { hardware } = this;
    // Firefox polls its GPU only every 100 ms and on each submit, so empty submits shorten the wait.
    const nudge = setInterval(() => hardware.device.queue.submit([]), 4);
    const [outcome] = await Promise.allSettled([done]);
    const errors = await Promise.all(this.errors.splice(0));
    clearInterval(nudge);
    if (hardware.lost) throw this.lose();
    const error = errors.find(Boolean);
    if (error) {
      hardware.forgetPipelines();
      throw error;
    }
    if (outcome.status === 'rejected') throw this.explain(outcome.reason);
    return outcome.value;
  }

  /** Marks the device as lost and returns the error. Symptoms of a loss can come before `device.lost` resolves. */
  lose(cause?: unknown): ForelError {
    this.hardware.lost = true;
    return this.blame('device-lost', 'the GPU device was lost or destroyed', cause);
  }

  /** Makes an error and records that the device caused it, so that `'auto'` may fall back to the CPU. */
  blame(code: ForelErrorCode, message: string, cause?: unknown): ForelError {
    const error = new ForelError(code, message, { cause });
    this.hardware.errors.add(error);
    return error;
  }

  /** Turns an exception from WebGPU into a `ForelError`. Only an `AbortError` means that the device is lost. */
  private explain(cause: Error): ForelError {
    if (cause instanceof ForelError) return this.blame(cause.code, cause.message);
    if (cause.name === 'AbortError') return this.lose(cause);
    return cause.name === 'RangeError'
      ? this.blame('out-of-memory', 'the host has no memory for a transfer', cause)
      : this.blame('internal', `WebGPU failed: ${cause}`, cause);
  }
}
