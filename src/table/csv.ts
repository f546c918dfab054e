/** Writes values as CSV that a spreadsheet shows and does not run. */
import Papa from 'papaparse';
import { isMissing, looksNumeric } from './numbers.ts';
import { type Field, Spelt, spell } from './table.ts';

/** Text that a spreadsheet would run. One set to semicolons splits a cell there, quoted or not. */
const FORMULA = /(^|;)(?=[\s"]*[-+=@＝＋－＠])/g;
const PIECE_ROWS = 256;

export function asText(text: string): string {
  const guarded = text.replace(FORMULA, "$1'");
  return guarded === text || looksNumeric(text) || isMissing(text) ? text : guarded;
}

/** The byte-order mark without which Excel would read these fields' letters in a legacy encoding, if they need it. */
export function markForExcel(fields: readonly Field[]): string {
  const foreign = (value: unknown): boolean => typeof value === 'string' && /\P{ASCII}/u.test(value);
  return fields.some(({ name, data }) => foreign(name) || Array.from(data).some(foreign)) ? '\uFEFF' : '';
}

/** It comes in pieces, as it can outgrow a string. */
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
