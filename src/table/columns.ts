/** Which columns of a table are the features. */
import { invalid, show } from '../errors.ts';
import { isMissing, looksNumeric } from './numbers.ts';
import { type Column, type Table, unnamed } from './table.ts';

export type Reason =
  'empty' | 'text' | 'date' | 'identifier' | 'row number' | 'constant' | 'not a coordinate';

export interface Choice {
  used: Column[];
  leftOut: { column: Column; reason: Reason }[];
}

/** Last words of names whose whole numbers stand for things, and measure nothing. */
const IDENTIFIER =
  /(^| )(ids?|uid|key|code|zip\d?|zipcode|postal|post(al)?code|plz|fips|geoid|sku|ean|isbn|phone|no|nr|number|date|label|class|cluster( \d+)?)$|^(#|index|idx|row|(row|user|customer|object)id|unnamed 0|(id|date) .*)$/;
const DATE = /(^| )(date|datetime|timestamp)( |$)|(created|updated) at$/;
const COMPACT_DATE = /^(19|20)\d\d(0[1-9]|1[0-2])(0[1-9]|[12]\d|3[01])$/;
const AXES = { latitude: /(^| )(lat|latitude)( |$)/, longitude: /(^| )(lon|lng|long|longitude)( |$)/ };
/** In a shorter table, a measurement could count up by chance. */
const LEAST_NUMBERED_ROWS = 10;

/** "zipCode" and "Zip_Code" both give "zip code". */
function words(name: string): string {
  const spaced = name.replace(/(\p{Ll})(\p{Lu})/gu, '$1 $2');
  return spaced
    .toLowerCase()
    .replace(/[^\p{L}\d#]+/gu, ' ')
    .trim();
}

export function isLatitude(name: string): boolean {
  return AXES.latitude.test(words(name));
}

function fold(text: string): string {
  return text.normalize().toLowerCase();
}

/** A vector is named once. */
export function listNames(columns: readonly Column[], most = 12): string {
  const names = [...new Set(columns.map((column) => column.vector ?? column))];
  const shown = names
    .slice(0, most)
    .map((entry) => show(typeof entry === 'string' ? `${entry}[]` : entry.name));
  return shown.join(', ') + (names.length > most ? ` and ${names.length - most} more` : '');
}

/** The columns with this name, or failing that with this name in another letter case. */
function matchColumns(table: Table, name: string): Column[] {
  const exact = table.columns.filter((column) => column.name === name);
  return exact.length > 0 ? exact : table.columns.filter((column) => fold(column.name) === fold(name));
}

export function findColumn(table: Table, name: string): Column {
  const matches = matchColumns(table, name);
  if (matches.length === 1) return matches[0];
  if (matches.length > 1) throw invalid(`${matches.length} columns are named ${show(name)}; rename one`);
  const garbled = /[^ -~]/.test(name) && table.source && !/^utf/i.test(table.source.encoding);
  const advice = garbled
    ? `; it was read as ${table.source?.encoding}, so save it as UTF-8 (or give --encoding)`
    : '';
  throw invalid(`there is no column ${show(name)}; the file has ${listNames(table.columns, 40)}${advice}`);
}

/** A vector's name stands for all its elements. */
export function findColumns(table: Table, name: string): Column[] {
  const stem = fold(name.replace(/\[\]$/, ''));
  const elements = table.columns.filter(({ vector }) => vector !== undefined && fold(vector) === stem);
  return elements.length > 0 && matchColumns(table, name).length === 0 ? elements : [findColumn(table, name)];
}

/** Each is one more than the last. */
function countsUp(values: ArrayLike<string | number>): boolean {
  const first = Number(values[0]);
  for (let i = 0; i < values.length; i++) if (Number(values[i]) !== first + i) return false;
  return Number.isInteger(first);
}

/** A binary array has no names or spellings to go by. */
function reasonInArray(values: Float64Array): Reason | undefined {
  const first = values.find((value) => !Number.isNaN(value));
  if (first === undefined) return 'empty';
  if (values.length >= LEAST_NUMBERED_ROWS && countsUp(values)) return 'row number';
  return values.every((value) => value === first || Number.isNaN(value)) ? 'constant' : undefined;
}

/** Why these numbers stand for things or times, if they do. */
function reasonInNumbers(name: string, numbers: string[]): Reason | undefined {
  const all = (pattern: RegExp): boolean => numbers.every((cell) => pattern.test(cell));
  if (DATE.test(name) && all(/^(\d{5,}|\d{9,}[.,]\d+)$/)) return 'date';
  // A gap makes pandas write whole numbers as 12.0.
  if (!all(/^[-']?\d+([.,]0)?$/)) return undefined;
  if (IDENTIFIER.test(name) || numbers.some((cell) => /^'?0\d{2}/.test(cell))) return 'identifier';
  return all(COMPACT_DATE) || (name === 'year' && all(/^(1[5-9]|20)\d\d\b/)) ? 'date' : undefined;
}

function reasonToLeaveOut(column: Column): Reason | undefined {
  if (column.values) return reasonInArray(column.values);
  const { name, cells, vector } = column;
  const present = cells.filter((cell) => !isMissing(cell));
  if (present.length === 0) return 'empty';
  const numbers: string[] = [];
  const others: string[] = [];
  for (const cell of present) (looksNumeric(cell) ? numbers : others).push(cell);
  // One word, however often it stands in for a value, must not make a column of measurements pass for text.
  if (numbers.length === 0) return 'text';
  if (numbers.length < others.length && new Set(numbers).size <= new Set(others).size) return 'text';
  // A vector is used whole, or not at all.
  const reason = reasonInNumbers(words(vector ?? name), numbers);
  if (vector !== undefined) return reason === 'identifier' ? reason : undefined;
  if (reason) return reason;
  const first = Number(present[0]);
  const enough =
    present.length >= LEAST_NUMBERED_ROWS || (name === unnamed(0) && (first === 0 || first === 1));
  if (enough && countsUp(present)) return 'row number';
  const constant = present.every((cell) => cell === present[0] || Number(cell) === first);
  return constant ? 'constant' : undefined;
}

/** The candidates that measure something. Constants change angles, so some metrics must keep them. */
export function measuredColumns(candidates: Column[], keepConstants: boolean): Choice {
  const judged = candidates.map((column) => ({ column, reason: reasonToLeaveOut(column) }));
  const kept: (Reason | undefined)[] = keepConstants ? [undefined, 'constant'] : [undefined];
  // With nothing else to go on, these are the data.
  if (judged.every(({ reason }) => reason !== undefined)) kept.push('constant', 'row number');
  const choice: Choice = { used: [], leftOut: [] };
  for (const { column, reason } of judged) {
    if (reason && !kept.includes(reason)) choice.leftOut.push({ column, reason });
    else choice.used.push(column);
  }
  return choice;
}

/** Latitude and longitude, by name. Two columns that the user listed need no such names. */
export function coordinateColumns(candidates: Column[], listed: boolean): Column[] {
  const geometry = listed ? [] : candidates.filter((column) => column.geometry);
  const [latitudes, longitudes] = Object.values(AXES).map((axis) =>
    (geometry.length > 0 ? geometry : candidates).filter(({ name }) => axis.test(words(name))),
  );
  if (listed && candidates.length !== 2) {
    throw invalid(`haversine takes two columns, latitude and longitude, not ${candidates.length}`);
  }
  if (listed) {
    const swapped = latitudes[0] === candidates[1] || longitudes[0] === candidates[0];
    return swapped ? candidates.toReversed() : candidates;
  }
  if (latitudes.length === 1 && longitudes.length === 1 && latitudes[0] !== longitudes[0]) {
    return [latitudes[0], longitudes[0]];
  }
  throw invalid(
    'haversine needs one latitude and one longitude column; name them so in the file (or give --columns, latitude first)',
  );
}
