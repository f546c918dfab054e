import { engineOf } from '../../backend/context.ts';
import type { Gpu } from '../../backend/webgpu/gpu.ts';
import type { Context } from '../../index.ts';
import { type Job, type Result, runJob } from './job.ts';

/** A job's result on WebGPU, with its time and the names of the kernels that it ran. */
export interface Probe {
  result: Result;
  milliseconds: number;
  kernels: string[];
}

/** Runs a job on a WebGPU context that nothing else is using. `tiled` forces the shape of the kernels for wide rows. */
export async function probe(job: Job, context?: Context, tiled?: boolean): Promise<Probe> {
  const session = ((await engineOf(context).connect()) as Gpu).open();
  session.close();
  const { hardware } = session;
  const { pipeline } = hardware;
  const kernels = new Set<string>();
  hardware.pipeline = (kernel) => {
    kernels.add(kernel.label);
    return pipeline.call(hardware, kernel);
  };
  if (tiled !== undefined) hardware.tiles.set(128, tiled).set(512, tiled);
  try {
    const start = performance.now();
    const result = await runJob(job, context);
    return { result, milliseconds: performance.now() - start, kernels: [...kernels] };
  } finally {
    hardware.pipeline = pipeline;
    if (tiled !== undefined) hardware.tiles.clear();
  }
}
