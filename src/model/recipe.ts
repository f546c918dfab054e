/** How a table's rows became points, so that new rows can be prepared alike. */
import { invalid, show } from '../base/errors.ts';
import type { Metric } from '../base/types.ts';
import { isList } from '../space/points.ts';

/** A coordinate is (value - offset) / unit. With `log`, the value x is first made sign(x)·ln(1 + |x| / log). */
export interface ColumnScale {
  offset: number;
  unit: number;
  log?: number;
}

/** How a cell becomes a value. */
export interface ColumnReading {
  /** For a categorical column: the value is 1 where the cell has this level, and otherwise 0. */
  level?: string;
  /** For a categorical column: whether a spreadsheet error, such as #REF!, is a missing value and not a level. */
  errors?: boolean;
  /** Whether true and yes are 1, and false and no are 0. */
  boolean?: boolean;
  /** The numbers that mean a missing value, such as -999. */
  codes?: number[];
  /** The value that replaces a missing one. Without it, a row with a missing value is skipped. */
  fill?: number;
  /** The text that the cells had beside their digits, such as a currency sign. `decimal` is their decimal mark. */
  unit?: string;
  decimal?: '.' | ',';
  /** For a column that is identified by its position in an array or vector: the length of that array. */
  width?: number;
}

/** Each list has an entry for each coordinate, so a category's name is in `columns` once for each level. */
export interface Recipe {
  metric: Metric;
  columns: string[];
  scaling?: ColumnScale[];
  readings?: ColumnReading[];
}

export const UNSCALED: ColumnScale = { offset: 0, unit: 1 };

export function scaleValue(value: number, { offset, unit, log }: ColumnScale): number {
  return ((log ? Math.sign(value) * Math.log1p(Math.abs(value) / log) : value) - offset) / unit;
}

export function unscaleValue(coordinate: number, { offset, unit, log }: ColumnScale): number {
  const value = offset + unit * coordinate;
  return log ? Math.sign(value) * Math.expm1(Math.abs(value)) * log : value;
}

export function readList(name: string, given: unknown, length?: number): ArrayLike<unknown> {
  if (!isList(given)) throw invalid(`${name} must be an array, not ${show(given)}`);
  if (length === undefined || given.length === length) return given;
  throw invalid(`${name} has ${given.length} values, where ${length} are needed`);
}

export function readColumns(given: unknown, dimensions?: number): string[] {
  return Array.from(readList('columns', given, dimensions), (name, at) => {
    if (typeof name === 'string') return name;
    throw invalid(`columns entry ${at} is ${show(name)}, not a name`);
  });
}

const isPositive = (value: unknown): boolean => Number.isFinite(value) && (value as number) > 0;

export function readScaling(given: unknown, dimensions: number): ColumnScale[] {
  return Array.from(readList('scaling', given, dimensions), (entry, at) => {
    const { offset, unit, log } = (entry ?? {}) as ColumnScale;
    if (!Number.isFinite(offset) || !isPositive(unit)) {
      throw invalid(`scaling entry ${at} must have a finite offset and a unit above 0`);
    }
    if (log === undefined) return { offset, unit };
    if (isPositive(log)) return { offset, unit, log };
    throw invalid(`scaling entry ${at} must have a log above 0, if any`);
  });
}

const READING: Record<keyof ColumnReading, (value: unknown) => boolean> = {
  level: (value) => typeof value === 'string',
  errors: (value) => typeof value === 'boolean',
  boolean: (value) => typeof value === 'boolean',
  codes: (value) => Array.isArray(value) && value.every(Number.isFinite),
  fill: Number.isFinite,
  unit: (value) => typeof value === 'string',
  decimal: (value) => value === '.' || value === ',',
  width: (value) => Number.isInteger(value) && isPositive(value),
};

export function readReadings(given: unknown, dimensions: number): ColumnReading[] {
  return Array.from(readList('readings', given, dimensions), (entry, at) => {
    if (typeof entry !== 'object' || entry === null) throw invalid(`readings entry ${at} is ${show(entry)}`);
    const fields = Object.entries(READING).flatMap(([name, fits]) => {
      const value = (entry as Record<string, unknown>)[name];
      if (value === undefined || fits(value))
        return value === undefined ? [] : [[name, Array.isArray(value) ? [...value] : value]];
      throw invalid(`readings entry ${at} has the ${name} ${show(value)}`);
    });
    return Object.fromEntries(fields);
  });
}

/** Checks and copies a recipe. Its metric is checked where it is used. */
export function readRecipe(given: unknown): Recipe {
  if (typeof given !== 'object' || given === null)
    throw invalid(`recipe must be one that prepare gave, not ${show(given)}`);
  const { metric = 'euclidean', columns: names, scaling, readings } = given as Partial<Recipe>;
  const columns = readColumns(names);
  return {
    metric,
    columns,
    scaling: scaling && readScaling(scaling, columns.length),
    readings: readings && readReadings(readings, columns.length),
  };
}
