/** A run of a method, from its files to their outputs. */
import * as DEFAULTS from '../../base/defaults.ts';
import { invalid } from '../../base/errors.ts';
import { rowCount } from '../../base/options.ts';
import { type Choice, cutDendrogram, type Dendrogram, type Model } from '../../index.ts';
import { METHODS } from '../../methods/catalog/methods.ts';
import { kebabCase } from '../../methods/catalog/names.ts';
import type { MethodEntry } from '../../methods/catalog/types.ts';
import { choiceOptions, splitOptions } from '../../methods/catalog/values.ts';
import { findColumn } from '../../table/columns.ts';
import { branchesOf } from '../../table/describe/dendrogram.ts';
import type { Outcome } from '../backends/backends.ts';
import type { Job, Result } from '../backends/job.ts';
import { formatNamed } from '../files/formats.ts';
import { locate } from '../files/places.ts';
import { planOutputs } from '../files/plan.ts';
import { checkReplaceable, withChecksum } from '../files/replacing.ts';
import { type Input, inFile, loadInput, splitLists } from '../input/load.ts';
import { loadForModel, modelText } from '../input/models.ts';
import { nameFiles, rewording } from '../process/messages.ts';
import { isEarlierModel, isEarlierSummary } from '../results/earlier.ts';
import { nameLines, skippedRows } from '../results/file-terms.ts';
import { placesOf } from '../results/geojson.ts';
import { jsonOutput } from '../results/json-output.ts';
import { type Described, describeAlternatives, describeChoice, describeClusters } from '../results/notes.ts';
import { surveyClusters } from '../results/overview.ts';
import { type Findings, reportText } from '../results/report/page.ts';
import { picturesOf } from '../results/report/pictures.ts';
import { planRows } from '../results/rows.ts';
import { summaryText } from '../results/summary.ts';
import { type FileRun, type Products, runBatch } from './batch.ts';
import { placesFor, withLengths } from './lengths.ts';
import { checkSettings, otherFiles, type Settings, writesRows } from './settings.ts';
import { openStart, startOptions } from './start.ts';

/** Runs the method once, or for each k of a range. */
async function cluster(
  job: Job,
  cut: Record<string, unknown> | undefined,
  settings: Settings,
  compute: (job: Job) => Promise<Outcome>,
): Promise<Outcome & { choice?: Omit<Choice, 'result' | 'backend'> }> {
  if (settings.k === 'auto') {
    const options = { ...choiceOptions(job.method, job.options), min: settings.minK, max: settings.maxK };
    const { result: chosen, adapter } = await compute({ ...job, method: 'chooseK', options });
    const { k, score, tried, scores, structured, result, fallback } = chosen as Result & Choice;
    return { result: { ...result, fallback }, adapter, choice: { k, score, tried, scores, structured } };
  }
  const { result, adapter } = await compute(job);
  return { result: { ...result, ...(cut && cutDendrogram(result as Result & Dendrogram, cut)) }, adapter };
}

/** The names of the coordinate columns that the method adds, if any. */
function axesOf(
  { axis }: MethodEntry,
  options: Record<string, unknown>,
  { points }: Input,
): string[] | undefined {
  const usual = axis === 'pc' ? Math.min(points.dimensions, DEFAULTS.dimensions) : DEFAULTS.dimensions;
  // Capped, so that a huge `dimensions` allocates nothing here before the method refuses it.
  const length = Math.min((options.dimensions as number) ?? usual, 2 ** 16);
  return axis ? Array.from({ length }, (_, c) => `${axis}_${c + 1}`) : undefined;
}

function zonePlaces(input: Input, summary?: string): ReturnType<typeof placesOf> | undefined {
  return summary && formatNamed(summary) === 'GeoJSON' ? placesOf(input, '--summary') : undefined;
}

/** Refuses what a table of distances cannot give. */
function checkDistances({ file }: Input, method: MethodEntry, { model, weights }: Settings): void {
  const able = METHODS.filter(({ metrics, output }) => metrics.includes('manhattan') && output !== 'matrix');
  if (!able.includes(method)) {
    const names = able.map(({ name }) => kebabCase(name)).join(', ');
    throw invalid(
      `${file}: it is a table of distances, and ${kebabCase(method.name)} needs points; these take it: ${names}`,
    );
  }
  if (model ?? weights)
    throw invalid(`${file}: a table of distances has no columns for a model or for weights`);
}

/** Refuses a summary or a model that would replace anything but an earlier one of this input. */
async function checkSideOutputs(
  { table }: Input,
  settings: Settings,
  { task, backends, paths: { summary, model } }: FileRun,
): Promise<void> {
  const { force, init } = settings;
  if (force) return;
  if (summary !== undefined)
    await checkReplaceable('--summary', summary, (bytes) => isEarlierSummary(bytes, table));
  // Giving the same file to --init and --model asks for that model to be updated.
  if (model === undefined || (init !== undefined && (await locate(init)) === (await locate(model)))) return;
  await checkReplaceable('--model', model, (bytes) =>
    isEarlierModel(bytes, table, settings, async (earlier, points) => {
      const job = { method: 'predict', model: earlier, points, options: {} };
      return (await backends.compute(job, task)).result.labels as Int32Array;
    }),
  );
}

