import Papa from 'papaparse';
import { invalid } from '../errors.ts';
import { isMissing, looksNumeric } from './numbers.ts';

export interface Column {
  name: string;
  /** One a row, without quotes or padding. */
  cells: string[];
}

export interface Table {
  columns: Column[];
  rowCount: number;
  /** The line of the file, from 1, on which each row starts. */
  lines: number[];
  /** The whole file, byte-order mark included, so that it can be written back as it came. */
  text: string;
  delimiter: string;
  /** Where in `text` the header's last cell ends, if there is a header. */
  headerEnd?: number;
  /** Where in `text` each row's last cell ends. */
  rowEnds: number[];
}

export interface ReadOptions {
  /** Whether the first row names the columns. By default its content decides. */
  header?: boolean;
}

interface Row {
  cells: string[];
  line: number;
  end: number;
}

type Newline = '\n' | '\r';

/** The comma comes after those that go with decimal commas. */
const DELIMITERS = ['\t', ';', ',', '|'];
const PREVIEW_CHARACTERS = 1 << 20;
const PREVIEW_ROWS = 50;

function decode(bytes: Uint8Array): string {
  try {
    return new TextDecoder('utf-8', { fatal: true, ignoreBOM: true }).decode(bytes);
  } catch (error) {
    if (error instanceof TypeError) throw invalid('the file is not UTF-8 text; save it as "CSV UTF-8"');
    throw error;
  }
}

/** The first delimiter that splits the opening rows evenly, else the one that splits the first row most. */
function chooseDelimiter(text: string, newline: Newline): string {
  const opening = text.slice(0, PREVIEW_CHARACTERS).replace(/^\s*[\r\n]/, '');
  let best = { delimiter: ',', width: 1 };
  for (const delimiter of DELIMITERS) {
    const config = { delimiter, newline, preview: PREVIEW_ROWS, skipEmptyLines: 'greedy' } as const;
    const { data } = Papa.parse<string[]>(opening, config);
    const width = data[0]?.length ?? 0;
    if (width > 1 && data.every((cells) => cells.length === width)) return delimiter;
    if (width > best.width) best = { delimiter, width };
  }
  return best.delimiter;
}

/** Visits every row but blank lines. */
function parseRows(text: string, delimiter: string, newline: Newline, visit: (row: Row) => void): void {
  // The parser drops a byte-order mark, and counts from after it.
  const origin = text.startsWith('\uFEFF') ? 1 : 0;
  let start = origin;
  let nextLine = 1;
  Papa.parse<string[]>(text, {
    delimiter,
    newline,
    step({ data, errors, meta }) {
      const line = nextLine;
      const source = text.slice(start, origin + meta.cursor);
      const end = start + source.replace(/\r*\n$|\r$/, '').length;
      start += source.length;
      nextLine += source.split(newline).length - 1;
      if (errors.length > 0) throw invalid(`line ${line} has a quoted cell that is not closed properly`);
      if (data.length > 1 || source.trim() !== '')
        visit({ cells: data.map((cell) => cell.trim()), line, end });
    },
  });
}

/** A header has a word above some number. Whole numbers alone may be names, such as years, or data. */
function hasHeader(columns: Column[], line: number): boolean {
  const above = columns.filter(({ cells }) => cells.slice(1, PREVIEW_ROWS).some(looksNumeric));
  const first = above.map(({ cells }) => cells[0]).filter((cell) => !isMissing(cell));
  if (first.length === 0 || !first.every(looksNumeric)) return true;
  if (first.some((cell) => /[.,]/.test(cell))) return false;
  throw invalid(
    `line ${line} may hold either column names or data; start the file with names that are not numbers (or give --header or --no-header)`,
  );
}

/** Reads delimited UTF-8 text. Cells stay text; `selectFeatures` turns them into numbers. */
export function readTable(bytes: Uint8Array, options: ReadOptions = {}): Table {
  const text = decode(bytes);
  // Splitting at LF also serves CRLF, and files that mix the two.
  const newline = text.includes('\n') ? '\n' : '\r';
  const delimiter = chooseDelimiter(text, newline);
  let columns: Column[] = [];
  const lines: number[] = [];
  const rowEnds: number[] = [];
  parseRows(text, delimiter, newline, ({ cells, line, end }) => {
    if (lines.length === 0) {
      if (cells.every((cell) => cell === '')) return;
      columns = cells.map((_, index) => ({ name: `column ${index + 1}`, cells: [] }));
    }
    if (cells.length !== columns.length) {
      throw invalid(`line ${line} has ${cells.length} cell(s), but line ${lines[0]} has ${columns.length}`);
    }
    for (let c = 0; c < cells.length; c++) columns[c].cells.push(cells[c]);
    lines.push(line);
    rowEnds.push(end);
  });

  let headerEnd: number | undefined;
  if (options.header ?? hasHeader(columns, lines[0])) {
    for (const column of columns) column.name = column.cells.shift() || column.name;
    lines.shift();
    headerEnd = rowEnds.shift();
  }
  if (lines.length === 0) throw invalid('the file has no rows of data');
  return { columns, rowCount: lines.length, lines, text, delimiter, headerEnd, rowEnds };
}
