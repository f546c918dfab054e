import { invalid, show } from '../errors.ts';
import { identity, pick } from '../structures/arrays.ts';
import type { Metric } from '../types.ts';
import {
  type Choice,
  coordinateColumns,
  findColumn,
  findColumns,
  listNames,
  measuredColumns,
} from './columns.ts';
import type { DecimalMark } from './numbers.ts';
import { type ColumnScale, measureSpread, spreadRatio, standardScale, UNSCALED } from './scale.ts';
import { type Column, placeOf, type Table } from './table.ts';
import { readValues } from './values.ts';

export const SCALES = ['auto', 'standard', 'none'] as const;

/** Past this ratio of standard deviations, the widest column would decide the clusters alone. */
const GREATEST_RATIO = 10;
const TOTAL = /^(grand )?totals?:?$/i;

export interface FeatureOptions {
  /** By default, every measured numeric column. */
  columns?: readonly string[];
  exclude?: readonly string[];
  /** The column of masses. */
  weights?: string;
  /** A rule, or another table's `scaling`. */
  scale?: (typeof SCALES)[number] | readonly ColumnScale[];
  /** The metric, if the user chose one. It turns automatic scaling off. */
  metric?: Metric;
  /** Whether the user gave a length, such as a radius. That too turns automatic scaling off. */
  lengthGiven?: boolean;
  /** By default the cells decide. */
  decimal?: DecimalMark;
}

export interface Features {
  points: { data: Float64Array; dimensions: number };
  /** The name of each coordinate. */
  columns: string[];
  /** Each point's row in the table. A row with a missing value has no point. */
  rows: Int32Array;
  weights?: Float64Array;
  /** Absent when the points are in the file's units. */
  scaling?: readonly ColumnScale[];
  /** What was used, left out and changed, for the user. */
  notes: string[];
}

function chooseColumns(table: Table, { columns, exclude = [], weights, metric }: FeatureOptions): Choice {
  const listed = columns?.flatMap((name) => findColumns(table, name));
  const repeated = listed?.find((column, index) => listed.indexOf(column) !== index);
  if (repeated) throw invalid(`the column ${show(repeated.name)} is listed twice`);
  const excluded = [...exclude, ...(weights === undefined ? [] : [weights])].flatMap((name) =>
    findColumns(table, name),
  );
  const candidates = (listed ?? table.columns).filter((column) => !excluded.includes(column));
  const only = (used: Column[]): Choice => ({
    used,
    leftOut: candidates
      .filter((column) => !used.includes(column))
      .map((column) => ({ column, reason: 'not a coordinate' })),
  });
  if (metric === 'haversine') return only(coordinateColumns(candidates, listed !== undefined));
  if (listed) return { used: candidates, leftOut: [] };
  const geometry = candidates.filter((column) => column.geometry);
  if (geometry.length > 0) return only(geometry);
  return measuredColumns(candidates, metric !== undefined && metric !== 'euclidean');
}

function describeLeftOut({ leftOut }: Choice): string[] {
  return [...new Set(leftOut.map(({ reason }) => reason))].map((reason) => {
    const columns = leftOut.filter((entry) => entry.reason === reason).map(({ column }) => column);
    return `${listNames(columns)} (${reason})`;
  });
}

/** A model's columns can be the first elements of longer vectors, which the list of names would hide. */
function describePartVectors({ columns }: Table, used: Column[]): string[] {
  const length = (among: Column[], name: string): number =>
    among.filter(({ vector }) => vector === name).length;
  return [...new Set(used.flatMap(({ vector }) => vector ?? []))]
    .filter((name) => length(used, name) < length(columns, name))
    .map(
      (name) => `Took only ${length(used, name)} of the ${length(columns, name)} values in ${show(name)}.`,
    );
}

/** A spreadsheet's closing row of sums, which would otherwise be a far outlier. */
function findTotals({ format, columns, rowCount }: Table): number | undefined {
  if (format !== 'delimited') return undefined;
  let last = rowCount - 1;
  while (last > 0 && columns.every(({ cells }) => cells[last] === '')) last--;
  const labelled = ({ cells }: Column): boolean =>
    TOTAL.test(cells[last]) && cells.indexOf(cells[last]) === last;
  return last > 0 && columns.some(labelled) ? last : undefined;
}

function chooseScaling(
  values: Float64Array[],
  { scale = 'auto', metric, lengthGiven }: FeatureOptions,
  notes: string[],
): readonly ColumnScale[] | undefined {
  if (typeof scale !== 'string') return scale;
  if (scale === 'none' || (scale === 'auto' && (metric !== undefined || lengthGiven))) return undefined;
  if (metric === 'haversine') throw invalid('haversine needs degrees, so its columns cannot be standardised');
  const spreads = values.map(measureSpread);
  const ratio = spreadRatio(spreads);
  if (scale === 'auto' && ratio <= GREATEST_RATIO) return undefined;
  notes.push(
    scale === 'auto'
      ? `Standardised the columns, as one's standard deviation is over ${GREATEST_RATIO} times another's; --scale none keeps their units.`
      : 'Standardised the columns.',
  );
  return spreads.map(standardScale);
}

function interleave(values: Float64Array[], scaling?: readonly ColumnScale[]): Features['points'] {
  const dimensions = values.length;
  const data = new Float64Array(values[0].length * dimensions);
  values.forEach((column, c) => {
    const { offset, unit } = scaling?.[c] ?? UNSCALED;
    for (let i = 0; i < column.length; i++) data[i * dimensions + c] = (column[i] - offset) / unit;
  });
  return { data, dimensions };
}

/** Turns a table into points: chooses the columns, reads their numbers, skips incomplete rows and scales. */
export function selectFeatures(table: Table, options: FeatureOptions = {}): Features {
  const choice = chooseColumns(table, options);
  const { used } = choice;
  const leftOut = describeLeftOut(choice).join('; ');
  if (used.length === 0) {
    throw invalid(
      `no measured numeric column is left${leftOut && `: ${leftOut}`}; the file needs one (or give --columns)`,
    );
  }
  const notes = [...table.notes, `Using ${listNames(used)}.`, ...describePartVectors(table, used)];
  if (leftOut) notes.push(`Left out ${leftOut}.`);
  const onMap = used.every(({ geometry }) => geometry) && options.metric === undefined;
  if (onMap) notes.push('Took the degrees as a flat plane; --metric haversine measures along the globe.');

  const needed = options.weights === undefined ? used : [...used, findColumn(table, options.weights)];
  const all = readValues(table, needed, options.decimal);
  const totals = findTotals(table);
  if (totals !== undefined) notes.push(`Skipped ${placeOf(table, totals)}, a row of totals.`);
  const candidates = identity(table.rowCount).filter((row) => row !== totals);
  const rows = candidates.filter((row) => all.every((values) => !Number.isNaN(values[row])));
  if (rows.length < candidates.length) {
    const gaps = listNames(needed.filter((_, c) => candidates.some((row) => Number.isNaN(all[c][row]))));
    if (rows.length === 0) throw invalid(`every row has a missing value, in ${gaps}`);
    notes.push(
      `Skipped ${candidates.length - rows.length} of ${table.rowCount} rows for a missing value, in ${gaps}.`,
    );
  }

  const values = all.map((column) => pick(column, rows));
  const weights = options.weights === undefined ? undefined : values.pop();
  // Stretching one axis would distort a map.
  const scaling = chooseScaling(values, onMap ? { ...options, metric: 'euclidean' } : options, notes);
  const columns = used.map(({ name }) => name);
  return { points: interleave(values, scaling), columns, rows, weights, scaling, notes };
}
