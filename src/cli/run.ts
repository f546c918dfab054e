/** One run of a method, from its file to its output. */

import { rowCount } from '../call/options.ts';
import { givesLength, splitOptions } from '../catalog/methods.ts';
import type { MethodEntry } from '../catalog/types.ts';
import { cutDendrogram, type Dendrogram } from '../index.ts';
import { type FeatureOptions, type SCALES, selectFeatures } from '../table/features.ts';
import type { DecimalMark } from '../table/numbers.ts';
import { type ReadOptions, readTable, type Table } from '../table/read.ts';
import { clusterColumnName, labelsByRow, writeTable } from '../table/write.ts';
import type { Metric } from '../types.ts';
import { type BackendSettings, compute } from './backends.ts';
import { type Described, describeClusters } from './describe.ts';
import { type Input, inFileTerms, nameLines, skippedRows } from './file-terms.ts';
import { checkOutput, readInput, writeOutput } from './files.ts';
import type { Result } from './job.ts';
import { jsonLine } from './json.ts';
import { rewording, say } from './messages.ts';

/** The parsed command line. A method's own options are here too, under the library's names. */
export interface Settings extends BackendSettings, ReadOptions, Record<string, unknown> {
  /** Each use of the option, which may be one name or a list. */
  columns?: string[];
  exclude?: string[];
  weights?: string;
  scale: (typeof SCALES)[number];
  decimal?: DecimalMark;
  metric?: Metric;
  k?: number;
  radius?: number;
  json?: boolean;
  out?: string;
}

/** Commas separate names, unless the whole text is a column's name. */
function splitNames(table: Table, lists?: string[]): string[] | undefined {
  return lists?.flatMap((list) =>
    table.columns.some(({ name }) => name === list) ? list : list.split(',').map((name) => name.trim()),
  );
}

function load(
  file: string,
  read: ReadOptions,
  options: FeatureOptions & Pick<Settings, 'columns' | 'exclude'>,
): Promise<Input> {
  return rewording(
    async () => {
      const table = readTable(await readInput(file), read);
      const [columns, exclude] = [options.columns, options.exclude].map((lists) => splitNames(table, lists));
      const features = selectFeatures(table, { ...options, columns, exclude });
      for (const note of features.notes) say(`${file}: ${note}`);
      return { ...features, file, table };
    },
    (message) => `${file}: ${message}`,
  );
}

export async function runMethod(method: MethodEntry, file: string, settings: Settings): Promise<void> {
  const { metric, decimal, out } = settings;
  const { options, cut } = splitOptions(method, settings);
  const otherFiles = method.options
    .filter(({ kind, name }) => kind === 'points' && name in options)
    .map(({ name }) => [name, String(settings[name])]);
  if (out !== undefined) await checkOutput(out, [file, ...otherFiles.map(([, path]) => path)]);

  const input = await load(file, settings, { ...settings, lengthGiven: givesLength(method, settings) });
  const { table, points, columns, scaling, weights } = input;
  // The cut comes last, and a bad k should not have to wait for it.
  if (cut?.k !== undefined) rowCount('k', cut.k, input.rows.length);
  const others = new Map<string, Input>();
  for (const [name, path] of otherFiles) {
    const other = await load(path, settings, { columns, scale: scaling ?? 'none', metric, decimal });
    others.set(name, other);
    options[name] = other.points;
  }

  const { result: computed, adapter } = await rewording(
    () => compute({ method: method.name, points, options: { ...options, metric, weights } }, settings),
    (message) => nameLines(message, input, others),
  );
  const result = cut ? { ...computed, ...cutDendrogram(computed as Result & Dendrogram, cut) } : computed;
  const clustering = 'labels' in result ? (result as Result & Described) : undefined;
  if (clustering) say(describeClusters(clustering, settings, scaling !== undefined).join('\n'));
  if (clustering && !settings.json) {
    const name = clusterColumnName(table);
    if (name !== 'cluster') say(`${file} already has a "cluster" column, so the new one is "${name}".`);
    return writeOutput(out, [writeTable(table, labelsByRow(table, input.rows, clustering.labels))]);
  }
  const run = {
    file,
    method: method.name,
    adapter,
    metric: metric ?? 'euclidean',
    columns,
    weights: settings.weights,
    scaling,
    rows: table.rowCount,
    skippedRows: skippedRows(input),
    ...Object.fromEntries(
      [...others].map(([name, other]) => [name, { file: other.file, skippedRows: skippedRows(other) }]),
    ),
  };
  return writeOutput(out, jsonLine({ ...inFileTerms(result, input), run }));
}
