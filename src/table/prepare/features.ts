/** From a table to points: the features and their metric, then the rows, then a recipe, which is applied. */

import { identity, pick } from '../../base/arrays.ts';
import { invalid, show } from '../../base/errors.ts';
import type { Condensed, Metric } from '../../base/types.ts';
import { type ColumnReading, type Recipe, scaleValue, UNSCALED } from '../../model/recipe.ts';
import { findColumn, keyOf, listNames } from '../columns.ts';
import { type Column, placeOf, type Table } from '../table.ts';
import { readValues } from '../values.ts';
import { chooseColumns, describeLeftOut, keepsConstants } from './choose.ts';
import { groupsOf, isEmbedding, isLatitude, isLongitude } from './kinds.ts';
import type { FeatureOptions } from './options.ts';
import { asPlace, latitudeFirst } from './places.ts';
import { chooseScaling, neutralValue } from './scale.ts';
import { isRoundingNoise } from './spread.ts';
import { findTotals } from './totals.ts';
import { findVariables, readVariables, type Variable, widthsOf } from './variables.ts';

export interface Prepared {
  /** `prepared` tells `predict` that a model's scaling has been applied. */
  points: { data: Float64Array; dimensions: number; prepared: true };
  metric: Metric;
  /** Each point's row in the table. A row that was skipped has no point. */
  rows: Int32Array;
  /** The names of the table's columns that were used. */
  columns: string[];
  weights?: Float64Array;
  /** What was used, left out and changed, for the user. */
  notes: string[];
  recipe: Recipe;
}

export interface Features extends Prepared {
  /** One for each coordinate. */
  variables: Variable[];
  /** Of a table of distances: what a method gets in place of the points. */
  distances?: Condensed;
}

interface Selection {
  used: Column[];
  variables: Variable[];
  metric: Metric;
  /** For each variable, whether its gaps are filled. */
  filled: boolean[];
}

/** A mean is no place, and no category. */
const UNFILLED: readonly Metric[] = ['haversine', 'hamming', 'jaccard'];

const columnsOf = (variables: readonly Variable[]): Column[] => [
  ...new Set(variables.map(({ column }) => column)),
];

/** Places are measured along the globe and embeddings by their angles, unless the user or the method says otherwise. */
function chooseMetric(
  variables: Variable[],
  embedding: boolean,
  { metric, columns, scale, flat }: FeatureOptions,
  notes: string[],
): [Metric, Variable[]] {
  if (metric === 'haversine') {
    if (scale === 'standard') throw invalid('haversine needs degrees, so its columns cannot be standardised');
    const place = latitudeFirst(variables, columns !== undefined);
    const [first, second] = place.map(({ column }) => column.name);
    if (!isLatitude(first) && !isLongitude(second)) {
      notes.push(
        `Took ${show(first)} as latitude and ${show(second)} as longitude; --columns ${second},${first} swaps them.`,
      );
    }
    return [metric, place];
  }
  if (metric !== undefined || scale === 'standard') return [metric ?? 'euclidean', variables];
  const place = asPlace(variables);
  if (place && flat) notes.push('Took the degrees as a flat plane, as this method cannot work on the globe.');
  if (flat || !(place || embedding)) return ['euclidean', variables];
  notes.push(
    place
      ? 'Measured along the globe, in metres; --metric euclidean takes the degrees as a flat plane.'
      : 'Compared the vectors by cosine, as they have about unit length; --metric names another measure.',
  );
  return place ? ['haversine', place] : ['cosine', variables];
}

