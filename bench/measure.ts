import * as forel from '../src/index.ts';
import type { Job, Library } from './jobs.ts';
import { median } from './median.ts';
import { WORKLOADS } from './workloads.ts';

export const library = { ...forel } as unknown as Library;

export interface Figures extends Partial<forel.Work> {
  /** The first call, with all compiling, and the median of the later ones. */
  coldMs: number;
  warmMs?: number;
  /** Equal for equal answers. */
  digest?: string;
  iterations?: number;
  inertia?: number;
  /** The time of one more call that was spent in the library's own code. */
  hostMs?: number;
  /** Of the last call: the longest wait of a timer after the call had returned, and the calling thread's busy time. */
  stallMs?: number;
  busyMs?: number;
  adapter?: forel.Adapter;
  /** The whole process's peak, which on a software adapter includes the device's memory. */
  residentBytes?: number;
}

/** Warm calls stop at this many, or once they have taken this long. */
const [WARM_CALLS, WARM_MS] = [7, 2500];
/** A call this long is not repeated: compiling is a small part of it. */
const ONCE_MS = 8000;

/** A hash of what must be exactly equal everywhere. Mean heights and silhouettes may differ in their last digits. */
export function digestOf(result: unknown): string {
  const { labels, from, to, indices, data, merges, levels, mean } = result as Record<string, unknown>;
  const exact = [
    labels,
    from,
    to,
    indices,
    data,
    (merges as Float64Array | undefined)?.filter((_, at) => at % 4 !== 2),
  ];
  const text = `${exact.join(';')}${JSON.stringify(levels)}${(mean as number | undefined)?.toFixed(4)}`;
  let hash = 0x811c9dc5;
  for (let i = 0; i < text.length; i++) hash = Math.imul(hash ^ text.charCodeAt(i), 0x01000193);
  return (hash >>> 0).toString(16);
}

/** Times whole calls. */
export async function time<T>(
  call: () => T | Promise<T>,
): Promise<{ coldMs: number; warmMs?: number; result: T }> {
  let start = performance.now();
  let result = await call();
  const coldMs = performance.now() - start;
  const warm: number[] = [];
  for (
    let spent = 0;
    coldMs < ONCE_MS && warm.length < WARM_CALLS && spent < WARM_MS;
    spent += warm[warm.length - 1]
  ) {
    start = performance.now();
    result = await call();
    warm.push(performance.now() - start);
  }
  return { coldMs, warmMs: median(warm), result };
}

/** Only Node tells how long its thread was busy. */
const busyMs = (): number =>
  globalThis.process?.getBuiltinModule('node:perf_hooks').performance.eventLoopUtilization().active ?? 0;

async function watch(call: () => unknown): Promise<{ result: unknown; stallMs: number; busyMs: number }> {
  const before = busyMs();
  const running = call();
  let [last, stallMs] = [performance.now(), 0];
  const tick = (): void => {
    stallMs = Math.max(stallMs, performance.now() - last);
    last = performance.now();
  };
  const timer = setInterval(tick, 4);
  const result = await running;
  clearInterval(timer);
  tick();
  return { result, stallMs, busyMs: busyMs() - before };
}

export async function measure(
  job: Job,
  settings: forel.ContextOptions,
  profile?: (call: () => unknown) => Promise<number>,
): Promise<Figures> {
  const context = await forel.createContext(settings);
  const points = WORKLOADS[job.workload](job.size);
  const inputs = (await job.inputs?.(points, library)) ?? [points];
  const options = { ...job.options(points), context };
  let load = {};
  const call = async (): Promise<unknown> => {
    Object.assign(context.work, { pairs: 0, readBacks: 0, bytesRead: 0 });
    const { result, ...watched } = await watch(() => library[job.method](...inputs, options));
    load = watched;
    return result;
  };
  const { result, ...times } = await time(call);
  const hostMs = await profile?.(call);
  context.destroy();
  const { iterations, inertia } = result as Figures;
  const { work, adapter } = context;
  return { ...times, ...load, ...work, hostMs, iterations, inertia, digest: digestOf(result), adapter };
}
