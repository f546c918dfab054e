import * as library from '../../index.ts';

/** One call of a library method, as plain data, so that it can run here or in a page. */
export interface Job {
  method: string;
  /** The model, which `predict` takes as its first argument. */
  model?: library.Predictor | library.Model;
  points: library.Points | library.Condensed;
  options: Record<string, unknown>;
}

export type Result = Record<string, unknown> & library.Computed;

/** What the command asks of its page in Chrome. */
export type PageRequest =
  | { open: { requireHardware: boolean; threads?: number } }
  | { job: Job }
  | { probe: Job; tiled?: boolean }
  | { time: true };

type Controls = Omit<library.CallOptions, 'context'>;

type Method = (...args: unknown[]) => Promise<Result>;

export function runJob(
  { method, model, points, options }: Job,
  context?: library.Context,
  controls?: Controls,
): Promise<Result> {
  const inputs = model ? [model, points] : [points];
  return (library as unknown as Record<string, Method>)[method](...inputs, {
    ...options,
    ...controls,
    context,
  });
}

/**
 * Validates a job without running it. The library checks its input before any work, so the job is aborted at its first
 * progress report.
 */
export async function checkJob(job: Job): Promise<void> {
  const controller = new AbortController();
  const { signal } = controller;
  try {
    await runJob(job, await library.createContext({ backend: 'cpu', threads: 1 }), {
      signal,
      onProgress: () => controller.abort(),
    });
  } catch (error) {
    if (error !== signal.reason) throw error;
  }
}
