/** Which columns of a table are the features. */
import { invalid, show } from '../errors.ts';
import { isMissing, looksNumeric } from './numbers.ts';
import type { Column, Table } from './read.ts';

export type Reason = 'empty' | 'text' | 'identifier' | 'row number' | 'constant';

export interface Choice {
  used: Column[];
  leftOut: { column: Column; reason: Reason }[];
}

/** Last words of names whose whole numbers stand for things, and measure nothing. */
const IDENTIFIER =
  /(^| )(id|key|code|zip|zipcode|postcode|fips|phone|no|nr|number|date|label|class|cluster( \d+)?)$|^(#|index|row|unnamed 0|(id|date) .*)$/;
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

export function listNames(columns: readonly Column[], most = 12): string {
  const names = columns.slice(0, most).map(({ name }) => show(name));
  return names.join(', ') + (columns.length > most ? ` and ${columns.length - most} more` : '');
}

/** The columns with this name, or failing that with this name in another letter case. */
export function matchColumns(table: Table, name: string): Column[] {
  const exact = table.columns.filter((column) => column.name === name);
  const fold = (text: string): string => text.normalize().toLowerCase();
  return exact.length > 0 ? exact : table.columns.filter((column) => fold(column.name) === fold(name));
}

export function findColumn(table: Table, name: string): Column {
  const matches = matchColumns(table, name);
  if (matches.length === 1) return matches[0];
  if (matches.length > 1) throw invalid(`${matches.length} columns are named ${show(name)}; rename one`);
  throw invalid(`there is no column ${show(name)}; the file has ${listNames(table.columns, 40)}`);
}

function reasonToLeaveOut({ name, cells }: Column): Reason | undefined {
  const present = cells.filter((cell) => !isMissing(cell));
  if (present.length === 0) return 'empty';
  const numbers: string[] = [];
  const others: string[] = [];
  for (const cell of present) (looksNumeric(cell) ? numbers : others).push(cell);
  // One word, however often it stands in for a value, must not make a column of measurements pass for text.
  if (numbers.length < others.length && new Set(numbers).size <= new Set(others).size) return 'text';
  const whole = numbers.every((cell) => /^[-']?\d+$/.test(cell));
  if (whole && (IDENTIFIER.test(words(name)) || numbers.some((cell) => /^'?0\d{2}/.test(cell))))
    return 'identifier';
  const first = Number(present[0]);
  const counts = (first === 0 || first === 1) && present.every((cell, i) => Number(cell) === first + i);
  if (counts && (present.length >= LEAST_NUMBERED_ROWS || (name === 'column 1' && whole)))
    return 'row number';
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
  const [latitudes, longitudes] = Object.values(AXES).map((axis) =>
    candidates.filter(({ name }) => axis.test(words(name))),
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
