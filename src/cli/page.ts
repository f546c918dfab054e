/** The script of the page that the command opens in Chrome. */
import { engineOf } from '../backend/context.ts';
import type { Gpu } from '../backend/webgpu/gpu.ts';
import { type Context, createContext } from '../index.ts';
import { type PageRequest, runJob } from './backends/job.ts';
import { probe } from './backends/probe.ts';
import { answer } from './chrome/exchange.ts';

const PROGRESS_MS = 100;

/** The command exposes this function to the page when it draws a progress bar. */
const { showProgress } = globalThis as { showProgress?: (fraction: number) => void };

let context: Context | undefined;
let shownAt = -Infinity;

function onProgress(fraction: number): void {
  if (performance.now() - shownAt < PROGRESS_MS) return;
  shownAt = performance.now();
  showProgress?.(fraction);
}

export function serve(url: string): Promise<void> {
  return answer(url, async (request: PageRequest) => {
    if ('job' in request) return runJob(request.job, context, { onProgress });
    if ('probe' in request) return probe(request.probe, context, request.tiled);
    if ('time' in request) return ((await engineOf(context).connect()) as Gpu).speed();
    context = await createContext({ backend: 'webgpu', ...request.open });
    return context.adapter;
  });
}
