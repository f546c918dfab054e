/** Whether an existing file holds the rows, the summary or the model that an earlier run made from this input. */
import Papa from 'papaparse';
import { equal } from '../../base/arrays.ts';
import { countSizes } from '../../base/labels.ts';
import { loadModel, type Model, type Points, saveModel } from '../../index.ts';
import { METHODS } from '../../methods/catalog/methods.ts';
import { predicateOf } from '../../table/describe/phrases.ts';
import { lastPart } from '../../table/describe/places.ts';
import { selectFeatures } from '../../table/prepare/features.ts';
import type { FeatureOptions } from '../../table/prepare/options.ts';
import type { Added, Column, Table } from '../../table/table.ts';
import { freeName } from '../../table/write.ts';
import type { Chunks } from '../files/write.ts';
import { oneLine } from './summary.ts';

/** A description that ends in a figure or a quotation, as all did in earlier releases. */
const DESCRIPTION =
  /^((high|low) .*\)|(.*: .* \(\d+%\)|around \S+, \S+)(; .*\))?|.*“.*”|close to the average|(no|all) rows)$/;
/** The phrases of `table/describe/phrases.ts` that end in a figure, and those that end in the table's own text. */
const PHRASE = /^((high|low|average) .*\)|.* is .* \(\d+%\)|around \S+, \S+)$/;
const FLAG_PHRASE = /^(?:all|none|(?:only )?\d+%) (.*)$/;
const LEVEL_PHRASE = /^(.*?) is (?:always|never) (.*)$/;

/**
 * The columns of `output` that a run on `input` added. If none is found by name, they are those after the input's last.
 */
function addedTo(input: Table, output: Table, names: string[]): { columns: Column[]; labels: boolean } {
  const find = (name: string): Column | undefined => {
    const free = freeName(input, name);
    return output.columns.findLast((column) => column.name === free);
  };
  const cluster = find('cluster');
  if (cluster) return { columns: [cluster], labels: true };
  for (const { axis } of METHODS) {
    const columns: Column[] = [];
    for (let next = axis && find(`${axis}_1`); next; next = find(`${axis}_${columns.length + 1}`))
      columns.push(next);
    if (columns.length > 0) return { columns, labels: false };
  }
  const labels = names[0] === 'cluster';
  const width = input.columns.length;
  return { columns: output.columns.slice(width, width + names.length), labels };
}

/**
 * Whether the values could be a run's labels. Clusters are numbered from 0 in order of first row, unless a model
 * numbered them.
 */
function areLabels(data: Added['data'], byModel: boolean): boolean {
  let next = 0;
  for (const label of data) {
    if (label === null) continue;
    if (!Number.isInteger(label) || label < -1 || (label > next && !byModel)) return false;
    if (label === next) next++;
  }
  return true;
}

function sameBytes(bytes: Buffer, chunks: Chunks): boolean {
  let at = 0;
  for (const chunk of chunks) {
    const part = typeof chunk === 'string' ? Buffer.from(chunk) : chunk;
    if (!bytes.subarray(at, at + part.length).equals(part)) return false;
    at += part.length;
  }
  return at === bytes.length;
}

/**
 * Whether writing the input with the labels or coordinates found in `output` gives that file's very `bytes`.
 * `names` are the columns that this run adds.
 */
export async function isEarlierRows(
  bytes: Buffer,
  output: Table,
  input: Table,
  { names, byModel, write }: { names: string[]; byModel: boolean; write(added: Added[]): Promise<Chunks> },
): Promise<boolean> {
  const { columns, labels } = addedTo(input, output, names);
  if (columns.length === 0 || output.rowCount !== input.rowCount) return false;
  const added = columns.map(({ name, cells }) => ({
    name,
    data: cells
      .map((cell) => Number.parseFloat(cell.replace(',', '.')))
      .map((n) => (Number.isNaN(n) ? null : n)),
    whole: labels,
  }));
  const [{ data }] = added;
  if (data.every((value) => value === null) || (labels && !areLabels(data, byModel))) return false;
  return sameBytes(bytes, await write(added));
}

