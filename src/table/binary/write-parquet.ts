/** Writes a table from another binary format as Parquet. Its columns are first given Arrow types. */
import {
  type Field as ArrowField,
  type Batch,
  bool,
  type DataType,
  duration,
  field,
  float64,
  list,
  TimeUnit,
  Type,
  timeMillisecond,
  timestamp,
  utf8,
} from '@uwdata/flechette';
import { ByteWriter, ParquetWriter, type SchemaElement } from 'hyparquet-writer';
import { writeDataPageV2 } from 'hyparquet-writer/src/datapage.js';
import { writeDictionaryPage } from 'hyparquet-writer/src/dictionary.js';
import { unconvert } from 'hyparquet-writer/src/unconvert.js';
import { ForelError, invalid, show } from '../../base/errors.ts';
import { type Added, type Field, Spelt, spell, type Table } from '../table.ts';
import { appender } from './append-parquet.ts';
import { decodeArrow } from './arrow.ts';
import { ARROW_SCHEMA, encodeSchema } from './arrow-schema.ts';
import type { Metadata } from './geometries.ts';
import { checkDistinct } from './parquet.ts';
import { storageOf } from './parquet-types.ts';
import { type Convert, converted } from './spelling.ts';

/** A column, with its values as flechette gives them. */
interface Typed {
  field: ArrowField;
  values: ArrayLike<unknown>;
  /** The levels of a dictionary column of strings, in order. */
  levels?: string[];
}

type ColumnChunk = ParquetWriter['row_groups'][number]['columns'][number];

const GROUP_ROWS = 100_000;

/** Infers the Arrow type of a workbook's or NumPy array's column. Mixed values become text. */
function typeOf(present: unknown[]): [DataType, Convert?] {
  if (present.every((value) => typeof value === 'number')) return [float64()];
  if (present.every((value) => typeof value === 'boolean')) return [bool()];
  if (present.every((value) => value instanceof Date))
    return [timestamp(TimeUnit.MILLISECOND), (date) => BigInt(date.getTime())];
  if (!present.every((value) => value instanceof Spelt)) return [utf8(), spell];
  return present.every(({ kind }) => kind === 'time')
    ? [timeMillisecond(), Number]
    : [duration(TimeUnit.MILLISECOND), ({ value }) => BigInt(value)];
}

function inferred({ name, data }: Field): Typed {
  if (data instanceof Float64Array) return { field: field(name, float64()), values: data };
  const all = Array.from(data, (value) => value ?? null);
  const [type, convert] = typeOf(all.filter((value) => value !== null));
  return { field: field(name, type), values: all.map((value) => converted(convert, value)) };
}

function hasNullParent({ nullCount, children }: Batch<unknown>): boolean {
  return children !== undefined && (nullCount > 0 || children.some(hasNullParent));
}

/** The field with its fixed-size lists made variable-size. pyarrow cannot read a null fixed-size list from Parquet. */
function withVariableLists(field: ArrowField): ArrowField {
  const { type } = field;
  if (!('children' in type)) return field;
  const children = type.children.map(withVariableLists);
  if (type.typeId === Type.FixedSizeList) return { ...field, type: list(children[0]), metadata: new Map() };
  return { ...field, type: { ...type, children } as DataType };
}

function fromArrow(bytes: Uint8Array): [Typed[], Metadata] {
  const arrow = decodeArrow(bytes);
  const columns = arrow.schema.fields.map((field, c): Typed => {
    const column = arrow.getChildAt(c);
    const values = column.toArray() as ArrayLike<unknown>;
    if (field.type.typeId !== Type.Dictionary)
      return { field: column.data.some(hasNullParent) ? withVariableLists(field) : field, values };
    const batches = column.data as unknown as { dictionary: Iterable<unknown> }[];
    const dictionaries = new Set(batches.map(({ dictionary }) => dictionary));
    const levels = [...new Set([...dictionaries].flatMap((each) => [...each]))].filter(
      (level) => level !== null,
    );
    const words = levels.length > 0 && levels.every((level) => typeof level === 'string');
    return { field, values, levels: words ? (levels as string[]) : undefined };
  });
  return [columns, arrow.schema.metadata];
}

/**
 * Writes a categorical column with all its levels, in order, in the dictionary page. Readers take the levels from that
 * page, and hyparquet-writer would list only those that occur.
 */
