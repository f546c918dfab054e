import { type DataType, Type } from '@uwdata/flechette';
import {
  type FileMetaData,
  type ParquetParsers,
  parquetMetadata,
  parquetReadObjects,
  parquetSchema,
  type SchemaElement,
  type SchemaTree,
} from 'hyparquet';
import { isListLike } from 'hyparquet/src/schema.js';
import { compressors } from 'hyparquet-compressors';
import { invalid, show } from '../../base/errors.ts';
import { tableOf } from '../fields.ts';
import { checkLimit } from '../limits.ts';
import { type Field, spell, type Table, tally } from '../table.ts';
import { ARROW_SCHEMA, decodeSchema } from './arrow-schema.ts';
import { geometriesIn } from './geometries.ts';
import {
  type Convert,
  converted,
  dateText,
  decimalOf,
  eachField,
  eachItem,
  geometryOf,
  intervalText,
  jsonOf,
  timeOf,
  timestampText,
} from './spelling.ts';

const DIGITS = { MILLIS: 3, MICROS: 6, NANOS: 9 };
/**
 * Parsers for the timestamps that hyparquet always converts: INT96, and those inside variants. Its default, `Date`,
 * would drop digits.
 */
const PARSERS: Partial<ParquetParsers> = {
  timestampFromMicroseconds: (ticks) => timestampText(ticks, 6),
  timestampFromNanoseconds: (ticks) => timestampText(ticks, 9),
};
const utf8 = new TextDecoder();

function checkSize({ num_rows, row_groups }: FileMetaData): void {
  const chunks = row_groups.flatMap(({ columns }) => columns.flatMap(({ meta_data }) => meta_data ?? []));
  const total = (key: 'total_uncompressed_size' | 'num_values'): number =>
    chunks.reduce((sum, chunk) => sum + Number(chunk[key]), 0);
  checkLimit('rows', Number(num_rows));
  checkLimit('bytes when unpacked', total('total_uncompressed_size'));
  checkLimit('numbers', total('num_values'));
}

/** Refuses duplicate names, because Parquet identifies a column by its name. */
export function checkDistinct(names: readonly string[]): void {
  const [[name, count] = ['', 0]] = tally(names);
  if (count > 1)
    throw invalid(`${count} columns are named ${show(name)}, which Parquet does not allow; rename one`);
}

/** A decimal's unscaled integer, stored as an integer or as big-endian bytes in two's complement. */
function unitsOf(stored: number | bigint | Uint8Array): bigint {
  if (!(stored instanceof Uint8Array)) return BigInt(stored);
  return BigInt.asIntN(
    8 * stored.length,
    stored.reduce((sum, byte) => (sum << 8n) | BigInt(byte), 0n),
  );
}

function intervalOf({ buffer, byteOffset }: Uint8Array): string {
  const part = (at: number): number => new DataView(buffer, byteOffset).getUint32(4 * at, true);
  return intervalText(part(0), part(1), part(2), 3);
}

/** A converter for the scalar types that hyparquet would round, refuse, or leave as bare numbers or bytes. */
function leafConverter(element: SchemaElement, arrow?: DataType): Convert {
  const { logical_type: logical, converted_type: legacy } = element;
  // The legacy names end in their unit, as TIME_MILLIS does.
  const [kind, unit] = logical?.type
    ? [logical.type, 'unit' in logical && logical.unit]
    : (legacy?.split('_') ?? []);
  const digits = DIGITS[unit as keyof typeof DIGITS];
  switch (kind) {
    case 'DECIMAL': {
      const scale = (logical?.type === 'DECIMAL' ? logical.scale : element.scale) ?? 0;
      return (stored) => decimalOf(unitsOf(stored), scale);
    }
    case 'DATE':
      return (days) => dateText(BigInt(days));
    case 'TIME':
      return (ticks) => timeOf(ticks, digits);
    case 'TIMESTAMP':
      return (ticks) =>
        timestampText(ticks, digits, logical?.type !== 'TIMESTAMP' || logical.isAdjustedToUTC);
    case 'INTERVAL':
      return intervalOf;
    case 'ENUM':
      return (bytes) => utf8.decode(bytes);
    case 'JSON':
      return (bytes) => jsonOf(utf8.decode(bytes));
    case 'BSON':
      return (bytes) => bytes;
    case 'GEOMETRY':
    case 'GEOGRAPHY':
      return geometryOf;
  }
  return arrow?.typeId === Type.Duration ? (ticks) => timeOf(ticks, 3 * arrow.unit, 'duration') : undefined;
}

