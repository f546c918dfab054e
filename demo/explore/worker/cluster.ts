import { type CallOptions, spanningTree } from 'forel';
import type { MetricName } from '../../../src/methods/catalog/types.ts';
import { isAngular } from '../../../src/table/describe/projection.ts';
import { hasOwnFormat } from '../../../src/table/write.ts';
import { titleOf } from '../job/names.ts';
import { OFFERED } from '../job/offered.ts';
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

/** A length is in the units that the method saw. */
function unitNote({ method }: Job, { recipe }: Dataset): string[] {
  const lengths = OFFERED.some(
    ({ name, options }) => name === method && options.some((option) => 'length' in option),
  );
  return lengths && recipe.scaling ? ['Lengths and heights are in standard deviations.'] : [];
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
  return { from, to, cuts, nodes: (await plane()).place(spheres.centers) };
}

export async function cluster(
  asked: Job,
  dataset: Dataset,
  signal: AbortSignal,
  onProgress: (fraction: number) => void,
): Promise<Outcome> {
  const metric = dataset.metric as MetricName;
  const job = { ...asked, metric };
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

  const { layout, place } = await dataset.plane();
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
    scaled: dataset.recipe.scaling !== undefined,
    metric,
    extension: hasOwnFormat(dataset.table) ? undefined : '.csv',
    // The ticks show which columns are in use.
    notes: [
      ...dataset.notes.filter((note) => !note.startsWith('Using ')).map(withoutFlags),
      ...unitNote(job, dataset),
    ],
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
