/** Finds where the rows of JSON, JSON Lines or a JSON text sequence are. */

import { type ParseError, printParseErrorCode, visit } from 'jsonc-parser';
import { invalid, show } from '../../base/errors.ts';
import { checkLimit } from '../limits.ts';
import { countLines } from '../text.ts';

export interface Span {
  start: number;
  end: number;
  line: number;
}

export const STRICT = { disallowComments: true };
export const GREATEST_DEPTH = 100;
const OPENING =
  /^\s*(\{\s*["}]|\[\s*([[{\]]|("[^"\n]*"|[-\d.eE+]+|null|NaN|-?Infinity)\s*(,|\]\s*($|[\r\n]\s*\[))))/;
/** Matches JSON Lines: a value closes at the end of the first line, and another opens with no comma between. */
const LINES = /^\s*[[{].*[\]}][ \t]*[\r\n]\s*[[{]/;

/** The character that starts each record of a JSON text sequence (RFC 7464, and RFC 8142 for GeoJSON). */
const SEPARATOR = '\x1e';
const SEQUENCE_RECORD = new RegExp(`[^\\s${SEPARATOR}][^${SEPARATOR}]*`, 'g');
const LINE_RECORD = /\S[^\r\n]*/g;

const SHAPE_LIST = /^(geometry\.)?(coordinates|geometries|arcs)$/;

/**
 * Whether the text starts like JSON. Leading comments are skipped, so that such a file gets a JSON error and is not
 * read as CSV with a title.
 */
export function looksLikeJson(text: string): boolean {
  const opening = text.slice(0, 1 << 16).replaceAll(SEPARATOR, '');
  return OPENING.test(opening.replace(/^(\s*(\/[/*]|#).*)+/, ''));
}

/**
 * Python writes NaN and Infinity, which JSON lacks. Each is replaced by valid JSON of the same length, so that offsets
 * do not change.
 */
export const MASKS: Readonly<Record<string, string>> = { NaN: '"?"', Infinity: '1e999999' };

export function maskPython(text: string): string {
  if (!text.includes('NaN') && !text.includes('Infinity')) return text;
  return text.replace(/"[^"\\\n]*(?:\\.[^"\\\n]*)*"|\b(NaN|Infinity)\b/g, (token, bare) =>
    bare ? MASKS[bare] : token,
  );
}

/** Whether each row is a JSON text of its own. */
export function isLines(text: string): boolean {
  return text.startsWith(SEPARATOR) || LINES.test(text);
}

export function malformed(line: number, error: ParseError['error']): Error {
  const cause = printParseErrorCode(error).replace(/(?<=.)[A-Z]/g, ' $&');
  return invalid(`line ${line} is not valid JSON: ${cause.toLowerCase()}`);
}

function lineSpans(text: string): Span[] {
  const spans: Span[] = [];
  let line = 1;
  let counted = 0;
  const record = text.startsWith(SEPARATOR) ? SEQUENCE_RECORD : LINE_RECORD;
  for (const { 0: content, index: start } of text.matchAll(record)) {
    line += countLines(text, '\n', counted, start);
    counted = start;
    checkLimit('rows', spans.push({ start, end: start + content.length, line }));
  }
  return spans;
}

/**
 * The outermost arrays, by path. `items` are an array's objects and arrays, and `stray` is the line of its first other
 * element.
 */
function findLists(text: string): Map<string, { span: Span; items: Span[]; stray?: number }> {
  const lists: ReturnType<typeof findLists> = new Map();
  const open: Span[] = [];
  let list: ReturnType<typeof lists.get>;
  let listDepth = 0;
  function begin(start: number, line: number): Span {
    const span = { start, end: start, line: line + 1 };
    if (list && open.length === listDepth) checkLimit('rows', list.items.push(span));
    if (open.push(span) > GREATEST_DEPTH) throw invalid(`line ${span.line} is nested too deeply`);
    return span;
  }
  function end(offset: number): void {
    const span = open.pop() as Span;
    span.end = offset + 1;
    if (span === list?.span) list = undefined;
  }
  visit(
    text,
    {
      onObjectBegin: (offset, _, line) => void begin(offset, line),
      onArrayBegin(offset, _, line, __, path) {
        const span = begin(offset, line);
        if (list) return;
        list = { span, items: [] };
        listDepth = open.length;
        lists.set(path().join('.'), list);
      },
      onObjectEnd: end,
      onArrayEnd: end,
      onLiteralValue(_, __, ___, line) {
        if (list && open.length === listDepth) list.stray ??= line + 1;
      },
      onError(error, _, __, line) {
        throw malformed(line + 1, error);
      },
    },
    STRICT,
  );
  return lists;
}

/**
 * Finds the rows. If they are arrays and a "columns" list names them, as pandas writes, that list is returned first.
 */
export function findRows(text: string, records?: string): Span[] {
  if (isLines(text)) {
    if (records === undefined) return lineSpans(text);
    throw invalid(
      `the file is JSON Lines, whose rows are its lines and not the field ${show(records)} (leave out --records)`,
    );
  }
  const lists = findLists(text);
  const shape = /"type"\s*:\s*"(Multi\w+|LineString|Polygon|GeometryCollection|Topology)"/.exec(text)?.[1];
  if (shape && records === undefined && [...lists.keys()].some((path) => SHAPE_LIST.test(path))) {
    throw invalid(`the file is one GeoJSON shape, a ${shape}; only points can be clustered, each a Feature`);
  }
  const paths = [...lists]
    .filter(([path, { items }]) => path === '' || items.length > 0)
    .map(([path]) => path);
  if (records === undefined && paths.length === 0) {
    // One record, or a document with no rows.
    return lists.has('features') ? [] : [{ start: 0, end: text.length, line: 1 }];
  }
  const path =
    records ?? (paths.length === 1 ? paths[0] : paths.find((name) => /^(features|data)$/.test(name)));
  const list = path === undefined ? undefined : lists.get(path);
  if (!list) {
    const cause =
      records === undefined ? 'several lists may be the rows' : `there is no list ${show(records)}`;
    throw invalid(
      `${cause}: the file has ${paths.slice(0, 12).map(show).join(', ')}; keep one (or give --records)`,
    );
  }
  if (list.stray) throw invalid(`line ${list.stray} has a row that is neither an object nor an array`);
  const names = lists.get('columns');
  return names?.stray && text[list.items[0]?.start] === '[' ? [names.span, ...list.items] : list.items;
}
