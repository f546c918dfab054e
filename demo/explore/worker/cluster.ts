import { least, median } from 'd3-array';
import { type CallOptions, spanningTree } from 'forel';
import { membersOf } from '../../../src/base/labels.ts';
import type { MethodEntry, MetricName } from '../../../src/methods/catalog/types.ts';
import { branchesOf } from '../../../src/table/describe/dendrogram.ts';
import { COLOURS, marksApart } from '../../../src/table/describe/marks.ts';
import { isAngular, suitsMap } from '../../../src/table/describe/projection.ts';
import { hasOwnFormat } from '../../../src/table/write.ts';
import { titleOf } from '../job/names.ts';
import { OFFERED, offered } from '../job/offered.ts';
import type { Job, Outcome, Progress } from '../job/protocol.ts';
import type { Scene } from '../job/scene.ts';
import { maySwap } from './columns.ts';
import { contextFor } from './contexts.ts';
import type { Dataset } from './dataset.ts';
import { type Labelled, type Result, runMethod } from './methods.ts';
import { notesOf } from './notes.ts';
import { mappedPlane, type Plane, projectedPlane } from './plane.ts';
import { profileOf } from './profile.ts';
import { suggestLengths, typedLengths } from './suggest.ts';

/** A map's time grows with the square of the rows, so more of them get one only on request. */
const MOST_MAPPED = 30_000;
const MOST_NUMBERED = 40;

/** For each cluster, the place of its point nearest to the median one, which may itself lie in another cluster. */
function middlesOf(positions: Float64Array, members: Int32Array[]): Float64Array {
  const places = members.flatMap((points) => {
    const [x, y] = [0, 1].map((axis) => median(points, (point) => positions[2 * point + axis]) ?? 0);
    const nearest =
      least(points, (point) => Math.hypot(positions[2 * point] - x, positions[2 * point + 1] - y)) ?? 0;
    return [positions[2 * nearest], positions[2 * nearest + 1]];
  });
  return Float64Array.from(places);
}

function figuresOf(result: Result): Outcome['figures'] {
  return Object.fromEntries(
    Object.entries(result).filter(([, value]) => typeof value === 'number' || typeof value === 'boolean'),
  );
}

/** The tree that `forelTree` cut, which joins its spheres' centres. */
async function sphereTree(
  { labels, spheres }: Result,
  { points: { dimensions }, metric }: Dataset,
  place: NonNullable<Plane['place']>,
  call: CallOptions,
): Promise<Scene['tree']> {
  if (!spheres) return undefined;
  const { from, to } = await spanningTree({ data: spheres.centers, dimensions }, { ...call, metric });
  const clusters = new Int32Array(spheres.sizes.length);
  for (let row = 0; row < labels.length; row++) clusters[spheres.labels[row]] = labels[row];
  const cuts = Array.from(from.keys()).filter((edge) => clusters[from[edge]] !== clusters[to[edge]]);
  return { from, to, cuts, nodes: place(spheres.centers) };
}

async function sceneOf(
  { result, tree }: Labelled,
  dataset: Dataset,
  { layout, place }: Plane,
  call: CallOptions,
): Promise<Scene> {
  const { labels, sizes, centers, cuts } = result;
  const scene: Scene = {
    ...layout,
    labels,
    marks: marksApart(layout.positions, labels, sizes.length, layout.bulk ?? layout.whole),
  };
  if (sizes.length > COLOURS && sizes.length <= MOST_NUMBERED)
    scene.numbers = middlesOf(layout.positions, membersOf(labels, sizes.length));
  // Under these metrics a centre is a direction, which has no place among the points.
  if (place && !isAngular(dataset.metric)) {
    scene.centers = centers && place(centers);
    scene.tree = await sphereTree(result, dataset, place, call);
  }
  if (tree) scene.tree = { from: tree.from, to: tree.to, cuts: Array.from(cuts ?? []) };
  return scene;
}

/** The methods that take any metric need only distances. */
function checkTakesDistances(method: MethodEntry): void {
  const able = OFFERED.filter(({ metrics }) => metrics.includes('manhattan'));
  if (able.includes(method)) return;
  const titles = able.map(({ title }) => `“${title}”`).join(', ');
  throw new Error(`it is a table of distances, and “${method.title}” needs points; these take it: ${titles}`);
}

/** The last run, which another view of it need not repeat. */
let latest: { dataset: Dataset; key: string; view: Job['view']; labelled: Labelled } | undefined;

export async function cluster(
  asked: Job,
  dataset: Dataset,
  signal: AbortSignal,
  watcher: (progress: Progress) => void,
): Promise<Outcome> {
  const metric = dataset.metric as MetricName;
  const { points, distances, weights, planes, table } = dataset;
  if (distances) checkTakesDistances(offered(asked.method));
  const { context, fallback } = await contextFor(asked.backend);
  signal.throwIfAborted();
  const call = { context, signal };

  const lengths = {
    ...typedLengths(asked, dataset),
    ...(await suggestLengths({ ...asked, metric }, dataset, call)),
  };
  const { height, ...own } = lengths;
  const job = {
    ...asked,
    metric: distances ? undefined : metric,
    options: { ...asked.options, ...own },
    cut: height === undefined ? asked.cut : { height },
  };
  const key = JSON.stringify([job.method, job.options, job.cut, job.backend]);
  const onProgress = (fraction: number): void => watcher({ stage: 'Clustering', fraction });
  const labelled =
    latest?.dataset === dataset && latest.key === key && latest.view !== job.view
      ? latest.labelled
      : await runMethod(
          { ...job, options: { ...job.options, ...(weights && { weights }) } },
          distances ?? points,
          {
            ...call,
            onProgress,
          },
        );
  latest = { dataset, key, view: job.view, labelled };
  const { result, stages, backend, dendrogram, choice } = labelled;

  const wide = suitsMap(points);
  const view = wide ? (job.view ?? (dataset.rows.length > MOST_MAPPED ? 'components' : 'map')) : 'components';
  const stage = 'Drawing the map';
  planes[view] ??= await (view === 'components'
    ? projectedPlane(dataset, job.source.id)
    : mappedPlane(
        dataset,
        job.source.id,
        { ...call, onProgress: (fraction) => watcher({ stage, fraction }) },
        (layout) => watcher({ stage, scene: { ...layout, labels: result.labels } }),
      ));
  return {
    title: titleOf(job.source),
    distances: distances !== undefined,
    place: maySwap(dataset) ? dataset.recipe.columns : undefined,
    dimensions: points.dimensions,
    scaled: dataset.recipe.scaling !== undefined,
    metric,
    extension: hasOwnFormat(table) ? undefined : '.csv',
    reason: result.reason,
    notes: notesOf(job, dataset, result.sizes.length),
    view: wide ? view : undefined,
    scene: await sceneOf(labelled, dataset, planes[view], call),
    result,
    profile: profileOf(dataset, result),
    dendrogram: dendrogram && branchesOf(dendrogram, result, height, job.options.method),
    figures: { ...choice, ...figuresOf(result) },
    suggested: choice ? { ...lengths, k: choice.k } : lengths,
    stages,
    engine: { backend, adapter: context.adapter, fallback },
  };
}
