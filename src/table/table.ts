/** What every format is read into. */
import type { DecimalMark } from './numbers.ts';
import type { Encoded } from './text.ts';

export interface Column {
  name: string;
  /** One cell per row, without quotes or padding. */
  readonly cells: string[];
  /** A binary file's numbers, which need no parsing. */
  values?: Float64Array;
  /** The name of the vector that this is one element of. */
  vector?: string;
  /** Whether it is a coordinate of a GeoJSON point. */
  geometry?: boolean;
  /** Whether that point's file names a system of coordinates that are not degrees. */
  projected?: boolean;
  /** Whether it has fractions that the file stores as typed numbers, so that its decimal mark is certainly a point. */
  literal?: boolean;
  /** Whether it holds times of day or durations. Its values, which count ticks, are a feature only if it is named. */
  temporal?: boolean;
  /** Why it cannot be a feature. That matters only if it is chosen. */
  fault?: string;
}

/** A column as the file stores it, for writing it in another format. */
export interface Field {
  name: string;
  data: ArrayLike<unknown>;
  /** Whether it holds geometries whose coordinates are not degrees. */
  projected?: boolean;
}

/** A typed value that JavaScript cannot hold exactly, such as a decimal. `text` is written, and `value` is clustered. */
export class Spelt {
  constructor(
    readonly text: string,
    readonly value: unknown,
    readonly kind?: 'time' | 'duration',
  ) {}

  valueOf(): unknown {
    return this.value;
  }

  /** A JSON number if that loses no digit, else the text. */
  toJSON(): unknown {
    return typeof this.value === 'number' &&
      String(this.value) === this.text.replace(/\.0+$|(?<=\.\d*[1-9])0+$/, '')
      ? this.value
      : this.text;
  }
}

/** A column to add, with null for a row that was skipped. */
export interface Added extends Field {
  data: (number | null)[];
  whole: boolean;
}

/** A new column's name, and its value in one row, which is null if the row was skipped. */
export type Cell = [name: string, value: number | string | null];

/** How to insert new columns into a row's text. Most rows of a file share one joint. */
export interface Joint {
  text(cells: Cell[]): string;
  /** How many ASCII characters before the insertion point are replaced. */
  replaces?: number;
}

/** A text file, and the places in it where new columns go. */
export interface TextSource extends Encoded {
  header?: { end: number; joint: Joint };
  ends: number[];
  joints: Joint[];
  /** The delimiter, for delimited text. */
  delimiter?: string;
  /** Whether it is JSON Lines. */
  lined?: boolean;
  /** The keys of the JSON objects that get the new field, whose name must differ from them. */
  keys?: ReadonlySet<string>;
}

export interface Table {
  format: 'delimited' | 'json' | 'npy' | 'workbook' | 'parquet' | 'arrow' | 'records';
  columns: Column[];
  rowCount: number;
  /** The line of the file, from 1, on which each row starts. In a binary file, the row's number. */
  lines: number[];
  /** What the reader decided, for the user. */
  notes: string[];
  /** Set for a text file. */
  source?: TextSource;
  /** The columns as stored. Set for every format but JSON. */
  fields?: Field[];
  /** The bytes of a Parquet or Arrow file, kept so that Parquet output preserves their types. */
  bytes?: Uint8Array;
}

/** How to read a file. An option that is left out is inferred from the content. */
export interface ReadOptions {
  /** Whether the first row names the columns. */
  header?: boolean;
  /** One character. A space stands for any run of them. */
  delimiter?: string;
  /** The number of lines above the table. */
  skip?: number;
  decimal?: DecimalMark;
  encoding?: string;
  /** The field of a JSON object that holds the rows. */
  records?: string;
  /** The sheet of a workbook that holds the rows. */
  sheet?: string;
}

/** The share of a column's cells that must agree for the rest to be taken as mistakes. */
export const NEARLY_ALL = 0.9;

/** Each distinct item with its count, the commonest first. */
export function tally<T>(items: Iterable<T>): [T, number][] {
  const counts = new Map<T, number>();
  for (const item of items) counts.set(item, (counts.get(item) ?? 0) + 1);
  return [...counts].sort((a, b) => b[1] - a[1]);
}

function plain(_: string, value: unknown): unknown {
  if (typeof value === 'bigint') return Number.isSafeInteger(Number(value)) ? Number(value) : String(value);
  if (value instanceof Uint8Array || value === Infinity || value === -Infinity) return spell(value);
  return ArrayBuffer.isView(value) ? [...(value as Float64Array)] : value;
}

/** A typed value as a cell of text. Bytes are in hexadecimal, as PostgreSQL writes them. */
export function spell(value: unknown): string {
  if (value === null || value === undefined || Number.isNaN(value)) return '';
  if (value instanceof Uint8Array)
    return `\\x${Array.from(value, (byte) => byte.toString(16).padStart(2, '0')).join('')}`;
  if (value instanceof Spelt) return value.text;
  if (value instanceof Date) return value.toJSON()?.replace(/(T00:00:00)?\.000Z$|Z$/, '') ?? '';
  return typeof value === 'object' ? JSON.stringify(value, plain) : String(value);
}

/** A column of numbers. Its text cells are made only on first use. */
export function numberColumn(name: string, values: Float64Array, facts?: Partial<Column>): Column {
  let cells: string[] | undefined;
  return {
    ...facts,
    name,
    values,
    get cells(): string[] {
      cells ??= Array.from(values, spell);
      return cells;
    },
  };
}

export function unnamed(index: number): string {
  return `column ${index + 1}`;
}

/** A row's place in the file, for a message. The record's number is added if rows share a line, as in JSON. */
export function placeOf({ format, lines }: Table, row: number): string {
  if (format === 'npy' || format === 'records') return `index ${row}`;
  if (format !== 'delimited' && format !== 'json') return `row ${lines[row]}`;
  const shared = lines[row] === lines[row - 1] || lines[row] === lines[row + 1];
  return `line ${lines[row]}${shared ? `, record ${row + 1}` : ''}`;
}
