import { ForelError, type ForelErrorCode } from '../../base/errors.ts';
import type { Hardware } from './hardware.ts';

/** Innermost last, so that a failed allocation is reported before the invalid commands that follow from it. */
const SCOPES = ['validation', 'internal', 'out-of-memory'] as const;

/** Turns each way in which one call's commands can fail into a `ForelError`. */
export class Guard {
  private readonly hardware: Hardware;
  private readonly errors: Promise<ForelError | undefined>[] = [];

  constructor(hardware: Hardware) {
    this.hardware = hardware;
  }

  /**
   * A failed command is dropped and reads back as zeros; only an error scope tells. Scopes are the
   * device's, so they close before anything else can run.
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

  /** What `done` gives, unless it, the device or any command since the last wait has failed. */
  async wait<T>(done: Promise<T>): Promise<T> {
    const { hardware } = this;
    // Firefox polls its GPU every 100 ms, and on each submit.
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

  /** For a sign of loss that comes before the device's own word. */
  lose(cause?: unknown): ForelError {
    this.hardware.lost = true;
    return this.blame('device-lost', 'the GPU device was lost or destroyed', cause);
  }

  /** An error that is known to be the device's. */
  blame(code: ForelErrorCode, message: string, cause?: unknown): ForelError {
    const error = new ForelError(code, message, { cause });
    this.hardware.errors.add(error);
    return error;
  }

  /** Of the exceptions that WebGPU throws, only an abort means that the device is gone. */
  private explain(cause: Error): ForelError {
    if (cause instanceof ForelError) return this.blame(cause.code, cause.message);
    if (cause.name === 'AbortError') return this.lose(cause);
    return cause.name === 'RangeError'
      ? this.blame('out-of-memory', 'the host has no memory for a transfer', cause)
      : this.blame('internal', `WebGPU failed: ${cause}`, cause);
  }
}
