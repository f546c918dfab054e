/** Splits delimited text into rows of cells. */
import Papa from 'papaparse';
import { isMissing, looksNumeric } from '../numbers.ts';
import { countLines } from '../text.ts';

export interface Row {
  /** Without quotes or padding. */
  cells: string[];
  line: number;
  /** The offset in the text at which the row's last cell ends. */
  end: number;
  afterBlank: boolean;
  /** Whether a quoted cell is not closed properly. */
  broken: boolean;
}

/** A part of the text that begins at the start of a line, with its offset and line number in the file. */
export interface Stretch {
  text: string;
  offset: number;
  line: number;
  newline: '\n' | '\r';
  /** Whether a quote is a character like any other. */
  unquoted?: boolean;
}

/** What follows the first `lines` lines. */
export function skipLines(stretch: Stretch, lines: number): Stretch {
  const { text, offset, line, newline } = stretch;
  let at = 0;
  for (let n = 0; n < lines && at < text.length; n++) at = text.indexOf(newline, at) + 1 || text.length;
  return { ...stretch, text: text.slice(at), offset: offset + at, line: line + lines };
}

/**
 * Moves the spaces around a quoted cell inside its quotes, since Papa Parse recognises a quote only at the very edge of
 * a cell. The text's length is unchanged.
 */
function movePaddingIntoQuotes(text: string, delimiter: string): string {
  if (delimiter === ' ') return text.replaceAll('\t', ' ').replace(/"( +)$/, '$1"');
  const edge = `\\u${delimiter.charCodeAt(0).toString(16).padStart(4, '0')}`;
  if (!new RegExp(`(^|${edge}) +"|" +$`, 'm').test(text)) return text;
  return text.replace(new RegExp(`(^|${edge})( *)"([^"]*(?:""[^"]*)*)"( *)`, 'gm'), '$1"$2$3$4"');
}

/**
 * Whether a stray quote has joined several rows into one: at least two of the row's lines would each be a complete row.
 */
function swallowsRows(text: string, cells: string[], delimiter: string, newline: string): boolean {
  const numeric = cells.flatMap((cell, c) => (looksNumeric(cell) ? c : []));
  const isRow = (line: string): boolean => {
    const own = line.split(delimiter).map((cell) => cell.trim());
    return own.length === cells.length && numeric.every((c) => looksNumeric(own[c]) || isMissing(own[c]));
  };
  return numeric.length > 0 && text.split(newline).filter(isRow).length > 1;
}

/** Calls `visit` for each non-blank row. A `most` above 0 limits the number of rows. */
export function parseRows(stretch: Stretch, delimiter: string, visit: (row: Row) => void, most = 0): void {
  const { text, offset, newline } = stretch;
  // The parser drops a byte-order mark, and counts from after it.
  const origin = text.startsWith('\uFEFF') ? 1 : 0;
  let start = origin;
  let { line } = stretch;
  let afterBlank = false;
  let visited = 0;
  Papa.parse<string[]>(movePaddingIntoQuotes(text, delimiter), {
    delimiter,
    newline,
    quoteChar: stretch.unquoted ? '\0' : '"',
    // The fast mode holds every line at once.
    fastMode: false,
    step({ data, errors, meta }, parser) {
      const next = origin + meta.cursor;
      let end = next;
      while (end > start && (text[end - 1] === '\n' || text[end - 1] === '\r')) end--;
      const cells = data.map((cell) => cell.trim());
      const lines = 1 + countLines(text, newline, start, end);
      const empty = cells.every((cell) => cell === '');
      if (!empty || /[^ ]/.test(text.slice(start, end))) {
        const broken =
          errors.length > 0 || (lines > 1 && swallowsRows(text.slice(start, end), cells, delimiter, newline));
        visit({ cells, line, end: offset + end, afterBlank, broken });
        if (++visited === most) parser.abort();
      }
      afterBlank = empty;
      line += lines - 1 + countLines(text, newline, end, next);
      start = next;
    },
  });
}

/** The non-empty cells. In space-delimited text, empty cells come from runs of spaces. */
export function filledCells(cells: string[]): string[] {
  return cells.filter((cell) => cell !== '');
}