function childType(arrow: DataType | undefined, at: number): DataType | undefined {
  return arrow && 'children' in arrow ? arrow.children[at]?.type : undefined;
}

/**
 * The converter for one value of a schema node. It removes the type annotations that it handles from the schema, so
 * that hyparquet returns the stored values unconverted.
 */
function valueConverter(node: SchemaTree, arrow?: DataType): Convert {
  const { element, children } = node;
  const kind = element.logical_type?.type ?? element.converted_type;
  if (kind === 'VARIANT') return undefined;
  if (children.length === 0) {
    const convert = leafConverter(element, arrow?.typeId === Type.Dictionary ? arrow.dictionary : arrow);
    if (convert) element.converted_type = element.logical_type = undefined;
    return convert;
  }
  const [inner] = children;
  const wraps = children.length === 1 && inner.element.repetition_type === 'REPEATED';
  if (!wraps || !/^(LIST|MAP)/.test(kind ?? ''))
    return eachField(
      children.map((child, at) => [child.element.name, fieldConverter(child, childType(arrow, at))]),
    );
  element.converted_type = kind === 'LIST' ? kind : undefined;
  if (isListLike(node)) {
    const [item] = inner.children;
    const convert = item
      ? fieldConverter(item, childType(arrow, 0))
      : valueConverter(inner, childType(arrow, 0));
    return convert && eachItem(convert);
  }
  // A map, or a list of records in the older form with two levels.
  const entries = eachItem(valueConverter(inner, childType(arrow, 0)));
  const listed = (group: Record<string, unknown>) =>
    entries(group[inner.element.name]) as Record<string, unknown>[];
  if (kind === 'LIST') return listed;
  const [key, value] = inner.children.map((child) => child.element.name);
  return (group) =>
    Object.fromEntries(listed(group).map((entry) => [spell(entry[key]), entry[value] ?? null]));
}

function fieldConverter(node: SchemaTree, arrow?: DataType): Convert {
  const convert = valueConverter(node, arrow);
  return convert && node.element.repetition_type === 'REPEATED' ? eachItem(convert) : convert;
}

export async function readParquet(bytes: Uint8Array): Promise<Table> {
  const file = new Uint8Array(bytes).buffer;
  const metadata = parquetMetadata(file, { geoparquet: false });
  checkSize(metadata);
  const pairs = new Map(metadata.key_value_metadata?.map(({ key, value }) => [key, value ?? '']));
  const arrow = new Map(decodeSchema(pairs.get(ARROW_SCHEMA))?.fields.map((field) => [field.name, field]));
  const geometry = geometriesIn(pairs);
  const { children } = parquetSchema(metadata);
  checkDistinct(children.map(({ element }) => element.name));
  const fields: Field[] = [];
  for (const node of children) {
    const { name, logical_type: logical } = node.element;
    const typeCrs = logical && 'crs' in logical ? logical.crs : undefined;
    const { binary, projected } = geometry(name, arrow.get(name)?.metadata, typeCrs);
    const typed = fieldConverter(node, arrow.get(name)?.type);
    const convert = binary ? geometryOf : typed;
    const rows = await parquetReadObjects({
      file,
      metadata,
      compressors,
      parsers: PARSERS,
      utf8: false,
      columns: [name],
    });
    fields.push({
      name,
      data: rows.map((row) => converted(convert, row[name])),
      projected,
    });
  }
  return tableOf('parquet', fields, { bytes });
}
