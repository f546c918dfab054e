/** One run of a method, from its file to its output. */

import { rowCount } from '../call/options.ts';
import { choiceOptions, givesLength, splitOptions } from '../catalog/methods.ts';
import type { MethodEntry } from '../catalog/types.ts';
import { invalid } from '../errors.ts';
import { type Choice, cutDendrogram, type Dendrogram } from '../index.ts';
import { findColumn } from '../table/columns.ts';
import type { SCALES } from '../table/features.ts';
import type { DecimalMark } from '../table/numbers.ts';
import type { ReadOptions } from '../table/read.ts';
import type { Metric } from '../types.ts';
import { type BackendSettings, compute, type Outcome } from './backends.ts';
import { type Described, describeChoice, describeClusters } from './describe.ts';
import { type Input, nameLines, skippedRows } from './file-terms.ts';
import { checkApart, checkOutput, writeOutput } from './files.ts';
import { inFile, type Lists, loadInput, splitLists } from './input.ts';
import type { Job, Result } from './job.ts';
import { rewording, say } from './messages.ts';
import { modelColumns, modelText } from './models.ts';
import { writeJson, writeRows } from './output.ts';
import { openStart, startOptions } from './start.ts';

/** The parsed command line. A method's own options are here too, under the library's names. */
export interface Settings extends BackendSettings, ReadOptions, Lists, Record<string, unknown> {
  weights?: string;
  scale: (typeof SCALES)[number];
  decimal?: DecimalMark;
  metric?: Metric;
  k?: number | 'auto';
  minK?: number;
  maxK?: number;
  radius?: number;
  json?: boolean;
  out?: string;
  /** The model files to start from and to write. */
  init?: string;
  model?: string;
}

/** Refuses, before any work, options that do not go together and files that may not be written. */
async function checkSettings(method: MethodEntry, settings: Settings, data: string[]): Promise<void> {
  const { k, minK = 2, maxK = Infinity, out, init, model } = settings;
  if (k === undefined && init === undefined && method.options.some((o) => o.name === 'k' && o.required)) {
    throw invalid("required option '-k, --k <number>' not specified");
  }
  if (k !== 'auto' && (settings.minK ?? settings.maxK)) throw invalid('--min-k and --max-k go with -k auto');
  if (minK > maxK) throw invalid(`--min-k ${minK} is above --max-k ${maxK}`);
  if (out !== undefined) await checkOutput('--out', out, init === undefined ? data : [...data, init]);
  if (model === undefined) return;
  if (method.output === 'dendrogram' && !splitOptions(method, settings).cut) {
    throw invalid('--model needs clusters; give -k or --height');
  }
  await checkOutput('--model', model, data);
  if (out !== undefined) await checkApart(out, model);
}

/** Runs the method once, or for each k of a range. */
async function cluster(
  job: Job,
  cut: Record<string, unknown> | undefined,
  settings: Settings,
): Promise<Outcome & { choice?: Omit<Choice, 'result' | 'backend'> }> {
  if (settings.k === 'auto') {
    const options = { ...choiceOptions(job.method, job.options), min: settings.minK, max: settings.maxK };
    const { result: chosen, adapter } = await compute({ ...job, method: 'chooseK', options }, settings);
    const { k, tried, scores, result } = chosen as Result & Choice;
    return { result: { ...result }, adapter, choice: { k, tried, scores } };
  }
  const { result, adapter } = await compute(job, settings);
  return { result: { ...result, ...(cut && cutDendrogram(result as Result & Dendrogram, cut)) }, adapter };
}

export async function runMethod(method: MethodEntry, file: string, settings: Settings): Promise<void> {
  const { decimal, out, init } = settings;
  const { options, cut } = splitOptions(method, settings);
  const otherFiles = method.options
    .filter(({ kind, name }) => kind === 'points' && name in options)
    .map(({ name }) => [name, String(settings[name])]);
  await checkSettings(method, settings, [file, ...otherFiles.map(([, path]) => path)]);

  const start = init === undefined ? undefined : await openStart(init, method, settings);
  const metric = start?.metric ?? settings.metric;
  const input = await loadInput(file, settings, (table) => ({
    ...(start ? modelColumns(start, table, settings) : splitLists(table, settings)),
    scale: start ? (start.scaling ?? 'none') : settings.scale,
    weights: settings.weights,
    lengthGiven: givesLength(method, settings),
    metric,
    decimal,
  }));
  const { table, points, columns, scaling, weights } = input;
  // A model finds its columns by name, so no two may share one.
  if (settings.model !== undefined) await inFile(file, () => columns.map((name) => findColumn(table, name)));
  // The cut comes last, and a bad k should not have to wait for it.
  if (typeof cut?.k === 'number') rowCount('k', cut.k, input.rows.length);
  const others = new Map<string, Input>();
  for (const [name, path] of otherFiles) {
    const other = await loadInput(path, settings, () => ({
      columns,
      scale: scaling ?? 'none',
      metric,
      decimal,
    }));
    others.set(name, other);
    options[name] = other.points;
  }

  const { result, adapter, choice } = await rewording(
    async () => {
      const all = { ...options, ...(start && (await startOptions(start, method, input))), metric, weights };
      return cluster({ method: method.name, points, options: all }, cut, settings);
    },
    (message) => nameLines(message, input, new Map([...others, ['newPoints', input]])),
  );
  const clustering = 'labels' in result ? (result as Result & Described) : undefined;
  if (choice) say(describeChoice(choice));
  if (clustering) {
    const k = settings.k === 'auto' ? choice?.k : (settings.k ?? start?.sizes.length);
    say(describeClusters(clustering, { k, radius: settings.radius }, scaling !== undefined).join('\n'));
    // First, since a reader of the rows may leave early and so end the command.
    if (settings.model !== undefined) await writeOutput(settings.model, [await modelText(clustering, input)]);
    if (!settings.json) return writeRows(out, input, clustering.labels);
  }
  return writeJson(out, input, result, {
    method: method.name,
    adapter,
    metric: metric ?? 'euclidean',
    weights: settings.weights,
    init,
    choice,
    ...Object.fromEntries(
      [...others].map(([name, other]) => [name, { file: other.file, skippedRows: skippedRows(other) }]),
    ),
  });
}
