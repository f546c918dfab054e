import { contextFor } from './contexts.ts';
import type { Dataset } from './dataset.ts';
import { type Result, runMethod } from './methods.ts';
import type { Job, Outcome } from './protocol.ts';
import { suggestLengths } from './suggest.ts';

function figuresOf(result: Result): Outcome['figures'] {
  return Object.fromEntries(
    Object.entries(result).filter(([, value]) => typeof value === 'number' || typeof value === 'boolean'),
  );
}

export async function cluster(
  job: Job,
  dataset: Dataset,
  signal: AbortSignal,
  onProgress: (fraction: number) => void,
): Promise<Outcome> {
  const { metric } = job;
  const { points, projection } = dataset;
  const { context, fallback } = await contextFor(job.backend);
  signal.throwIfAborted();

  const suggested = await suggestLengths(job, dataset, { context, signal });
  const filled = { ...job, options: { ...job.options, ...suggested } };
  const { result, stages, backend, tree, choice } = await runMethod(filled, points, {
    context,
    signal,
    onProgress,
  });

  // Under these metrics a centre is a direction, which has no place among the points.
  const centers =
    metric === 'cosine' || metric === 'correlation' ? undefined : (result.spheres ?? result).centers;
  return {
    title: dataset.title,
    dimensions: points.dimensions,
    notes: dataset.notes,
    scene: {
      positions: dataset.positions,
      axes: projection.axes,
      labels: result.labels,
      tree: tree && { from: tree.from, to: tree.to, cuts: result.cuts ?? [] },
      centers: centers && projection.apply(centers),
    },
    sizes: result.sizes,
    figures: { ...choice, ...figuresOf(result) },
    suggested: choice ? { ...suggested, k: choice.k } : suggested,
    stages,
    engine: { backend, adapter: backend === 'webgpu' ? context.adapter : undefined, fallback },
  };
}
