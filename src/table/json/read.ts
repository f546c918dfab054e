/** JSON, JSON Lines and GeoJSON. */
import { invalid, show } from '../../base/errors.ts';
import { type Cell, type Joint, type ReadOptions, type Table, type TextSource, unnamed } from '../table.ts';
import type { Encoded } from '../text.ts';
import { ColumnBuilder, isNumeric } from './column-builder.ts';
import { findRows, isLines, maskPython } from './rows.ts';
import { type Part, type Row, scanRow, type Value } from './scan.ts';

const fields = (cells: Cell[]): string => cells.map(([name, value]) => `"${name}":${value}`).join();
const JOINTS = {
  element: { text: (cells) => cells.map(([, value]) => `,${JSON.stringify(value)}`).join('') },
  field: { text: (cells) => `,${fields(cells)}` },
  onlyField: { text: fields },
  properties: { text: (cells) => `,"properties":{${fields(cells)}}` },
  nullProperties: { text: (cells) => `{${fields(cells)}}`, replaces: 'null'.length },
} satisfies Record<string, Joint>;
const AXES = ['longitude', 'latitude'];
/** Matches a "crs" member that names a projected coordinate system. EPSG codes 4000 to 4999 are in degrees. */
const PROJECTED = /"crs"\s*:[^}]*EPSG[:/\d.]*[:/](?!4\d{3}")\d+"/;

function valueAt({ values }: Row, ...keys: string[]): Value | undefined {
  return values.find(
    ([path]) => path.length === keys.length && path.every((key, at) => key === keys[at]),
  )?.[1];
}

function addFeature(builder: ColumnBuilder, feature: Row): void {
  if (valueAt(feature, 'geometry')?.cell !== 'null') {
    const type = valueAt(feature, 'geometry', 'type')?.cell;
    if (type !== 'Point') {
      throw invalid(`line ${builder.line} has the geometry ${show(type)}; only points can be clustered`);
    }
    valueAt(feature, 'geometry', 'coordinates')?.elements?.forEach((value, axis) => {
      if (axis < AXES.length) builder.put(AXES[axis], value, { geometry: true });
      else if (axis === AXES.length) builder.put('geometry.altitude', value);
    });
  }
  if ((valueAt(feature, 'properties')?.cell ?? 'null') !== 'null') {
    throw invalid(`line ${builder.line} has properties that are not an object`);
  }
  for (const [path, value] of feature.values) {
    if (path[0] !== 'properties' || path.length === 1) continue;
    builder.add(path.slice(AXES.includes(path[1]) ? 0 : 1).join('.'), value);
  }
}

/**
 * Where and how to insert the label: after the last member of a row or of a feature's properties, or in place of null
 * properties.
 */
function findPlace(text: string, { start, end, keys }: Part, joint: Joint): [end: number, joint: Joint] {
  if (text[start] === 'n') return [end, JOINTS.nullProperties];
  return [start + text.slice(start, end - 1).trimEnd().length, keys.length === 0 ? JOINTS.onlyField : joint];
}

export function readJson(encoded: Encoded, options: ReadOptions): Table {
  const text = maskPython(encoded.text);
  const spans = findRows(text, options.records);
  if (spans.length === 0) throw invalid('the file has no rows of data');
  const keys = new Set<string>();
  const source: TextSource = { ...encoded, ends: [], joints: [], keys, lined: isLines(text) };

  const whole = (row: Row): Part => row.parts.get('') as Part;
  const top = scanRow(text, spans[0]);
  const topLine = spans[0].line;
  const width = whole(top).keys.length;
  const words = top.values.filter(
    ([path, value]) => path.length === 1 && value.type === 'string' && !isNumeric(value),
  );
  const headed = top.type === 'array' && width > 0 && (options.header ?? words.length === width);
  const names = whole(top).keys.map((key, c) => (headed && valueAt(top, key)?.cell) || unnamed(c));
  if (headed) {
    const [end, joint] = findPlace(text, whole(top), JOINTS.element);
    source.header = { end, joint };
    spans.shift();
  }

  const builder = new ColumnBuilder(spans.length);
  for (const span of spans) {
    const { line } = span;
    const row = scanRow(text, span);
    builder.lines.push(line);
    if (row.type !== top.type)
      throw invalid(`line ${line} has an ${row.type}, but line ${topLine} an ${top.type}`);
    let [holder, joint]: [Part, Joint] = [whole(row), JOINTS.field];
    if (row.type === 'array') {
      const { length } = holder.keys;
      if (width === 0) throw invalid(`line ${line} has an empty row`);
      if (length !== width)
        throw invalid(`line ${line} has a row of ${length} value(s), but the first row has ${width}`);
      for (const [[index, ...rest], value] of row.values)
        builder.add([names[Number(index)], ...rest].join('.'), value);
      joint = JOINTS.element;
    } else if (row.parts.has('.geometry') && valueAt(row, 'type')?.cell === 'Feature') {
      addFeature(builder, row);
      if (row.parts.has('.properties')) holder = row.parts.get('.properties') as Part;
      else joint = JOINTS.properties;
    } else {
      for (const [path, value] of row.values) builder.add(path.join('.'), value);
    }
    if (joint === JOINTS.field) for (const key of holder.keys) keys.add(key);
    const [end, placed] = findPlace(text, holder, joint);
    source.ends.push(end);
    source.joints.push(placed);
  }
  const { lines } = builder;
  const columns = builder.finish();
  if (columns.some(({ geometry }) => geometry) && PROJECTED.test(text)) {
    for (const column of columns) column.projected = column.geometry;
  }
  return { format: 'json', columns, rowCount: lines.length, lines, notes: [], source };
}
