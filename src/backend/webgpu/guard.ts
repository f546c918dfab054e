import { ForelError } from '../../base/errors.ts';
import type { Hardware } from './hardware.ts';

/** Innermost last, so that a failed allocation is reported before the invalid commands that follow from it. */
const SCOPES = ['validation', 'internal', 'out-of-memory'] as const;

/** Turns each way in which one call's commands can fail into a `ForelError`. */
export class Guard {
  /** Set once the device has run out of memory. */
  starved = false;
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
    } finally {
      for (const scope of [...SCOPES].reverse()) {
        const code = scope === 'out-of-memory' ? scope : 'internal';
        this.errors.push(
          device.popErrorScope().then(
            (error) => (error ? new ForelError(code, `WebGPU ${scope} error: ${error.message}`) : undefined),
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
      this.starved ||= error.code === 'out-of-memory';
      throw error;
    }
    if (outcome.status === 'rejected') throw this.explain(outcome.reason);
    return outcome.value;
  }

  /** For a sign of loss that comes before the device's own word. */
  lose(cause?: unknown): ForelError {
    this.hardware.lost = true;
    return new ForelError('device-lost', 'the GPU device was lost or destroyed', { cause });
  }

  /** Of a mapping's failures, only an abort means that the device is gone. */
  private explain(cause: Error): ForelError {
    if (cause.name === 'AbortError') return this.lose(cause);
    return cause.name === 'RangeError'
      ? new ForelError('out-of-memory', 'the host has no memory for a read-back', { cause })
      : new ForelError('internal', `a read-back failed: ${cause}`, { cause });
  }
}
