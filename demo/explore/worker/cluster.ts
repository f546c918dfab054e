import { type CallOptions, spanningTree } from 'forel';
import { isAngular } from '../../../src/describe/projection.ts';
import { titleOf } from '../job/names.ts';
import type { Job, Outcome } from '../job/protocol.ts';
import type { Scene } from '../job/scene.ts';
import { branchesOf } from './branches.ts';
import { contextFor } from './contexts.ts';
import type { Dataset } from './dataset.ts';
import { type Result, runMethod } from './methods.ts';
import { profileOf } from './profile.ts';
import { suggestLengths } from './suggest.ts';
import { withoutFlags } from './wording.ts';

function figuresOf(result: Result): Outcome['figures'] {
  return Object.fromEntries(
    Object.entries(result).filter(([, value]) => typeof value === 'number' || typeof value === 'boolean'),
  );
}

/** The tree that `forelTree` cut, which joins its spheres' centres. */
async function sphereTree(
  { labels, spheres }: Result,
  { points: { dimensions }, plane }: Dataset,
  call: CallOptions & Pick<Job, 'metric'>,
): Promise<Scene['tree']> {
  if (!spheres) return undefined;
  const { from, to } = await spanningTree({ data: spheres.centers, dimensions }, call);
  const clusters = new Int32Array(spheres.sizes.length);
  for (let row = 0; row < labels.length; row++) clusters[spheres.labels[row]] = labels[row];
  const cuts = Array.from(from.keys()).filter((edge) => clusters[from[edge]] !== clusters[to[edge]]);
  return { from, to, cuts, nodes: plane().place(spheres.centers) };
}

export async function cluster(
  job: Job,
  dataset: Dataset,
  signal: AbortSignal,
  onProgress: (fraction: number) => void,
): Promise<Outcome> {
  const { metric } = job;
  const { points, weights } = dataset;
  const { context, fallback } = await contextFor(job.backend);
  signal.throwIfAborted();

  const suggested = await suggestLengths(job, dataset, { context, signal });
  const filled = { ...job, options: { ...job.options, ...suggested, ...(weights && { weights }) } };
  const { result, stages, backend, tree, dendrogram, choice } = await runMethod(filled, points, {
    context,
    signal,
    onProgress,
  });

  const { layout, place } = dataset.plane();
  const scene: Scene = { ...layout, labels: result.labels };
  // Under these metrics a centre is a direction, which has no place among the points.
  if (!isAngular(metric)) {
    scene.centers = result.centers && place(result.centers);
    scene.tree = await sphereTree(result, dataset, { context, signal, metric });
  }
  if (tree) scene.tree = { from: tree.from, to: tree.to, cuts: Array.from(result.cuts ?? []) };
  return {
    title: titleOf(job.source),
    columns: dataset.ticks,
    dimensions: points.dimensions,
    scaled: dataset.scaling !== undefined,
    // The ticks show which columns are in use.
    notes: dataset.notes.filter((note) => !note.startsWith('Using ')).map(withoutFlags),
    scene,
    result,
    profile: profileOf(dataset, result),
    dendrogram: dendrogram && branchesOf(dendrogram, result),
    figures: { ...choice, ...figuresOf(result) },
    suggested: choice ? { ...suggested, k: choice.k } : suggested,
    stages,
    engine: { backend, adapter: context.adapter, fallback },
  };
}
