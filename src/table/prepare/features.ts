/** Turns a table into points: chooses the features and metric, then the rows, then builds a recipe and applies it. */

import { pick } from '../../base/arrays.ts';
import { invalid, show } from '../../base/errors.ts';
import type { Condensed, Metric } from '../../base/types.ts';
import { type ColumnReading, type Recipe, scaleValue, UNSCALED } from '../../model/recipe.ts';
import { findColumn, keyOf, listNames } from '../columns.ts';
import type { Column, Table } from '../table.ts';
import { readValues } from '../values.ts';
import { chooseColumns, describeLeftOut, dropsSparse, keepsConstants, matches } from './choose.ts';
import { withCodes } from './codes.ts';
import { blankCodes, chooseRows, fillOf } from './gaps.ts';
import { groupsOf, isEmbedding, isLatitude, isLongitude } from './kinds.ts';
import type { FeatureOptions } from './options.ts';
import { asPlace, checkPlaces, latitudeFirst } from './places.ts';
import type { Reason } from './reasons.ts';
import { chooseScaling } from './scale.ts';
import { isRoundingNoise, withoutGaps } from './spread.ts';
import { columnsOf, findVariables, readVariables, type Variable, widthsOf } from './variables.ts';

export interface Prepared {
  /** `prepared` tells `predict` that a model's scaling has been applied. */
  points: { data: Float64Array; dimensions: number; metric: Metric; prepared: true };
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
  /** For a table of distances, the matrix that a method gets in place of the points. */
  distances?: Condensed;
}

interface Selection {
  used: Column[];
  variables: Variable[];
  metric: Metric;
  /** For each variable, whether its gaps are filled. */
  filled: boolean[];
}

/** The most features that a note lists by name. */
const MAX_NAMES_IN_NOTE = 8;

/**
 * Chooses the metric: haversine for places and cosine for embeddings, unless the user or the method requires another.
 */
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
  const { used, categories, booleans, leftOut } = chooseColumns(table, options);
  const read = readVariables(table, used, categories, options.decimal, booleans);
  const ofCodes: string[] = [];
  let variables = blankCodes(
    options.keepCodes ? read : withCodes(read),
    ofCodes,
    '; --keep-codes keeps such numbers',
  );
  const groups = groupsOf(used.filter((column) => !categories.has(column)));
  const embeddings = groups.filter((group) => isEmbedding(group, table.rowCount));
  const whole = new Set(
    groups.flatMap((group) =>
      /vector|coordinates/.test(group.kind) || embeddings.includes(group) ? group.columns : [],
    ),
  );
  const isNoise = ({ column, level, values }: Variable): boolean =>
    level === undefined && !whole.has(column) && isRoundingNoise(values);
  const isMostlyCodes = ({ codes, values }: Variable): boolean =>
    codes !== undefined && 2 * withoutGaps(values).length < values.length;
  const leaveOut = (is: (variable: Variable) => boolean, reason: Reason): void => {
    if (options.columns || variables.every(is)) return;
    for (const { column } of variables.filter(is)) leftOut.set(column, reason);
    variables = variables.filter(({ column }) => !leftOut.has(column));
  };
  if (dropsSparse(options))
    leaveOut((each) => !whole.has(each.column) && isMostlyCodes(each), 'mostly empty');
  if (!keepsConstants(options)) leaveOut(isNoise, 'constant');

  const kept = columnsOf(variables);
  const unasked = categories.size > 0 && !options.categories && !options.columns;
  notes.push(
    `Using ${listNames(kept, MAX_NAMES_IN_NOTE)}${unasked ? '; --no-categories leaves out the categories' : ''}.`,
  );
  if (leftOut.size > 0) {
    const advice = [...leftOut.values()].includes('category') ? '; --categories adds categories' : '';
    notes.push(`Left out ${describeLeftOut(leftOut)}${advice}.`);
  }
  notes.push(...ofCodes);
  const embedding = categories.size === 0 && embeddings.length === groups.length;
  const [metric, ordered] = chooseMetric(variables, embedding, options, notes);
  return {
    used: options.metric === 'haversine' ? columnsOf(ordered) : kept,
    variables: ordered,
    metric,
    // Gaps in a position or a vector are not filled, since a column's mean makes no sense there.
    filled: ordered.map(({ column }) => matches(options) || (metric !== 'haversine' && !whole.has(column))),
  };
}

/** Selects the features that an existing recipe names. */
function selectByRecipe(
  table: Table,
  recipe: Recipe,
  { decimal }: FeatureOptions,
  notes: string[],
): Selection {
  const found = findVariables(table, recipe, decimal, notes);
  const used = columnsOf(found);
  notes.push(`Using ${listNames(used, MAX_NAMES_IN_NOTE)}.`);
  const variables = blankCodes(found, notes);
  const filled = variables.map((_, c) => recipe.readings?.[c].fill !== undefined);
  return { used, variables, metric: recipe.metric, filled };
}

/** Notes each vector of which only some elements are used, which the list of names would not show. */
function describeParts(table: Table, used: Column[]): string[] {
  return [...widthsOf(table)].flatMap(([name, width]) => {
    const count = used.filter(({ vector }) => vector === name).length;
    return name !== undefined && count > 0 && count < width
      ? `Took only ${count} of the ${width} values in ${show(name)}.`
      : [];
  });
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
  const readings = variables.map(
    ({ column, level, boolean, codes, unit, decimal, values }, c): ColumnReading => {
      const fill = filled[c] ? fillOf(metric, values, scaling?.[c]) : undefined;
      return {
        level,
        errors: level === undefined ? undefined : true,
        boolean,
        codes,
        fill,
        unit,
        decimal,
        width: widths.get(column.vector),
      };
    },
  );
  const shared = new Set(table.columns.map(({ name }) => name)).size < table.columns.length;
  return {
    metric,
    columns: variables.map(({ column }) => (shared ? keyOf(table, column) : column.name)),
    scaling,
    readings,
  };
}

function applyRecipe(
  { metric, scaling, readings }: Recipe,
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
  return { data, dimensions, metric, prepared: true };
}

export function selectFeatures(table: Table, options: FeatureOptions = {}): Features {
  const notes = [...table.notes];
  const selection = options.recipe
    ? selectByRecipe(table, options.recipe, options, notes)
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
  const centred = options.recipe
    ? metric !== 'cosine' && options.recipe.scaling !== undefined
    : options.scale === 'standard';
  const rows = chooseRows(table, selection, masses, centred, notes);
  if (!options.recipe && options.metric === undefined) checkPlaces(table, variables, rows);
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
