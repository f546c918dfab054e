import type { Centered, Clustering, Points, SpanningTree } from 'forel';
import * as forel from 'forel';
import { contextFor } from './contexts.ts';
import type { Dataset } from './dataset.ts';
import { dropTree, keptTree } from './kept-tree.ts';
import type { Job, Outcome } from './protocol.ts';
import { suggestLengths } from './suggest.ts';

type Result = Clustering & Partial<Centered> & { spheres?: Centered; cuts?: ArrayLike<number> };
type Method = (input: Points | SpanningTree, options: object) => Promise<Result>;

/** The method table names the library's functions, which check their own options. */
const LIBRARY = forel as unknown as Record<string, Method>;

/** Methods that take a spanning tree in place of points, and so can recut it. */
const TAKES_TREE = new Set(['treeCut']);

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
  const { method, metric } = job;
  const { points, projection } = dataset;
  const { context, fallback } = await contextFor(job.backend);
  signal.throwIfAborted();

  if (!TAKES_TREE.has(method)) dropTree();
  const built = TAKES_TREE.has(method) ? await keptTree(points, { context, metric, onProgress }) : undefined;
  signal.throwIfAborted();

  const suggested = await suggestLengths(job, dataset, { context, signal });
  const options = { ...job.options, ...suggested, context, signal, onProgress };
  const start = performance.now();
  const result = await (built
    ? LIBRARY[method](built.tree, options)
    : LIBRARY[method](points, { ...options, metric }));
  const milliseconds = performance.now() - start;

  // Under these metrics a centre is a direction, which has no place among the points.
  const centers =
    metric === 'cosine' || metric === 'correlation' ? undefined : (result.spheres ?? result).centers;
  const { backend } = built?.tree ?? result;
  return {
    title: dataset.title,
    dimensions: points.dimensions,
    notes: dataset.notes,
    scene: {
      positions: dataset.positions,
      axes: projection.axes,
      labels: result.labels,
      tree: built && { from: built.tree.from, to: built.tree.to, cuts: result.cuts ?? [] },
      centers: centers && projection.apply(centers),
    },
    sizes: result.sizes,
    figures: figuresOf(result),
    suggested,
    stages: built ? [built.stage, { name: 'cut', milliseconds }] : [{ name: 'clustering', milliseconds }],
    engine: { backend, adapter: backend === 'webgpu' ? context.adapter : undefined, fallback },
  };
}
