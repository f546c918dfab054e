/** Adds columns to a Parquet file. Its bytes stay as they are up to the footer; the new chunks and a new footer follow. */
import { field, float64, int32 } from '@uwdata/flechette';
import { ByteWriter, ParquetWriter, type SchemaElement } from 'hyparquet-writer';
import { invalid } from '../../base/errors.ts';
import type { Added } from '../table.ts';
import { ARROW_SCHEMA, decodeSchema, encodeSchema } from './arrow-schema.ts';
import { BINARY, integerAt, readStruct, type Struct, structsAt, textAt, writeStruct } from './thrift.ts';

/** The numbers that parquet.thrift gives these fields. */
const FILE = { schema: 2, rows: 3, groups: 4, metadata: 5, orders: 7, encryption: 8 };
const GROUP = { columns: 1, size: 2, rows: 3, packedSize: 6, ordinal: 7 };
const [CHILDREN, KEY, VALUE] = [5, 1, 2];
const MAGIC = new TextEncoder().encode('PAR1');

/** The parts of pandas', Spark's and Avro's schemas that list the columns. */
interface Listing {
  columns: object[];
  column_indexes?: object[];
  fields: object[];
}

function listInPandas({ columns, column_indexes: levels = [] }: Listing, { name, whole, data }: Added): void {
  // The columns' names, if they were numbers or dates, now have a word among them.
  for (const level of levels as { pandas_type: string }[]) {
    if (!/^(unicode|object|mixed)/.test(level.pandas_type))
      Object.assign(level, { pandas_type: 'unicode', numpy_type: 'object', metadata: null });
  }
  const type = whole ? 'int32' : 'float64';
  columns.push({
    name: levels.length > 1 ? `('${name}'${", ''".repeat(levels.length - 1)})` : name,
    field_name: name,
    pandas_type: type,
    // Only the nullable type keeps labels whole beside a gap.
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

/** By metadata key. Their readers trust these schemas over the file's own. */
const LISTINGS = new Map([
  ['pandas', listInPandas],
  ['org.apache.spark.sql.parquet.row.metadata', listInSpark],
  ['parquet.avro.schema', listInAvro],
  ['avro.schema', listInAvro],
]);

/** A metadata value with the new columns in it. Absent if it is no schema, or cannot be read as one. */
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

/** A file ends with its footer, the footer's length and the magic word. */
function footerOf(bytes: Uint8Array): [footer: Struct, start: number] {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const start = bytes.length - 8 - view.getUint32(bytes.length - 8, true);
  return [readStruct({ view, offset: start }), start];
}

/** The chunks of the new columns, to stand at `start` in row groups of these sizes, and a footer for them alone. */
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

/** Refuses a file that cannot take more columns. Else gives the function that adds them. */
export function appender(bytes: Uint8Array, rowCount: number): (added: Added[]) => Uint8Array[] {
  const [footer] = footerOf(bytes);
  if (footer.has(FILE.encryption))
    throw invalid('the Parquet file is signed or encrypted, so it cannot take a new column; write CSV');
  if (structsAt(footer, FILE.groups).reduce((sum, group) => sum + rowsOf(group), 0) !== rowCount)
    throw invalid('the Parquet file is damaged: its row groups miscount its rows');
  return (added) => append(bytes, added);
}
