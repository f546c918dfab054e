/** JSON, JSON Lines and GeoJSON. */
import { findNodeAtLocation, type Node } from 'jsonc-parser';
import { invalid, show } from '../errors.ts';
import { findRows, maskNaN, parseRow } from './json-rows.ts';
import { checkShape } from './limits.ts';
import { isMissing, looksNumeric } from './numbers.ts';
import { type Column, type Joint, type ReadOptions, type Table, type TextSource, unnamed } from './table.ts';
import type { Encoded } from './text.ts';

const field = (name: string, label: unknown): string => `"${name}":${label}`;
const JOINTS = {
  element: { text: (_, label) => `,${JSON.stringify(label)}` },
  field: { text: (name, label) => `,${field(name, label)}` },
  onlyField: { text: field },
  properties: { text: (name, label) => `,"properties":{${field(name, label)}}` },
  nullProperties: { text: (name, label) => `{${field(name, label)}}`, replaces: 'null'.length },
} satisfies Record<string, Joint>;
const AXES = ['longitude', 'latitude'];

const childrenOf = (node: Node | undefined): Node[] => node?.children ?? [];
const member = (node: Node | undefined, key: string): Node | undefined =>
  node && findNodeAtLocation(node, [key]);
const isValue = ({ type, value }: Node): boolean =>
  type === 'number' || type === 'null' || (type === 'string' && (looksNumeric(value) || isMissing(value)));

/** Gathers fields into columns. A field that a row lacks is a missing value. */
class Gatherer {
  readonly columns = new Map<string, Column>();
  readonly lines: number[] = [];
  /** The text of the row in hand. */
  private text = '';
  private readonly vectors = new Map<string, { length: number; line: number; fault?: string }>();

  constructor(private readonly rowCount: number) {}

  startRow(text: string, line: number): void {
    this.text = text;
    this.lines.push(line);
  }

  get line(): number {
    return this.lines[this.lines.length - 1];
  }

  /** Numbers keep their spelling, so that a long identifier is not rounded. */
  cellOf({ type, value, offset, length }: Node): string {
    return type === 'string' ? value.trim() : this.text.slice(offset, offset + length);
  }

  put(name: string, node: Node, facts?: Partial<Column>): void {
    let column = this.columns.get(name);
    if (!column) {
      checkShape(this.rowCount, this.columns.size + 1, 'cells of text');
      column = { name, cells: new Array<string>(this.rowCount).fill(''), ...facts };
      this.columns.set(name, column);
    }
    const row = this.lines.length - 1;
    if (column.cells[row] !== '') column.fault ??= `line ${this.line} has the field ${show(name)} twice`;
    column.cells[row] = this.cellOf(node);
  }

  /** Nested fields get dotted names, and each element of a list of numbers gets a column. */
  flatten(name: string, node: Node): void {
    const children = childrenOf(node);
    if (node.type === 'object') this.fields(node, (key) => `${name}.${key}`);
    else if (node.type !== 'array') this.put(name, node);
    else if (children.some(({ type }) => type === 'number') || children.every(isValue))
      this.vector(name, children);
    else this.put(name, node);
  }

  fields(object: Node | undefined, nameOf: (key: string) => string): void {
    for (const [key, value] of childrenOf(object).map(childrenOf)) this.flatten(nameOf(key.value), value);
  }

  private vector(name: string, elements: Node[]): void {
    const { length } = elements;
    if (length === 0) return;
    const first = this.vectors.get(name) ?? { length, line: this.line };
    this.vectors.set(name, first);
    if (first.length !== length) {
      first.fault ??= `line ${this.line} has ${length} value(s) in ${show(name)}, but line ${first.line} has ${first.length}`;
    }
    for (let i = 0; i < Math.min(length, first.length); i++)
      this.put(`${name}[${i}]`, elements[i], { vector: name });
  }

