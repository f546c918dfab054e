/** Finding and listing columns by name. */
import { invalid, show } from '../base/errors.ts';
import type { Column, Table } from './table.ts';

/** A name as lower-case words: "zipCode" and "Zip_Code" both give "zip code". */
export function words(name: string): string {
  const spaced = name.replace(/(\p{Ll})(\p{Lu})/gu, '$1 $2');
  return spaced
    .toLowerCase()
    .replace(/[^\p{L}\d#]+/gu, ' ')
    .trim();
}

/** Folds letter case and Unicode form, for comparing names. */
export function fold(text: string): string {
  return text.normalize().toLowerCase();
}

/** Lists about `most` column names for a message. A vector's elements appear as one name. */
export function listNames(columns: readonly Column[], most = 12): string {
  const names = [...new Set(columns.map((column) => column.vector ?? column))];
  // "and 1 more" is no shorter than the name.
  const shown = names
    .slice(0, names.length > most + 1 ? most : undefined)
    .map((entry) => show(typeof entry === 'string' ? `${entry}[]` : entry.name));
  return shown.join(', ') + (names.length > shown.length ? ` and ${names.length - most} more` : '');
}

/** The columns with this name, or failing that with this name in another letter case. */
function matchColumns(table: Table, name: string): Column[] {
  const exact = table.columns.filter((column) => column.name === name);
  return exact.length > 0 ? exact : table.columns.filter((column) => fold(column.name) === fold(name));
}

/** A unique name for the column. Columns that share a name are "x (1)", "x (2)" and so on. */
export function keyOf({ columns }: Table, column: Column): string {
  const alike = column.vector === undefined ? columns.filter(({ name }) => name === column.name) : [];
  return alike.length > 1 ? `${column.name} (${alike.indexOf(column) + 1})` : column.name;
}

export function findColumn(table: Table, name: string): Column {
  const matches = matchColumns(table, name);
  if (matches.length === 1) return matches[0];
  const numbered =
    matches.length === 0 &&
    table.columns.find((column) => name.startsWith(`${column.name} (`) && keyOf(table, column) === name);
  if (numbered) return numbered;
  if (matches.length > 1) throw invalid(`${matches.length} columns are named ${show(name)}; rename one`);
  const garbled = /[^ -~]/.test(name) && table.source && !/^utf/i.test(table.source.encoding);
  const advice = garbled
    ? `; it was read as ${table.source?.encoding}, so save it as UTF-8 (or give --encoding)`
    : '';
  throw invalid(`there is no column ${show(name)}; the file has ${listNames(table.columns, 40)}${advice}`);
}

/** The column with this name, or all the elements of the vector with this name. */
export function findColumns(table: Table, name: string): Column[] {
  const stem = fold(name.replace(/\[\]$/, ''));
  const elements = table.columns.filter(({ vector }) => vector !== undefined && fold(vector) === stem);
  return elements.length > 0 && matchColumns(table, name).length === 0 ? elements : [findColumn(table, name)];
}
