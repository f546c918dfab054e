import { ForelError, invalid, show } from '../base/errors.ts';
import { checkNames } from '../base/options.ts';
import { Progress } from '../base/progress.ts';
import type { Computed } from '../base/types.ts';
import { type Context, engineOf } from './context.ts';
import type { Cost } from './costs.ts';
import { hostOf } from './cpu/machine.ts';
import type { Backend } from './operations.ts';

/** The options that every method takes. */
export interface CallOptions {
  /** Where to run. Without one, a shared `'auto'` context is used. */
  context?: Context;
  signal?: AbortSignal;
  /** Called with the fraction of the work that is done, which rises to 1. */
  onProgress?: (fraction: number) => void;
}

/** A call in flight, or a stage of one, with the backend that it runs on. */
export type Call = Progress<Backend>;

/** The same stage on the CPU, whatever the call's backend. It suits many small steps, for each of which a GPU would wait. */
export function onHost(call: Call): Call {
  return call.on(hostOf(call.backend));
}

export function checkCallback(name: string, callback: unknown): void {
  if (callback !== undefined && typeof callback !== 'function') {
    throw invalid(`${name} must be a function, not ${show(callback)}`);
  }
}

/** Checks the options common to all methods, and rejects any name that is neither common nor in `own`. */
export function checkOptions(method: string, options: CallOptions, own: readonly string[]): void {
  checkNames(method, options, [...own, 'context', 'signal', 'onProgress']);
  checkCallback('onProgress', options.onProgress);
  if (options.signal !== undefined && typeof options.signal?.throwIfAborted !== 'function') {
    throw invalid(`signal must be an AbortSignal, not ${show(options.signal)}`);
  }
}

/**
 * Runs `body` on a backend, and frees what it allocated however it ends. Under `'auto'`, `cost` picks the backend; pass
 * 0 for work that only the host does. Also under `'auto'`, `body` runs again on the CPU if the GPU fails, so it must
 * not consume or overwrite its inputs.
 */
export async function perform<T extends object>(
  { context, signal, onProgress }: CallOptions,
  cost: Cost | 0,
  body: (call: Call) => Promise<T>,
): Promise<T & Computed> {
  signal?.throwIfAborted();
  const engine = engineOf(context);
  const progress = Progress.start(signal, onProgress);
  let fallback: string | undefined;
  for (let backend = await engine.open(cost); ; backend = await engine.open(0)) {
    try {
      await progress.step(0);
      const result = await body(progress.on(backend));
      await progress.step(1);
      if (backend.name === 'cpu') fallback ??= engine.failure;
      return { ...result, backend: backend.name, ...(fallback && { fallback }) };
    } catch (error) {
      if (engine.backend === 'auto' && backend.raised?.(error)) {
        fallback = engine.failed(error as ForelError);
        continue;
      }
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