/** The outputs beside the main one. */
async function sideProducts(
  { decimal }: Settings,
  clustering: Result & Described,
  findings: Pick<Findings, 'input' | 'title' | 'notes' | 'branches' | 'taken'>,
  { task, backends, paths: { model, summary, report } }: FileRun,
): Promise<Products> {
  const { input } = findings;
  const products: Products = {};
  if (model !== undefined) products.model = [await modelText(clustering, input)];
  if ((summary ?? report) === undefined) return products;
  const overview = await surveyClusters(input, clustering, decimal, task, await backends.cpuContext());
  if (summary !== undefined) products.summary = summaryText(input, overview, zonePlaces(input, summary));
  if (report === undefined) return products;
  const pictures = await picturesOf(input, overview, task, await backends.cpuContext());
  const { labels, reason, alternatives } = clustering;
  const page = reportText({ ...findings, ...overview, pictures, labels, reason, alternatives });
  products.report = [withChecksum(page, report, input.file)];
  return products;
}

async function clusterFile(
  method: MethodEntry,
  given: Settings,
  start: Model | undefined,
  fileRun: FileRun,
): Promise<Products> {
  const { task, backends, paths } = fileRun;
  const { file } = task;
  const flat = !method.metrics.includes('haversine');
  const input = await (start
    ? loadForModel(file, start, given)
    : loadInput(file, given, (table) => ({
        ...given,
        ...splitLists(table, given),
        ...placesFor(method, given, table),
        flat,
      })));
  const { table, points, columns, metric, recipe, weights } = input;
  if (input.distances) checkDistances(input, method, given);
  zonePlaces(input, given.summary);
  const settings = await inFile(file, () => withLengths(method, given, input));
  const { decimal, missing, init } = settings;
  const { options, cut } = splitOptions(method, settings);
  const makeRows = writesRows(method, settings)
    ? await planRows(input, paths.out, settings, axesOf(method, options, input))
    : undefined;
  await checkSideOutputs(input, settings, fileRun);
  // A model finds its columns by name, so no two may share one.
  if (settings.model !== undefined) await inFile(file, () => columns.map((name) => findColumn(table, name)));
  // Check k now, so that a bad one is refused before the whole dendrogram is built.
  if (typeof cut?.k === 'number') rowCount('k', cut.k, input.rows.length);
  const others = new Map<string, Input>();
  for (const [name, path] of otherFiles(method, settings)) {
    const other = await loadInput(path, settings, () => ({ recipe, decimal, missing }));
    others.set(name, other);
    options[name] = other.points;
  }

  const { result, adapter, choice } = await rewording(
    async () => {
      const all = {
        ...options,
        ...(start && (await startOptions(start, method, input))),
        metric: input.distances ? undefined : metric,
        weights,
      };
      return cluster(
        { method: method.name, points: input.distances ?? points, options: all },
        cut,
        settings,
        (job) => backends.compute(job, task),
      );
    },
    (message) => nameLines(message, input, new Map([...others, ['newPoints', input]])),
  );
  const facts = {
    method: method.name,
    adapter,
    weights: settings.weights,
    init,
    choice,
    ...Object.fromEntries(
      [...others].map(([name, other]) => [name, { file: other.file, skippedRows: skippedRows(other) }]),
    ),
  };
  if (!('labels' in result))
    return {
      out: makeRows
        ? await makeRows(result.data as Float64Array)
        : jsonOutput(input, result, facts, others.get('to')),
    };

  const clustering = result as Result & Described;
  const k = settings.k === 'auto' ? choice?.k : (settings.k ?? start?.sizes.length);
  const notes = [
    ...(choice ? [describeChoice(choice)] : []),
    ...describeClusters(clustering, { k, radius: settings.radius }, input),
  ];
  const taken = options.alternative as number | undefined;
  for (const note of [...notes.slice(0, -1), ...describeAlternatives(clustering, taken)]) task.say(note);
  const branches =
    cut && settings.report !== undefined && 'merges' in result
      ? branchesOf(
          result as Result & Dendrogram,
          clustering,
          cut.height as number | undefined,
          options.method,
        )
      : undefined;
  return {
    ...(await sideProducts(
      settings,
      clustering,
      { input, title: method.title, notes, branches, taken },
      fileRun,
    )),
    out: makeRows ? await makeRows(clustering.labels) : jsonOutput(input, result, facts),
    result: notes.at(-1),
  };
}

export async function runMethod(method: MethodEntry, files: string[], settings: Settings): Promise<void> {
  checkSettings(method, settings);
  const others = otherFiles(method, settings).map(([, path]) => path);
  if (others.length > 0) nameFiles();
  const plan = await planOutputs(files, others, settings, !writesRows(method, settings));
  const start = settings.init === undefined ? undefined : await openStart(settings.init, method, settings);
  await runBatch(files, plan, settings, (fileRun) => clusterFile(method, settings, start, fileRun));
}