function select(table: Table, options: FeatureOptions, notes: string[]): Selection {
  const { used, categories, leftOut } = chooseColumns(table, options);
  let variables = readVariables(table, used, categories, options.decimal);
  const groups = groupsOf(used.filter((column) => !categories.has(column)));
  const embeddings = groups.filter((group) => isEmbedding(group, table.rowCount));
  const whole = new Set(
    groups.flatMap((group) =>
      /vector|coordinates/.test(group.kind) || embeddings.includes(group) ? group.columns : [],
    ),
  );
  const isNoise = ({ column, level, values }: Variable): boolean =>
    level === undefined && !whole.has(column) && isRoundingNoise(values);
  if (!options.columns && !keepsConstants(options) && !variables.every(isNoise)) {
    for (const { column } of variables.filter(isNoise)) leftOut.set(column, 'constant');
    variables = variables.filter(({ column }) => !leftOut.has(column));
  }

  const kept = columnsOf(variables);
  notes.push(`Using ${listNames(kept)}.`);
  if (leftOut.size > 0) {
    const advice = [...leftOut.values()].includes('category') ? '; --categories uses the categories too' : '';
    notes.push(`Left out ${describeLeftOut(leftOut)}${advice}.`);
  }
  const embedding = categories.size === 0 && embeddings.length === groups.length;
  const [metric, ordered] = chooseMetric(variables, embedding, options, notes);
  return {
    used: options.metric === 'haversine' ? columnsOf(ordered) : kept,
    variables: ordered,
    metric,
    filled: ordered.map(({ column }) => !UNFILLED.includes(metric) && !whole.has(column)),
  };
}

function follow(table: Table, recipe: Recipe, { decimal }: FeatureOptions, notes: string[]): Selection {
  const variables = findVariables(table, recipe, decimal, notes);
  const used = columnsOf(variables);
  notes.push(`Using ${listNames(used)}.`);
  const filled = variables.map((_, c) => recipe.readings?.[c].fill !== undefined);
  return { used, variables, metric: recipe.metric, filled };
}

/** The features may be the first elements of a longer vector, which the list of names would hide. */
function describeParts(table: Table, used: Column[]): string[] {
  return [...widthsOf(table)].flatMap(([name, width]) => {
    const count = used.filter(({ vector }) => vector === name).length;
    return name !== undefined && count > 0 && count < width
      ? `Took only ${count} of the ${width} values in ${show(name)}.`
      : [];
  });
}

/** The rows that get points: not sums, and not those with a gap that cannot be filled or with nothing else. */
function chooseRows(
  table: Table,
  { variables, filled }: Selection,
  weights: Variable[],
  notes: string[],
): Int32Array {
  const summed = variables.filter(({ column, level }) => level === undefined && column.vector === undefined);
  const totals = new Set(
    findTotals(
      table,
      summed.map(({ values }) => values),
    ),
  );
  if (totals.size > 0) {
    const [first] = totals;
    const more = totals.size > 1 ? `, and ${totals.size - 1} more` : '';
    notes.push(`Skipped ${placeOf(table, first)}, a row of totals${more}.`);
  }
  const candidates = identity(table.rowCount).filter((row) => !totals.has(row));
  const hasGap = ({ values }: Variable, row: number): boolean => Number.isNaN(values[row]);
  const needed = [...variables.filter((_, c) => !filled[c]), ...weights].filter(({ values }) =>
    values.includes(NaN),
  );
  const complete = (row: number): boolean =>
    !needed.some((each) => hasGap(each, row)) && !variables.every((each) => hasGap(each, row));
  const rows = candidates.filter(complete);
  const gapsIn = (some: Variable[], among: Int32Array): string =>
    listNames(columnsOf(some.filter((each) => among.some((row) => hasGap(each, row)))));

  if (rows.length < candidates.length) {
    const gaps = gapsIn(
      [...variables, ...weights],
      candidates.filter((row) => !complete(row)),
    );
    if (rows.length === 0) throw invalid(`every row has a missing value, in ${gaps}`);
    notes.push(
      `Skipped ${candidates.length - rows.length} of ${table.rowCount} rows for a missing value, in ${gaps}.`,
    );
  }
  const gappy = variables.filter(({ values }, c) => filled[c] && values.includes(NaN));
  const mended = rows.filter((row) => gappy.some((each) => hasGap(each, row)));
  if (mended.length > 0) {
    notes.push(
      `Filled gaps in ${mended.length} of ${table.rowCount} rows with the column's mean, in ${gapsIn(gappy, mended)}; --missing skip leaves such rows out.`,
    );
  }
  return rows;
}

