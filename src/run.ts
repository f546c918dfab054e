import { checkNames } from './call/options.ts';
import { Pace } from './call/pace.ts';
import { type Context, engineOf } from './context.ts';
import { ForelError, invalid, show } from './errors.ts';
import type { Backend } from './operations.ts';
import type { BackendName } from './types.ts';

/** The options that every method takes. */
export interface CallOptions {
  /** Where to run. Without one, a shared `'auto'` context is used. */
  context?: Context;
  signal?: AbortSignal;
  /** Gets the share of the work that is done, rising to 1. */
  onProgress?: (fraction: number) => void;
}

/** One call in flight. */
export interface Run {
  backend: Backend;
  pace: Pace;
}

/** The stage of a run that covers this share of its progress. */
export function part({ backend, pace }: Run, from: number, to: number): Run {
  return { backend, pace: pace.part(from, to) };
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
  body: (run: Run) => Promise<T>,
): Promise<T & { backend: BackendName }> {
  signal?.throwIfAborted();
  const engine = engineOf(context);
  const pace = Pace.start(signal, onProgress);
  for (let backend = await engine.open(cost); ; backend = await engine.open(0)) {
    try {
      await pace.step(0);
      const result = await body({ backend, pace });
      await pace.step(1);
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
