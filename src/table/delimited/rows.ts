/** Splits delimited text into rows of cells. */
import Papa from 'papaparse';
import { isMissing, looksNumeric } from '../numbers.ts';
import { countLines } from '../text.ts';

export interface Row {
  /** Without quotes or padding. */
  cells: string[];
  line: number;
  /** Where in the text its last cell ends. */
  end: number;
  afterBlank: boolean;
  /** Whether a quoted cell is not closed properly. */
  broken: boolean;
}

/** A stretch of the text, from the start of a line. */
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

/** The parser knows a quote only at a cell's very edge, so padding moves inside. Every offset stays. */
function tuckPadding(text: string, delimiter: string): string {
  if (delimiter === ' ') return text.replaceAll('\t', ' ').replace(/"( +)$/, '$1"');
  const edge = `\\u${delimiter.charCodeAt(0).toString(16).padStart(4, '0')}`;
  if (!new RegExp(`(^|${edge}) +"|" +$`, 'm').test(text)) return text;
  return text.replace(new RegExp(`(^|${edge})( *)"([^"]*(?:""[^"]*)*)"( *)`, 'gm'), '$1"$2$3$4"');
}

/** Whether two of a row's lines would each be a whole row, so that a stray quote has joined them. */
function swallowsRows(text: string, cells: string[], delimiter: string, newline: string): boolean {
  const numeric = cells.flatMap((cell, c) => (looksNumeric(cell) ? c : []));
  const isRow = (line: string): boolean => {
    const own = line.split(delimiter).map((cell) => cell.trim());
    return own.length === cells.length && numeric.every((c) => looksNumeric(own[c]) || isMissing(own[c]));
  };
  return numeric.length > 0 && text.split(newline).filter(isRow).length > 1;
}

/** Visits every row but blank lines, or the first `most`. */
export function parseRows(stretch: Stretch, delimiter: string, visit: (row: Row) => void, most = 0): void {
  const { text, offset, newline } = stretch;
  // The parser drops a byte-order mark, and counts from after it.
  const origin = text.startsWith('\uFEFF') ? 1 : 0;
  let start = origin;
  let { line } = stretch;
  let afterBlank = false;
  let visited = 0;
  Papa.parse<string[]>(tuckPadding(text, delimiter), {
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

/** Between spaces, an empty cell is only more space. */
export function filledCells(cells: string[]): string[] {
  return cells.filter((cell) => cell !== '');
}
