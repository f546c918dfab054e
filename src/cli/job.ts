import * as library from '../index.ts';

/** One call of a library method, as plain data, so that it can run here or in a page. */
export interface Job {
  method: string;
  points: library.Points;
  options: Record<string, unknown>;
}

export type Result = Record<string, unknown> & { backend: library.BackendName };

type Controls = Omit<library.CallOptions, 'context'>;

type Method = (points: library.Points, options: object) => Promise<Result>;

export function runJob(
  { method, points, options }: Job,
  context: library.Context | undefined,
  controls?: Controls,
): Promise<Result> {
  return (library as unknown as Record<string, Method>)[method](points, { ...options, ...controls, context });
}

export async function runOnCpu(job: Job, controls?: Controls): Promise<Result> {
  const context = await library.createContext({ backend: 'cpu' });
  try {
    return await runJob(job, context, controls);
  } finally {
    context.destroy();
  }
}

/** Throws what the library would for bad input. It checks before it works, so stop at its first progress. */
export async function checkJob(job: Job): Promise<void> {
  const controller = new AbortController();
  const { signal } = controller;
  try {
    await runOnCpu(job, { signal, onProgress: () => controller.abort() });
  } catch (error) {
    if (error !== signal.reason) throw error;
  }
}
