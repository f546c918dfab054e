/** One row of JSON as a flat list of its values. */
import { visit } from 'jsonc-parser';
import { invalid } from '../../base/errors.ts';
import { GREATEST_DEPTH, MASKS, malformed, type Span, STRICT } from './rows.ts';

export interface Value {
  /**
   * The value as text. A number keeps its original digits, so that a long identifier is not rounded. A list has its
   * whole text.
   */
  cell: string;
  type: 'number' | 'string' | 'other';
  /** The elements, if the value is a list. */
  elements?: Value[];
}

export interface Row {
  type: 'array' | 'object';
  /** Each value with its path of keys. If the row is an array, the first key is the index. */
  values: [path: string[], Value][];
  /** Where things are in the text: the row itself under '', and each top-level field under '.' and its key. */
  parts: Map<string, Part>;
}

/** A value's range in the file's text, and its keys. */
export interface Part {
  start: number;
  end: number;
  keys: string[];
}

export function scanRow(text: string, { start, end, line }: Span): Row {
  const values: Row['values'] = [];
  const parts: Row['parts'] = new Map();
  /** The stack of open objects and lists, each with the key of the value being read. */
  const open: (Part & { key: string; elements?: Value[] })[] = [];
  /** The depth of the outermost list within the row. What lies deeper is not taken apart. */
  let listDepth = Infinity;

  function begin(offset: number, elements?: Value[]): void {
    if (open.length >= GREATEST_DEPTH) throw invalid(`line ${line} is nested too deeply`);
    if (elements && open.length > 0) listDepth = Math.min(listDepth, open.length + 1);
    open.push({ start: start + offset, end, keys: [], key: '0', elements });
  }

  /** Records a completed value. An object is not listed in `values`, as its members already are. */
  function finish(part: Part, value: Value, isObject = false): void {
    if (open.length === listDepth) open[listDepth - 1].elements?.push(value);
    if (open.length >= listDepth) return;
    if (open.length <= 1) parts.set(open.length === 0 ? '' : `.${open[0].key}`, part);
    if (open.length > 0 && !isObject) values.push([open.map(({ key }) => key), value]);
    if (open.length === 1 && open[0].elements) open[0].key = String(open[0].keys.push(open[0].key));
  }

  function close(offset: number): void {
    if (open.length === listDepth) listDepth = Infinity;
    const part = open.pop() as (typeof open)[number];
    part.end = start + offset + 1;
    finish(
      part,
      { cell: text.slice(part.start, part.end), type: 'other', elements: part.elements },
      !part.elements,
    );
  }

  const opening = text.slice(start, end).trimStart()[0];
  visit(
    text.slice(start, end),
    {
      onObjectBegin: (offset) => begin(offset),
      onArrayBegin: (offset) => begin(offset, []),
      onObjectEnd: close,
      onArrayEnd: close,
      onObjectProperty(key): void {
        const object = open[open.length - 1];
        object.key = key;
        object.keys.push(key);
      },
      onLiteralValue(value, offset, length): void {
        const part = { start: start + offset, end: start + offset + length, keys: [] };
        const spelt = (): string => text.slice(part.start, part.end).replace(MASKS.Infinity, 'Infinity');
        if (typeof value === 'string') finish(part, { cell: value.trim(), type: 'string' });
        else finish(part, { cell: spelt(), type: typeof value === 'number' ? 'number' : 'other' });
      },
      onError(error): void {
        throw malformed(line, error);
      },
    },
    STRICT,
  );
  if (opening === '[' || opening === '{')
    return { type: opening === '[' ? 'array' : 'object', values, parts };
  throw invalid(`line ${line} has a row that is neither an object nor an array`);
}
