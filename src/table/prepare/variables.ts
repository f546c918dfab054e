/** Columns as numbers: one variable for a measurement, and one for each level of a category. */
import { invalid, show } from '../../base/errors.ts';
import type { Recipe } from '../../model/recipe.ts';
import { findColumn, fold, listNames } from '../columns.ts';
import type { DecimalMark } from '../numbers.ts';
import { type Column, type Table, unnamed } from '../table.ts';
import { type Numbers, readValues } from '../values.ts';
import { indicator, levelsOf, truthValues } from './levels.ts';

/** One coordinate of the points, with a value for every row of the table, in the file's units. */
export interface Variable extends Numbers {
  column: Column;
  level?: string;
  /** Whether it was read from true and false. */
  boolean?: boolean;
  /** The numbers that stand for a gap. */
  codes?: number[];
}

const MOST_LEVELS = 200;

export function columnsOf(variables: readonly Variable[]): Column[] {
  return [...new Set(variables.map(({ column }) => column))];
}

export function nameOf({ column, level }: Pick<Variable, 'column' | 'level'>): string {
  return level === undefined ? column.name : `${column.name}=${level}`;
}

export function levelVariables(column: Column): Variable[] {
  const levels = levelsOf(column, MOST_LEVELS);
  if (levels) return levels.map((level) => ({ column, level, values: indicator(column, level) }));
  throw invalid(
    `the column ${show(column.name)} holds text with over ${MOST_LEVELS} values, too many for a category; leave it out`,
  );
}

export function readVariables(
  table: Table,
  columns: readonly Column[],
  categories: ReadonlySet<Column>,
  decimal?: DecimalMark,
  booleans: ReadonlySet<Column> = new Set(),
): Variable[] {
  const measured = columns.filter((column) => !categories.has(column) && !booleans.has(column));
  const numbers = new Map(readValues(table, measured, decimal).map((each, c) => [measured[c], each]));
  return columns.flatMap((column): Variable | Variable[] => {
    if (booleans.has(column)) return { column, boolean: true, values: truthValues(table, column) };
    const read = numbers.get(column);
    return read ? { ...read, column } : levelVariables(column);
  });
}

/** The width of each vector, by name. If no column has a name, the table's own width is under the key undefined. */
export function widthsOf({ columns }: Table): Map<string | undefined, number> {
  const widths = new Map<string | undefined, number>();
  for (const { vector } of columns)
    if (vector !== undefined) widths.set(vector, (widths.get(vector) ?? 0) + 1);
  if (columns.every(({ name }, c) => name === unnamed(c))) widths.set(undefined, columns.length);
  return widths;
}

/** A recipe's variables in another table, which must be laid out alike. */
export function findVariables(
  table: Table,
  { columns, readings }: Recipe,
  decimal: DecimalMark | undefined,
  notes: string[],
): Variable[] {
  const wanted = columns.map((name, c) => ({ column: findColumn(table, name), ...readings?.[c] }));
  const measured = wanted.filter(({ level, boolean }) => level === undefined && !boolean);
  const read = readValues(
    table,
    measured.map(({ column }) => column),
    decimal,
    measured.map((each) => each.decimal),
  );
  const widths = widthsOf(table);
  let next = 0;
  const variables = wanted.map(({ column, level, errors = false, boolean, codes, width, unit }): Variable => {
    const found = widths.get(column.vector) ?? width;
    if (width !== undefined && found !== width) {
      const what = column.vector === undefined ? 'the file has' : `${show(column.vector)} has`;
      throw invalid(`${what} ${found} columns, but the model was made from ${width}`);
    }
    if (level !== undefined) return { column, level, values: indicator(column, level, errors) };
    if (boolean) return { column, boolean, values: truthValues(table, column) };
    const numbers = read[next++];
    if (unit !== undefined && (numbers.unit ?? unit) !== unit) {
      throw invalid(
        `the column ${show(column.name)} is in ${show(numbers.unit)}, but the model's was in ${show(unit)}`,
      );
    }
    return { ...numbers, column, codes };
  });

  const known = new Set(
    wanted.flatMap(({ column, level }) => (level === undefined ? [] : fold(`${column.name}=${level}`))),
  );
  const unseen = [
    ...new Set(wanted.flatMap(({ column, level }) => (level === undefined ? [] : column))),
  ].filter((column) =>
    levelsOf(column, Infinity)?.some((level) => !known.has(fold(`${column.name}=${level}`))),
  );
  if (unseen.length > 0)
    notes.push(`A level that the model has not seen, in ${listNames(unseen)}, counts as none of its own.`);
  return variables;
}
