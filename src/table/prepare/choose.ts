/** Which columns of a table are the features. */
import { invalid, show } from '../../base/errors.ts';
import { findColumns, listNames } from '../columns.ts';
import { isPlain } from '../numbers.ts';
import type { Column, Table } from '../table.ts';
import { groupsOf, isEmbedding } from './kinds.ts';
import { isBoolean } from './levels.ts';
import type { FeatureOptions } from './options.ts';
import { namedPlace } from './places.ts';
import { isTarget, type Reason, reasonToLeaveOut } from './reasons.ts';

export interface Choice {
  used: Column[];
  /** Those of `used` that hold text. */
  categories: Set<Column>;
  /** Those of `used` whose true and false are 1 and 0. They are not among `categories`. */
  booleans: Set<Column>;
  leftOut: Map<Column, Reason>;
}

/**
 * A vector of at least this length is used alone as the features. A shorter one must outnumber the other measurements.
 */
const LONG_VECTOR = 8;

/** The columns of the longest vector (or of all of that length), if they should be the only features. */
function vectorAmong(table: Table, columns: Column[]): Column[] | undefined {
  const vectors = groupsOf(columns).filter(
    (group) => group.kind === 'vector' || isEmbedding(group, table.rowCount),
  );
  const length = vectors.reduce((most, group) => Math.max(most, group.columns.length), 0);
  if (length < LONG_VECTOR && 2 * length <= columns.length) return undefined;
  return vectors.flatMap((group) => (group.columns.length === length ? group.columns : []));
}

/** Whether constant columns must be kept, because they affect this metric, as they do a cosine. */
export function keepsConstants({ metric = 'euclidean' }: FeatureOptions): boolean {
  return metric !== 'euclidean' && metric !== 'haversine' && metric !== 'manhattan';
}

/** Whether the metric asks only if values match, or are present. */
export function matches({ metric }: FeatureOptions): boolean {
  return metric === 'hamming' || metric === 'jaccard';
}

/** Whether to leave out columns that are mostly missing. After filling, such a column would be mostly its own mean. */
export function dropsSparse(options: FeatureOptions): boolean {
  return options.missing !== 'skip' && !matches(options);
}

/** Why each of the candidates is left out, for those that are. */
function reasonsAmong(table: Table, candidates: Column[], options: FeatureOptions): Map<Column, Reason> {
  const reasons = new Map<Column, Reason>();
  for (const column of candidates) {
    const reason =
      matches(options) && !isTarget(column) && isBoolean(column)
        ? undefined
        : reasonToLeaveOut(table, column, dropsSparse(options));
    if (reason) reasons.set(column, reason);
  }
  const measured = candidates.filter((column) => !reasons.has(column));
  const only = (used: Column[], reason: Reason): void => {
    for (const column of candidates) if (!reasons.has(column)) reasons.set(column, reason);
    for (const column of used) reasons.delete(column);
  };
  const admit = (...allowed: Reason[]): void => {
    for (const [column, reason] of reasons) if (allowed.includes(reason)) reasons.delete(column);
  };

  const geometry = candidates.filter((column) => column.geometry);
  const place = geometry.length > 0 ? geometry : options.metric === 'haversine' && namedPlace(candidates);
  const numeric = candidates.filter((column) => (reasons.get(column) ?? 'constant') === 'constant');
  const vector = place ? undefined : vectorAmong(table, numeric);
  if (place) only(place, 'not a coordinate');
  else if (vector) only(vector, 'beside a vector');
  else if (keepsConstants(options)) admit('constant');
  if (options.categories) admit('category');
  else if (options.categories === undefined && !place && !vector) {
    const worded = candidates.filter((column) => reasons.get(column) === 'category');
    const answers = worded.filter((column) => !isTarget(column));
    const isPlace = measured.length === 2 && namedPlace(measured);
    // A quadratic form has a row for each column, so none may be added.
    if (answers.length > measured.length && !isPlace && typeof options.metric !== 'object') {
      for (const column of worded) reasons.set(column, 'target');
      for (const column of answers) reasons.delete(column);
    }
  }
  // If every column was left out, take back the least unsuitable ones.
  if (reasons.size === candidates.length) admit('mostly empty');
  if (reasons.size === candidates.length) admit('constant', 'row number', 'target');
  return reasons;
}

export function chooseColumns(table: Table, options: FeatureOptions): Choice {
  const { columns, exclude = [], weights } = options;
  const listed = columns?.flatMap((name) => findColumns(table, name));
  const repeated = listed?.find((column, index) => listed.indexOf(column) !== index);
  if (repeated) throw invalid(`the column ${show(repeated.name)} is listed twice`);
  const barred = new Set(
    [...exclude, ...(weights === undefined ? [] : [weights])].flatMap((name) => findColumns(table, name)),
  );
  const textual = (column: Column): Reason | undefined => {
    const reason =
      column.values || column.vector !== undefined ? undefined : reasonToLeaveOut(table, column, false);
    return reason === 'text' || reason === 'category' ? reason : undefined;
  };
  const added =
    listed && options.categories ? table.columns.filter((column) => textual(column) === 'category') : [];
  const candidates = [...new Set([...(listed ?? table.columns), ...added])].filter(
    (column) => !barred.has(column),
  );
  const leftOut = listed ? new Map<Column, Reason>() : reasonsAmong(table, candidates, options);
  const used = candidates.filter((column) => !leftOut.has(column));
  if (used.length === 0) {
    const cure = [...leftOut.values()].includes('category') ? '--categories' : '--columns';
    const causes = leftOut.size > 0 ? `: ${describeLeftOut(leftOut)}` : '';
    throw invalid(`no measured numeric column is left${causes}; the file needs one (or give ${cure})`);
  }
  const booleans = new Set(matches(options) ? used.filter(isBoolean) : []);
  const worded = used.filter(
    (column) => !booleans.has(column) && !column.values && !column.cells.every((cell) => isPlain(cell, '.')),
  );
  return { used, categories: new Set(worded.filter(textual)), booleans, leftOut };
}

export function describeLeftOut(leftOut: Choice['leftOut']): string {
  return [...new Set(leftOut.values())]
    .map(
      (reason) =>
        `${listNames(
          [...leftOut.keys()].filter((column) => leftOut.get(column) === reason),
          5,
        )} (${reason})`,
    )
    .join('; ');
}
