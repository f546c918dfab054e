/** Finds, from the opening rows of delimited text, its delimiter, where its table starts and whether that has names. */
import { invalid } from '../../base/errors.ts';
import { amountOf, isMissing, isPlain, looksNumeric, parseNumber } from '../numbers.ts';
import type { ReadOptions } from '../table.ts';
import { looksLikeVector } from '../vectors.ts';
import { filledCells, parseRows, type Row, type Stretch } from './rows.ts';

export interface Layout {
  delimiter: string;
  /** The line of the header, or else of the first row. */
  line: number;
  width: number;
  /** Absent if there is no header. */
  names?: string[];
}

interface Split {
  delimiter: string;
  rows: Row[];
  /** The commonest number of cells. */
  width: number;
}

/** In order of preference. The comma comes after those that go with decimal commas. */
const DELIMITERS = ['\t', ';', ',', '|'];
const PREVIEW_CHARACTERS = 1 << 21;
const PREVIEW_ROWS = 100;

/** What a cell that may be data has beside its number: a unit, if any, or brackets for a vector. */
const formOf = (cell: string): string | undefined => (looksLikeVector(cell) ? '[]' : amountOf(cell)?.unit);
const hasValue = ({ cells }: Row): boolean => cells.some((cell) => formOf(cell) !== undefined);
const isBracketed = (cell: string): boolean => /^\w*[[({]/.test(cell) && looksLikeVector(cell);
const hasNumber = ({ cells }: Row): boolean => cells.some((cell) => looksNumeric(cell) || isBracketed(cell));
const filled = ({ cells }: Row): number => cells.filter((cell) => !isMissing(cell)).length;

/** A title or a footnote: words in the first cell alone. */
export function isRemark([first, ...rest]: string[]): boolean {
  return !looksNumeric(first) && !isMissing(first) && rest.every((cell) => cell === '');
}

function split(opening: Stretch, delimiter: string): Split {
  const rows: Row[] = [];
  const keep = (row: Row): void => {
    const cells = filledCells(row.cells);
    if (cells.length > 0) rows.push(delimiter === ' ' ? { ...row, cells } : row);
  };
  parseRows(opening, delimiter, keep, PREVIEW_ROWS);
  // Titles may outnumber the rows of a short table, but seldom hold numbers.
  const votes = new Map<number, number>();
  let width = 1;
  for (const row of rows) {
    const { length } = row.cells;
    const count = (votes.get(length) ?? 0) + (hasNumber(row) ? 1 : 0.4);
    if (count > (votes.get(width) ?? 0)) width = length;
    votes.set(length, count);
  }
  return { delimiter, rows, width };
}

/** The rows that come out even, if numbers appear among them. */
function score({ rows, width }: Split): number {
  const even = rows.filter(({ cells }) => cells.length === width);
  if (width === 1 || even.length === 0) return 0;
  if (!even.some(hasValue)) return even.length / PREVIEW_ROWS / 2;
  const withValues = even.filter((row) => hasValue(row) || filled(row) < width);
  return withValues.length + (withValues[0] === even[0] ? 0 : 1);
}

/** `x`, `1,5`, `2,25` is one column with decimal commas, or two under a title. */
function isOneColumn({ rows: [first, ...rest] }: Split, { decimal, header }: ReadOptions): boolean {
  const cells = rest.map((row) => row.cells.join());
  const fits = (cell: string): boolean => isMissing(cell) || !Number.isNaN(parseNumber(cell, ','));
  if (!cells.some((cell) => cell.includes(',')) || !cells.every(fits)) return false;
  if (first.cells.length > 1 || hasNumber(first)) return decimal === ',' && fits(first.cells.join());
  if (decimal === ',' || rest.some((row) => row.cells.length === 1)) return true;
  if (decimal === '.' || header === false) return false;
  throw invalid(
    `line ${rest[0].line} may be one number with a decimal comma, or two; ` +
      'name each column, and use decimal points (or give --decimal)',
  );
}

function chooseSplit(opening: Stretch, options: ReadOptions): Split {
  const splits = DELIMITERS.map((delimiter) => split(opening, delimiter));
  const [, semicolons, commas] = splits;
  if (isOneColumn(commas, options)) return semicolons;
  const best = splits.reduce((a, b) => (score(b) > score(a) ? b : a));
  // NumPy prints a vector over many lines, which spaces would split into even rows.
  if (score(best) >= 1 && best.rows.some(({ cells }) => cells.some(isBracketed))) return best;
  // Spaces are in titles, names and padding too, so they must do far better, unless they stand between numbers.
  const spaces = split(opening, ' ');
  const between = best.rows.some(({ cells }) =>
    cells.some((cell) => /\d +-?\d/.test(cell) && (cells.length === 1 || !looksLikeVector(cell))),
  );
  const better = between ? score(spaces) >= score(best) : score(spaces) > 2 * score(best);
  if (better && score(spaces) >= 1) return spaces;
  return score(best) > 0 ? best : commas;
}

/** Years, a count, or other whole numbers in order and unlike those below may be names. */
function mayBeNames(first: number[], below: number[][]): boolean {
  const steps = first.slice(1).map((value, c) => value - first[c]);
  if (!steps.every((step) => step > 0) && !steps.every((step) => step < 0)) return false;
  const counts = first[0] <= 1 && steps.every((step) => step === 1);
  const years = first.every((value) => value >= 1900 && value <= 2100);
  const within = (value: number, c: number): boolean =>
    below[c].some((other) => other <= value) && below[c].some((other) => other >= value);
  return counts || years || !first.every(within);
}

/** A header has words above numbers. */
function isHeader([top, ...rest]: Row[]): boolean {
  const above = top.cells
    .map((cell, c) => ({ cell, below: rest.map(({ cells }) => cells[c] ?? '').filter(looksNumeric) }))
    .filter(({ cell, below }) => below.length > 0 && !isMissing(cell));
  const numbers = above.map(({ cell }) => cell).filter(looksNumeric);
  const likeBelow = (cell: string, c: number): boolean =>
    Boolean(formOf(cell)) && formOf(cell) === formOf(rest[0]?.cells[c] ?? '');
  if (numbers.length === 0) return !top.cells.some(likeBelow);
  const fraction = numbers.some((cell) => /[.,]|e-/i.test(cell));
  if (numbers.length < above.length) {
    if (!fraction) return true;
  } else {
    const below = above.map((column) => column.below.map(Number));
    if (fraction || !mayBeNames(numbers.map(Number), below)) return false;
  }
  throw invalid(
    `line ${top.line} may hold either column names or data; start the file with names that are not numbers (or give --header or --no-header)`,
  );
}

/** The index of the table's first row: the fullest row of words above the data, else the first that is no title. */
function findStart({ rows, width }: Split): number {
  const fits = ({ cells }: Row): boolean =>
    cells.length === width || (cells.length === width + 1 && cells[width] === '');
  const isTitle = (row: Row): boolean => !fits(row) || (width > 1 && isRemark(row.cells));
  const data = rows.findIndex((row) => fits(row) && hasNumber(row) && filled(row) > width / 2);
  let start = -1;
  for (let i = 0; i < data; i++) {
    if (isTitle(rows[i]) || hasNumber(rows[i])) continue;
    const gain = start < 0 ? 1 : filled(rows[i]) - filled(rows[start]);
    if (gain > 0 || (gain === 0 && rows[i].afterBlank)) start = i;
  }
  return start >= 0 ? start : rows.findIndex((row) => !isTitle(row));
}

/** The names in a line just above the data that has a cell more or fewer than they do. */
function unevenNames({ cells }: Row, body: Row[], width: number): string[] | undefined {
  if (cells.some(looksNumeric)) return undefined;
  // NumPy writes its header as a comment.
  if (cells[0] === '#' && cells.length === width + 1) return cells.slice(1);
  if (cells.length !== width - 1 || cells.length < 2 || cells[0].startsWith('#')) return undefined;
  if (body.every((row) => !row.cells[width - 1])) return cells;
  // R gives no name to its row names, which all differ and are no fractions.
  const firsts = body.map((row) => row.cells[0]);
  const named = new Set(firsts).size === body.length && !firsts.some((cell) => /^-?\d*[.,]\d+$/.test(cell));
  return named ? ['row', ...cells] : undefined;
}

/** Word vectors: a word, which may be a quote, and its numbers on each line, under a line that may count them, as `counted` does. */
export function findWordVectors({ text }: Stretch): (Layout & { counted: number }) | undefined {
  const lines = text.slice(0, PREVIEW_CHARACTERS).split('\n', 4).slice(0, -1);
  const [first, ...rest] = lines.map((line) => line.trimEnd().split(' '));
  if (rest.length === 0) return undefined;
  const counted = /^\d+ \d+$/.test(first.join(' ')) ? Number(first[1]) : 0;
  const width = rest[0].length;
  const fits = (cells: string[]): boolean =>
    cells.length === width &&
    cells.slice(1).every((cell) => isPlain(cell, '.')) &&
    cells.some((cell) => cell.includes('.'));
  // An earlier output has a label after the vector.
  const asCounted = counted > 1 && (width === counted + 1 || width === counted + 2);
  const found = asCounted || (width > 8 && fits(first) && !looksNumeric(first[0]) && first[0] !== '');
  return found && rest.every(fits) ? { delimiter: ' ', line: counted ? 2 : 1, width, counted } : undefined;
}

export function findLayout(stretch: Stretch, options: ReadOptions): Layout {
  const opening = { ...stretch, text: stretch.text.slice(0, PREVIEW_CHARACTERS) };
  // Excel's own way to name the delimiter. A mark that was not decoded could not be written back.
  const given = options.delimiter ?? /^"?sep=([^"\r\n\uFFFD])"?[\r\n]/i.exec(opening.text)?.[1];
  const found = given === undefined ? chooseSplit(opening, options) : split(opening, given);
  const { delimiter, rows, width } = found;
  if (rows.length === 0) throw invalid('the file has no rows of data');

  const start = options.skip === undefined ? Math.max(0, findStart(found)) : 0;
  const body = rows.slice(start);
  const [top] = body;
  const titles = rows.slice(0, start);
  const names = start > 0 && hasNumber(top) && unevenNames(rows[start - 1], body, width);
  if (names && options.header !== false) {
    return { delimiter, line: rows[start - 1].line, width: names.length, names };
  }

  // Rows of another width that may be data or names are not passed over: the reader refuses the first odd row.
  const mayBeTable = ({ cells }: Row): boolean =>
    filledCells(cells).every(looksNumeric) ||
    (hasNumber(top) && delimiter !== ' ' && !isRemark(cells) && !cells[0].startsWith('#'));
  if (titles.some(mayBeTable)) return { delimiter, line: rows[0].line, width: rows[0].cells.length };

  const header = options.header ?? isHeader(body);
  const size = options.skip === undefined ? width : top.cells.length;
  const cells = top.cells.slice(0, size).map((cell, c) => (c === 0 ? cell.replace(/^# +(?!of )/, '') : cell));
  return { delimiter, line: top.line, width: size, names: header ? cells : undefined };
}
