/** What every format is read into. */
import type { DecimalMark } from './numbers.ts';
import type { Encoded } from './text.ts';

export interface Column {
  name: string;
  /** One a row, without quotes or padding. */
  readonly cells: string[];
  /** A binary file's numbers, which need no parsing. */
  values?: Float64Array;
  /** The name of the JSON array that this is one element of. */
  vector?: string;
  /** Whether it is a coordinate of a GeoJSON point. */
  geometry?: boolean;
  /** Why it cannot be a feature. That matters only if it is chosen. */
  fault?: string;
}

/** How a row takes its label. Most rows of a file share one. */
export interface Joint {
  /** The text to add, given the new column's name and the label, which is null for a skipped row. */
  text(name: string, label: number | string | null): string;
  /** How many ASCII characters before the place it replaces. */
  replaces?: number;
}

/** A text file, and the places in it where the new column goes. */
export interface TextSource extends Encoded {
  header?: { end: number; joint: Joint };
  ends: number[];
  joints: Joint[];
  /** Of CSV and its kin. */
  delimiter?: string;
  /** JSON fields beside which the new one goes. */
  keys?: ReadonlySet<string>;
}

export interface Table {
  format: 'delimited' | 'json' | 'npy';
  columns: Column[];
  rowCount: number;
  /** The line of the file, from 1, on which each row starts. In an array, the row's number. */
  lines: number[];
  /** What the reader decided, for the user. */
  notes: string[];
  /** Absent for an array. */
  source?: TextSource;
}

/** The file's content decides whatever is left out. */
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
}

export function unnamed(index: number): string {
  return `column ${index + 1}`;
}

/** Where the user finds a row. JSON may have all its rows on one line. */
export function placeOf({ format, lines }: Table, row: number): string {
  if (format === 'npy') return `index ${row}`;
  const shared = lines[row] === lines[row - 1] || lines[row] === lines[row + 1];
  return `line ${lines[row]}${shared ? `, record ${row + 1}` : ''}`;
}
