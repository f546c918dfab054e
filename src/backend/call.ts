import { ForelError, invalid, show } from '../base/errors.ts';
import { checkNames } from '../base/options.ts';
import { Progress } from '../base/progress.ts';
import type { BackendName } from '../base/types.ts';
import { type Context, engineOf } from './context.ts';
import type { Backend } from './operations.ts';

/** The options that every method takes. */
export interface CallOptions {
  /** Where to run. Without one, a shared `'auto'` context is used. */
  context?: Context;
  signal?: AbortSignal;
  /** Gets the share of the work that is done, rising to 1. */
  onProgress?: (fraction: number) => void;
}

/** One call in flight. */
export interface Call {
  backend: Backend;
  progress: Progress;
}

/** The stage of a call that covers this share of its progress. */
export function part({ backend, progress }: Call, from: number, to: number): Call {
  return { backend, progress: progress.part(from, to) };
}

export function checkCallback(name: string, callback: unknown): void {
  if (callback !== undefined && typeof callback !== 'function') {
    throw invalid(`${name} must be a function, not ${show(callback)}`);
  }
}

/** Checks the common options, and that there are no others but the method's `own`. */
export function checkOptions(method: string, options: CallOptions, own: readonly string[]): void {
  checkNames(method, options, [...own, 'context', 'signal', 'onProgress']);
  checkCallback('onProgress', options.onProgress);
  if (options.signal !== undefined && typeof options.signal?.throwIfAborted !== 'function') {
    throw invalid(`signal must be an AbortSignal, not ${show(options.signal)}`);
  }
}

/**
 * Runs `body` on a backend and frees all that it allocated, however it ends. `cost` is about how many
 * coordinate pairs its kernels compare, by which `'auto'` chooses. There, a job that proves too large for the
 * device begins again on the CPU, so `body` must use up nothing that it did not make.
 */
export async function perform<T extends object>(
  { context, signal, onProgress }: CallOptions,
  cost: number,
  body: (call: Call) => Promise<T>,
): Promise<T & { backend: BackendName }> {
  signal?.throwIfAborted();
  const engine = engineOf(context);
  const progress = Progress.start(signal, onProgress);
  for (let backend = await engine.open(cost); ; backend = await engine.open(0)) {
    try {
      await progress.step(0);
      const result = await body({ backend, progress });
      await progress.step(1);
      return { ...result, backend: backend.name };
    } catch (error) {
      if (engine.backend === 'auto' && backend.exhausted) continue;
      if (error instanceof RangeError && /allocat|memory|array length/i.test(error.message)) {
        throw new ForelError('out-of-memory', `the host ran out of memory: ${error.message}`, {
          cause: error,
        });
      }
      throw error;
    } finally {
      backend.close();
    }
  }
}