/** Each cluster's figures by their headings, or none if the text is not laid out as a summary. */
function summaryRecords(text: string): Record<string, unknown>[] | undefined {
  if (text.startsWith('{"type":"FeatureCollection","features":[\n')) {
    return JSON.parse(text).features.map(
      ({ properties: { part, weight, ...rest } }: { properties: Record<string, unknown> }) => rest,
    );
  }
  const [headings, ...rows] = Papa.parse<string[]>(text.trimEnd(), { delimiter: ',', newline: '\n' }).data;
  if (!text.endsWith('\n') || !/^\uFEFF?cluster,size,.*\bcentral_rows,description\b/.test(text))
    return undefined;
  return rows.map((cells) => Object.fromEntries(cells.map((cell, c) => [headings[c], cell])));
}

/** Without the apostrophes that a CSV file has against formulas. */
function unquoted(text: string): string {
  return oneLine(text).replaceAll("'", '');
}

/**
 * Returns a test of whether a description is worded as forel words them. Names in it must occur in the table, since
 * otherwise a user may have edited it.
 */
function wordingOf(columns: readonly Column[]): (description: string) => boolean {
  const named = (name?: string): Column[] => columns.filter((column) => unquoted(column.name) === name);
  const predicates = new Set(columns.map(({ name }) => unquoted(predicateOf(name))));
  const values = new Map<Column, Set<string>>();
  const holds = (column: Column, value: string): boolean => {
    if (!values.has(column))
      values.set(
        column,
        new Set([...new Set(column.cells)].flatMap((cell) => [cell, lastPart(cell)].map(unquoted))),
      );
    return Boolean(values.get(column)?.has(value));
  };
  const isPhrase = (phrase: string): boolean => {
    const [, name, value] = LEVEL_PHRASE.exec(phrase) ?? [];
    return (
      PHRASE.test(phrase) ||
      predicates.has(FLAG_PHRASE.exec(phrase)?.[1] ?? '') ||
      named(name).some((column) => holds(column, value))
    );
  };
  return (description) => {
    const text = unquoted(description).replace(/ \(cluster \d+\)$/, '');
    return (
      DESCRIPTION.test(text) ||
      text
        .replace(/ where known(?=; |$)/g, '')
        .split('; ')
        .every(isPhrase)
    );
  };
}

/**
 * Whether the file is an unedited summary of this table: it holds only figures for its columns, its row numbers, and
 * descriptions in forel's wording.
 */
export function isEarlierSummary(bytes: Buffer, { columns, rowCount }: Table): boolean {
  const bare = (name: string): string => unquoted(name).replace(/^(center|mean)_/, '');
  const isOurs = wordingOf(columns);
  const names = new Set(columns.map(({ name }) => bare(name)));
  const isOfColumn = (heading: string): boolean =>
    heading.split('=').some((_, at, parts) => names.has(bare(parts.slice(0, at + 1).join('='))));
  const records = summaryRecords(bytes.toString());
  return Boolean(
    records?.every(
      ({ cluster, size, central_rows, description, ...figures }) =>
        `${cluster} ${size} ${central_rows}`.split(' ').every((count) => Number(count) <= rowCount) &&
        isOurs(String(description)) &&
        Object.entries(figures).every(
          ([heading, value]) =>
            (heading === 'stability' || isOfColumn(heading)) && !Number.isNaN(Number(value)),
        ),
    ),
  );
}

/**
 * Whether the file is an unedited model of this table: saving it again gives the same text, and it reproduces its
 * recorded cluster sizes.
 */
export async function isEarlierModel(
  bytes: Buffer,
  table: Table,
  { weights, decimal }: FeatureOptions,
  label: (model: Model, points: Points) => Promise<Int32Array>,
): Promise<boolean> {
  const text = bytes.toString();
  const model = loadModel(text);
  if (!model.recipe || saveModel(model) !== text) return false;
  const { points } = selectFeatures(table, { recipe: model.recipe, weights, decimal });
  return equal(countSizes(await label(model, points), model.sizes.length), model.sizes);
}