/** Under a cosine that the user did not ask for, a zero vector is a missing one. */
function withDirections(rows: Int32Array, variables: readonly Variable[], notes: string[]): Int32Array {
  const kept = rows.filter((row) => variables.some(({ values }) => values[row] !== 0));
  if (kept.length === 0 || kept.length === rows.length) return rows;
  notes.push(`Skipped ${rows.length - kept.length} rows whose vector is zero, and so has no direction.`);
  return kept;
}

function writeRecipe(
  table: Table,
  selection: Selection,
  rows: Int32Array,
  options: FeatureOptions,
  notes: string[],
): Recipe {
  const { metric, filled } = selection;
  const variables = selection.variables.map((variable) =>
    rows.length === table.rowCount ? variable : { ...variable, values: pick(variable.values, rows) },
  );
  const empty = variables.find(({ values }) => values.every(Number.isNaN));
  if (empty) throw invalid(`the column ${show(empty.column.name)} has no values; leave it out`);
  const { scale = 'auto' } = options;
  const scaling = chooseScaling(
    variables,
    scale === 'auto' && metric !== 'euclidean' && metric !== 'manhattan' ? 'none' : scale,
    notes,
  );
  const widths = widthsOf(table);
  const readings = variables.map(({ column, level, unit, decimal, values }, c): ColumnReading => {
    const fill = filled[c] ? neutralValue(values, scaling?.[c]) : undefined;
    return { level, fill, unit, decimal, width: widths.get(column.vector) };
  });
  const shared = new Set(table.columns.map(({ name }) => name)).size < table.columns.length;
  return {
    metric,
    columns: variables.map(({ column }) => (shared ? keyOf(table, column) : column.name)),
    scaling,
    readings,
  };
}

function applyRecipe(
  { scaling, readings }: Recipe,
  variables: readonly Variable[],
  rows: Int32Array,
): Prepared['points'] {
  const dimensions = variables.length;
  const data = new Float64Array(rows.length * dimensions);
  variables.forEach(({ values }, c) => {
    const [scale, fill] = [scaling?.[c] ?? UNSCALED, readings?.[c].fill ?? NaN];
    for (let i = 0; i < rows.length; i++) {
      const value = values[rows[i]];
      data[i * dimensions + c] = scaleValue(Number.isNaN(value) ? fill : value, scale);
    }
  });
  return { data, dimensions, prepared: true };
}

export function selectFeatures(table: Table, options: FeatureOptions = {}): Features {
  const notes = [...table.notes];
  const selection = options.recipe
    ? follow(table, options.recipe, options, notes)
    : select(table, options, notes);
  const { used, variables, metric } = selection;
  if (options.missing === 'skip') selection.filled.fill(false);
  notes.push(...describeParts(table, used));
  const weighing = options.weights === undefined ? [] : [findColumn(table, options.weights)];
  const masses = readValues(
    table,
    weighing,
    options.decimal ?? variables.find(({ decimal }) => decimal)?.decimal,
  ).map((numbers) => ({ ...numbers, column: weighing[0] }));
  let rows = chooseRows(table, selection, masses, notes);
  if (metric === 'cosine' && options.metric === undefined) rows = withDirections(rows, variables, notes);
  const recipe = options.recipe ?? writeRecipe(table, selection, rows, options, notes);
  return {
    points: applyRecipe(recipe, variables, rows),
    metric,
    rows,
    columns: used.map(({ name }) => name),
    weights: masses[0] && pick(masses[0].values, rows),
    notes,
    recipe,
    variables,
  };
}