function writeLevels(
  parquet: ParquetWriter,
  element: SchemaElement,
  levels: string[],
  data: unknown[],
): ColumnChunk {
  const { writer, codec, compressors, schema } = parquet;
  const column = { columnName: element.name, element, schemaPath: [schema[0], element], codec, compressors };
  const encoder = column as Parameters<typeof writeDictionaryPage>[1];
  const places = new Map<unknown, number>(levels.map((level, at) => [level, at]));
  const optional = element.repetition_type === 'OPTIONAL';
  if (!optional && data.includes(null)) throw new Error('it has a null, though its type allows none');
  const pageData = {
    values: data.map((value) => places.get(value) ?? null),
    definitionLevels: optional ? data.map((value) => Number(value !== null)) : [],
    repetitionLevels: [],
    maxDefinitionLevel: Number(optional),
  };
  const start = writer.offset;
  let size = writeDictionaryPage(writer, encoder, unconvert(element, levels));
  const dataStart = writer.offset;
  size += writeDataPageV2({ writer, column: encoder, encoding: 'RLE_DICTIONARY', pageData });
  return {
    file_offset: BigInt(start),
    meta_data: {
      type: 'BYTE_ARRAY',
      encodings: ['PLAIN', 'RLE_DICTIONARY'],
      path_in_schema: [element.name],
      codec,
      num_values: BigInt(data.length),
      total_uncompressed_size: BigInt(size),
      total_compressed_size: BigInt(writer.offset - start),
      dictionary_page_offset: BigInt(start),
      data_page_offset: BigInt(dataStart),
    },
  };
}

function encode(columns: Typed[], metadata: Metadata, rowCount: number): Uint8Array {
  checkDistinct(columns.map(({ field }) => field.name));
  const storages = columns.map(({ field }) => storageOf(field));
  const arrowSchema = encodeSchema({ fields: storages.map(({ field }) => field), metadata });
  const writer = new ByteWriter();
  const parquet = new ParquetWriter({
    writer,
    schema: [
      { name: 'schema', num_children: columns.length },
      ...storages.flatMap(({ elements }) => elements),
    ],
    kvMetadata: Array.from(new Map(metadata).set(ARROW_SCHEMA, arrowSchema), ([key, value]) => ({
      key,
      value,
    })),
  });
  for (let first = 0; first < rowCount; first += GROUP_ROWS) {
    const length = Math.min(GROUP_ROWS, rowCount - first);
    const chunks = columns.flatMap(({ field: { name }, values, levels }, c) => {
      const { elements, convert } = storages[c];
      try {
        const data = Array.from({ length }, (_, row) => converted(convert, values[first + row]) ?? null);
        if (levels) return writeLevels(parquet, elements[0], levels, data);
        // Floats are written plain, because dictionary encoding would merge -0 with 0.
        const encoding = elements.some(({ type }) => type === 'DOUBLE' || type === 'FLOAT')
          ? 'PLAIN'
          : undefined;
        parquet.write({ columnData: [{ name, data, encoding }], rowGroupSize: length });
        return parquet.row_groups.pop()?.columns ?? [];
      } catch (error) {
        if (error instanceof ForelError) throw error;
        throw invalid(
          `the column ${show(name)} cannot be written as Parquet (${(error as Error).message}); write CSV`,
        );
      }
    });
    const size = chunks.reduce((sum, { meta_data }) => sum + (meta_data?.total_uncompressed_size ?? 0n), 0n);
    parquet.row_groups.push({ columns: chunks, total_byte_size: size, num_rows: BigInt(length) });
  }
  parquet.num_rows = BigInt(rowCount);
  parquet.finish();
  return writer.getBytes();
}

/**
 * Returns a function that writes the table with added columns. The existing columns are encoded now, so that an
 * unwritable one is refused before any clustering.
 */
export function parquetWriter({
  format,
  bytes,
  fields = [],
  rowCount,
}: Table): (added: Added[]) => Uint8Array[] {
  if (format === 'parquet' && bytes) return appender(bytes, rowCount);
  const [columns, metadata] = bytes ? fromArrow(bytes) : [fields.map(inferred)];
  return appender(encode(columns, metadata, rowCount), rowCount);
}
