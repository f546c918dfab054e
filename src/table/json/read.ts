/** JSON, JSON Lines and GeoJSON. */
import { findNodeAtLocation, type Node } from 'jsonc-parser';
import { invalid, show } from '../../errors.ts';
import { type Joint, type ReadOptions, type Table, type TextSource, unnamed } from '../table.ts';
import type { Encoded } from '../text.ts';
import { childrenOf, Gatherer, isValue } from './gatherer.ts';
import { findRows, isLines, maskPython, parseRow } from './rows.ts';

const field = (name: string, label: unknown): string => `"${name}":${label}`;
const JOINTS = {
  element: { text: (_, label) => `,${JSON.stringify(label)}` },
  field: { text: (name, label) => `,${field(name, label)}` },
  onlyField: { text: field },
  properties: { text: (name, label) => `,"properties":{${field(name, label)}}` },
  nullProperties: { text: (name, label) => `{${field(name, label)}}`, replaces: 'null'.length },
} satisfies Record<string, Joint>;
const AXES = ['longitude', 'latitude'];
/** EPSG keeps its codes from 4000 to 4999 for degrees. */
const PROJECTED = /"crs"\s*:[^}]*EPSG[:/\d.]*[:/](?!4\d{3}")\d+"/;

const member = (node: Node | undefined, key: string): Node | undefined =>
  node && findNodeAtLocation(node, [key]);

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
  const text = maskPython(encoded.text);
  const spans = findRows(text, options.records);
  if (spans.length === 0) throw invalid('the file has no rows of data');
  const keys = new Set<string>();
  const source: TextSource = { ...encoded, ends: [], joints: [], keys, lined: isLines(text) };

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
  const columns = gatherer.finish();
  if (columns.some(({ geometry }) => geometry) && PROJECTED.test(text)) {
    for (const column of columns) column.projected = column.geometry;
  }
  return { format: 'json', columns, rowCount: lines.length, lines, notes: [], source };
}
