/** Adds columns to a Parquet file. Its bytes stay as they are up to the footer; the new chunks and a new footer follow. */
import { field, float64, int32 } from '@uwdata/flechette';
import { ByteWriter, ParquetWriter, type SchemaElement } from 'hyparquet-writer';
import { invalid } from '../../base/errors.ts';
import type { Added } from '../table.ts';
import { ARROW_SCHEMA, decodeSchema, encodeSchema } from './arrow-schema.ts';
import { BINARY, integerAt, readStruct, type Struct, structsAt, textAt, writeStruct } from './thrift.ts';

/** Field ids of FileMetaData and RowGroup in parquet.thrift. */
const FILE = { schema: 2, rows: 3, groups: 4, metadata: 5, orders: 7, encryption: 8 };
const GROUP = { columns: 1, size: 2, rows: 3, packedSize: 6, ordinal: 7 };
/** The field id of a SchemaElement's `num_children`. */
const CHILDREN = 5;
/** The field ids of a KeyValue. */
const [KEY, VALUE] = [1, 2];
const MAGIC = new TextEncoder().encode('PAR1');

/** The parts of pandas', Spark's and Avro's schemas that list the columns. */
interface Listing {
  columns: object[];
  column_indexes?: object[];
  fields: object[];
}

function listInPandas({ columns, column_indexes: levels = [] }: Listing, { name, whole, data }: Added): void {
  // Column names that were numbers or dates now include a string, so their type must become text.
  for (const level of levels as { pandas_type: string }[]) {
    if (!/^(unicode|object|mixed)/.test(level.pandas_type))
      Object.assign(level, { pandas_type: 'unicode', numpy_type: 'object', metadata: null });
  }
  const type = whole ? 'int32' : 'float64';
  columns.push({
    name: levels.length > 1 ? `('${name}'${", ''".repeat(levels.length - 1)})` : name,
    field_name: name,
    pandas_type: type,
    // Without the nullable type, pandas turns integers into floats when one is missing.
    numpy_type: whole && data.includes(null) ? 'Int32' : type,
    metadata: null,
  });
}

function listInSpark({ fields }: Listing, { name, whole }: Added): void {
  fields.push({ name, type: whole ? 'integer' : 'double', nullable: true, metadata: {} });
}

function listInAvro({ fields }: Listing, { name, whole }: Added): void {
  fields.push({ name, type: ['null', whole ? 'int' : 'double'], default: null });
}

/**
 * For each metadata key that holds a schema, the function that adds a column to it. Those programs trust their schema
 * over the file's own.
 */
const LISTINGS = new Map([
  ['pandas', listInPandas],
  ['org.apache.spark.sql.parquet.row.metadata', listInSpark],
  ['parquet.avro.schema', listInAvro],
  ['avro.schema', listInAvro],
]);

/** A metadata value with the new columns added. Undefined if the value is not a readable schema. */
function listing(key: string, value: string, added: Added[]): string | undefined {
  const schema = key === ARROW_SCHEMA && decodeSchema(value);
  if (schema) {
    const fields = [
      ...schema.fields,
      ...added.map(({ name, whole }) => field(name, whole ? int32() : float64())),
    ];
    const pairs = [...(schema.metadata ?? [])].map(([k, v]) => [k, listing(k, v, added) ?? v] as const);
    return encodeSchema({ ...schema, fields, metadata: new Map(pairs) });
  }
  const list = LISTINGS.get(key);
  try {
    const parsed = list && JSON.parse(value);
    for (const column of added) list?.(parsed, column);
    return JSON.stringify(parsed);
  } catch {
    return undefined;
  }
}

/** Reads the footer. A Parquet file ends with its footer, the footer's length and the magic bytes. */
function footerOf(bytes: Uint8Array): [footer: Struct, start: number] {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const start = bytes.length - 8 - view.getUint32(bytes.length - 8, true);
  return [readStruct({ view, offset: start }), start];
}

/**
 * Encodes the new columns in row groups of the given `sizes`, at the file offset `start`. Returns their chunks, and a
 * footer that lists only them.
 */
function encodeAdded(added: Added[], sizes: number[], start: number): [chunks: Uint8Array, footer: Struct] {
  const writer = new ByteWriter();
  writer.offset = start - MAGIC.length;
  const elements = added.map(
    ({ name, whole }): SchemaElement => ({
      name,
      type: whole ? 'INT32' : 'DOUBLE',
      repetition_type: 'OPTIONAL',
    }),
  );
  const parquet = new ParquetWriter({
    writer,
    schema: [{ name: 'schema', num_children: added.length }, ...elements],
  });
  parquet.write({ columnData: added.map(({ name, data }) => ({ name, data })), rowGroupSize: sizes });
  parquet.finish();
  const bytes = writer.getBytes();
  const [footer, end] = footerOf(bytes);
  return [bytes.subarray(MAGIC.length, end), footer];
}

function increase(struct: Struct, id: number, by: bigint): void {
  const entry = struct.get(id);
  if (entry) entry[1] = integerAt(struct, id) + by;
}

const rowsOf = (group: Struct): number => Number(integerAt(group, GROUP.rows));

function append(bytes: Uint8Array, added: Added[]): Uint8Array[] {
  const [footer, start] = footerOf(bytes);
  const groups = structsAt(footer, FILE.groups).filter((group) => rowsOf(group) > 0);
  const [chunks, ours] = encodeAdded(added, groups.map(rowsOf), start);
  const schema = structsAt(footer, FILE.schema);
  increase(schema[0], CHILDREN, BigInt(added.length));
  schema.push(...structsAt(ours, FILE.schema).slice(1));
  structsAt(footer, FILE.orders).push(...structsAt(ours, FILE.orders));
  increase(footer, FILE.rows, integerAt(ours, FILE.rows) - integerAt(footer, FILE.rows));
  const all = structsAt(footer, FILE.groups);
  all.length = 0;
  for (const [at, our] of structsAt(ours, FILE.groups).entries()) {
    const group = groups[at];
    structsAt(group, GROUP.columns).push(...structsAt(our, GROUP.columns));
    for (const id of [GROUP.size, GROUP.packedSize]) increase(group, id, integerAt(our, id));
    // Empty groups are left out, so the others' places may have changed.
    group.delete(GROUP.ordinal);
    all.push(group);
  }
  for (const pair of structsAt(footer, FILE.metadata)) {
    const value = listing(textAt(pair, KEY), textAt(pair, VALUE), added);
    if (value) pair.set(VALUE, [BINARY, new TextEncoder().encode(value)]);
  }
  const tail = new ByteWriter();
  writeStruct(tail, footer);
  tail.appendUint32(tail.offset);
  return [bytes.subarray(0, start), chunks, tail.getBytes(), MAGIC];
}

/** Returns a function that adds columns to the file. Throws at once if the file cannot take them. */
export function appender(bytes: Uint8Array, rowCount: number): (added: Added[]) => Uint8Array[] {
  const [footer] = footerOf(bytes);
  if (footer.has(FILE.encryption))
    throw invalid('the Parquet file is signed or encrypted, so it cannot take a new column; write CSV');
  if (structsAt(footer, FILE.groups).reduce((sum, group) => sum + rowsOf(group), 0) !== rowCount)
    throw invalid('the Parquet file is damaged: its row groups miscount its rows');
  return (added) => append(bytes, added);
}
