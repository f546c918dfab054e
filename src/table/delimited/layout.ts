/**
 * Detects the layout of delimited text from its first rows: the delimiter, where the table starts, and whether it has a
 * header.
 */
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

/**
 * The delimiters to try, in order of preference. Tab and semicolon come before the comma, since their files may have
 * decimal commas.
 */
const DELIMITERS = ['\t', ';', ',', '|'];
const PREVIEW_CHARACTERS = 1 << 21;
const PREVIEW_ROWS = 100;

/** The form of a data cell: its unit ('' for a bare number), or '[]' for a vector. Undefined for other text. */
const formOf = (cell: string): string | undefined => (looksLikeVector(cell) ? '[]' : amountOf(cell)?.unit);
const hasValue = ({ cells }: Row): boolean => cells.some((cell) => formOf(cell) !== undefined);
const isBracketed = (cell: string): boolean => /^\w*[[({]/.test(cell) && looksLikeVector(cell);
const hasNumber = ({ cells }: Row): boolean => cells.some((cell) => looksNumeric(cell) || isBracketed(cell));
const filled = ({ cells }: Row): number => cells.filter((cell) => !isMissing(cell)).length;

/** Whether the row looks like a title or footnote, with text in its first cell only. */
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
  // Rows vote on the width. A row without numbers counts less, since titles may outnumber the rows of a short table.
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

/**
 * How well a delimiter fits: roughly the number of rows that have the usual width and hold values. Below 1 if none
 * holds a value.
 */
function score({ rows, width }: Split): number {
  const even = rows.filter(({ cells }) => cells.length === width);
  if (width === 1 || even.length === 0) return 0;
  if (!even.some(hasValue)) return even.length / PREVIEW_ROWS / 2;
  const withValues = even.filter((row) => hasValue(row) || filled(row) < width);
  return withValues.length + (withValues[0] === even[0] ? 0 : 1);
}

/**
 * Whether the text is one column with decimal commas. The lines `x`, `1,5`, `2,25` could also be two columns under a
 * title, so it throws if nothing decides between the two.
 */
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
  // Spaces also occur in titles, names and padding, so they must score twice as well, unless they separate numbers.
  const spaces = split(opening, ' ');
  const between = best.rows.some(({ cells }) =>
    cells.some((cell) => /\d +-?\d/.test(cell) && (cells.length === 1 || !looksLikeVector(cell))),
  );
  const better = between ? score(spaces) >= score(best) : score(spaces) > 2 * score(best);
  if (better && score(spaces) >= 1) return spaces;
  return score(best) > 0 ? best : commas;
}

/**
 * Whether a first row of integers may be column names: they must be in order, and be years, consecutive from 0 or 1, or
 * outside the range of the values below.
 */
function mayBeNames(first: number[], below: number[][]): boolean {
  const steps = first.slice(1).map((value, c) => value - first[c]);
  if (!steps.every((step) => step > 0) && !steps.every((step) => step < 0)) return false;
  const counts = first[0] <= 1 && steps.every((step) => step === 1);
  const years = first.every((value) => value >= 1900 && value <= 2100);
  const within = (value: number, c: number): boolean =>
    below[c].some((other) => other <= value) && below[c].some((other) => other >= value);
  return counts || years || !first.every(within);
}

/** Whether the first row is a header, which has words above columns of numbers. Throws if that is unclear. */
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

/**
 * The column names from a line just above the data, if it is a header with one cell more or fewer than the data rows.
 */
function unevenNames({ cells }: Row, body: Row[], width: number): string[] | undefined {
  if (cells.some(looksNumeric)) return undefined;
  // NumPy writes its header as a comment.
  if (cells[0] === '#' && cells.length === width + 1) return cells.slice(1);
  if (cells.length !== width - 1 || cells.length < 2 || cells[0].startsWith('#')) return undefined;
  if (body.every((row) => !row.cells[width - 1])) return cells;
  // R writes no heading above its row names. They are all distinct, and are not fractions.
  const firsts = body.map((row) => row.cells[0]);
  const named = new Set(firsts).size === body.length && !firsts.some((cell) => /^-?\d*[.,]\d+$/.test(cell));
  return named ? ['row', ...cells] : undefined;
}

/**
 * Detects a word2vec or GloVe text file: each line has a word, which may be a quote mark, and its numbers. An optional
 * first line gives the row count and the dimension; `counted` is that dimension, or 0.
 */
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
  // A file that forel has labelled has one more cell after the vector.
  const asCounted = counted > 1 && (width === counted + 1 || width === counted + 2);
  const found = asCounted || (width > 8 && fits(first) && !looksNumeric(first[0]) && first[0] !== '');
  return found && rest.every(fits) ? { delimiter: ' ', line: counted ? 2 : 1, width, counted } : undefined;
}

export function findLayout(stretch: Stretch, options: ReadOptions): Layout {
  const opening = { ...stretch, text: stretch.text.slice(0, PREVIEW_CHARACTERS) };
  // Excel names the delimiter in a first line such as "sep=;". An undecodable character is ignored, as it could not be
  // written back.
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

  // If a line above the table may be data or a header, start at the first line, so that the reader reports the uneven
  // row and no data is silently skipped.
  const mayBeTable = ({ cells }: Row): boolean =>
    filledCells(cells).every(looksNumeric) ||
    (hasNumber(top) && delimiter !== ' ' && !isRemark(cells) && !cells[0].startsWith('#'));
  if (titles.some(mayBeTable)) return { delimiter, line: rows[0].line, width: rows[0].cells.length };

  const header = options.header ?? isHeader(body);
  const size = options.skip === undefined ? width : top.cells.length;
  const cells = top.cells.slice(0, size).map((cell, c) => (c === 0 ? cell.replace(/^# +(?!of )/, '') : cell));
  return { delimiter, line: top.line, width: size, names: header ? cells : undefined };
}
