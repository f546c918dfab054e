/** Writes values as CSV that a spreadsheet shows and does not run. */
import Papa from 'papaparse';
import { isMissing, looksNumeric } from './numbers.ts';
import { type Field, Spelt, spell } from './table.ts';

/**
 * Matches where a spreadsheet would start a formula. One set to use semicolons also starts a cell after each semicolon,
 * even inside quotes.
 */
const FORMULA = /(^|;)(?=[\s"]*[-+=@＝＋－＠])/g;
const PIECE_ROWS = 256;

/** Puts an apostrophe before anything that a spreadsheet would run as a formula. */
export function asText(text: string): string {
  const guarded = text.replace(FORMULA, "$1'");
  return guarded === text || looksNumeric(text) || isMissing(text) ? text : guarded;
}

/** A byte-order mark if the fields have non-ASCII text, else ''. Without it Excel would assume a legacy encoding. */
export function markForExcel(fields: readonly Field[]): string {
  const foreign = (value: unknown): boolean => typeof value === 'string' && /\P{ASCII}/u.test(value);
  return fields.some(({ name, data }) => foreign(name) || Array.from(data).some(foreign)) ? '\uFEFF' : '';
}

/** Yields the CSV text in pieces, since the whole may exceed the maximum length of a string. */
export function* csvOf(fields: readonly Field[], delimiter = ',', mark = ''): Generator<string> {
  const lines = (rows: string[][]): string => `${Papa.unparse(rows, { delimiter, newline: '\n' })}\n`;
  const cellOf = (value: unknown): string => {
    const safe = typeof value === 'number' || (value instanceof Spelt && typeof value.value === 'number');
    return safe ? spell(value) : asText(spell(value));
  };
  yield mark + lines([fields.map(({ name }) => asText(name))]);
  const { length } = fields[0].data;
  for (let first = 0; first < length; first += PIECE_ROWS) {
    const count = Math.min(PIECE_ROWS, length - first);
    yield lines(
      Array.from({ length: count }, (_, row) => fields.map(({ data }) => cellOf(data[first + row]))),
    );
  }
}