  finish(): Column[] {
    for (const [name, vector] of this.vectors) {
      // A null in a vector's place is a missing value, and anything else is a mistake.
      const cells = this.columns.get(name)?.cells ?? [];
      const row = cells.findIndex((cell) => !isMissing(cell));
      if (row >= 0) vector.fault ??= `line ${this.lines[row]} has no list of numbers in ${show(name)}`;
      this.columns.delete(name);
    }
    const columns = [...this.columns.values()];
    for (const column of columns) {
      if (column.vector !== undefined) column.fault ??= this.vectors.get(column.vector)?.fault;
    }
    return columns;
  }
}

function gatherFeature(gatherer: Gatherer, feature: Node): void {
  const geometry = member(feature, 'geometry');
  if (geometry && geometry.type !== 'null') {
    const type = member(geometry, 'type')?.value;
    if (type !== 'Point') {
      throw invalid(`line ${gatherer.line} has the geometry ${show(type)}; only points can be clustered`);
    }
    childrenOf(member(geometry, 'coordinates')).forEach((node, axis) => {
      if (axis < AXES.length) gatherer.put(AXES[axis], node, { geometry: true });
      else if (axis === AXES.length) gatherer.put('geometry.altitude', node);
    });
  }
  const properties = member(feature, 'properties');
  if (properties && properties.type !== 'object' && properties.type !== 'null') {
    throw invalid(`line ${gatherer.line} has properties that are not an object`);
  }
  gatherer.fields(properties, (key) => (AXES.includes(key) ? `properties.${key}` : key));
}

/** Where the label goes: after the last thing in the row, or in a feature's properties. */
function findPlace(row: Node, holder: Node | undefined): [end: number, joint: Joint] {
  if (holder?.type === 'null') return [holder.offset + holder.length, JOINTS.nullProperties];
  const parent = holder ?? row;
  const last = childrenOf(parent).at(-1);
  if (!last) return [parent.offset + 1, JOINTS.onlyField];
  const joint = parent.type === 'array' ? JOINTS.element : holder ? JOINTS.field : JOINTS.properties;
  return [last.offset + last.length, joint];
}

export function readJson(encoded: Encoded, options: ReadOptions): Table {
  const text = maskNaN(encoded.text);
  const spans = findRows(text, options.records);
  if (spans.length === 0) throw invalid('the file has no rows of data');
  const keys = new Set<string>();
  const source: TextSource = { ...encoded, ends: [], joints: [], keys };

  const top = parseRow(text, spans[0]);
  const topLine = spans[0].line;
  const width = childrenOf(top).length;
  const isWord = (node: Node): boolean => node.type === 'string' && !isValue(node);
  const headed = top.type === 'array' && width > 0 && (options.header ?? childrenOf(top).every(isWord));
  const names = childrenOf(top).map(({ value }, c) => (headed ? String(value) : unnamed(c)));
  if (headed) {
    const [end, joint] = findPlace(top, top);
    source.header = { end: spans[0].start + end, joint };
    spans.shift();
  }

  const gatherer = new Gatherer(spans.length);
  for (const span of spans) {
    const { start, line } = span;
    const row = parseRow(text, span);
    const cells = childrenOf(row);
    gatherer.startRow(text.slice(start, span.end), line);
    if (row.type !== top.type)
      throw invalid(`line ${line} has an ${row.type}, but line ${topLine} an ${top.type}`);
    let holder: Node | undefined = row;
    if (row.type === 'array') {
      if (width === 0) throw invalid(`line ${line} has an empty row`);
      if (cells.length !== width) {
        throw invalid(`line ${line} has a row of ${cells.length} value(s), but the first row has ${width}`);
      }
      for (let c = 0; c < width; c++) gatherer.flatten(names[c], cells[c]);
    } else if (member(row, 'type')?.value === 'Feature' && member(row, 'geometry')) {
      gatherFeature(gatherer, row);
      holder = member(row, 'properties');
    } else {
      gatherer.fields(row, (key) => key);
    }
    if (holder?.type === 'object') for (const pair of childrenOf(holder)) keys.add(childrenOf(pair)[0].value);
    const [end, joint] = findPlace(row, holder);
    source.ends.push(start + end);
    source.joints.push(joint);
  }
  const { lines } = gatherer;
  return { format: 'json', columns: gatherer.finish(), rowCount: lines.length, lines, notes: [], source };
}
