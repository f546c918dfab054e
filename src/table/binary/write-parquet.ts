import { type ColumnSource, parquetWriteBuffer, type SchemaElement } from 'hyparquet-writer';
import { listOf } from '../fields.ts';
import { type Added, type Field, spell, type Table } from '../table.ts';
import { readFields } from './parquet.ts';

interface Contents {
  fields: Field[];
  /** Depth first, without the root. */
  elements: SchemaElement[];
  kvMetadata?: { key: string; value?: string }[];
}

const AS_STORED = {
  timestampFromMicroseconds: (ticks: bigint): bigint => ticks,
  timestampFromNanoseconds: (ticks: bigint): bigint => ticks,
};
const TYPES: Readonly<Record<string, Omit<SchemaElement, 'name'>>> = {
  number: { type: 'DOUBLE' },
  bigint: { type: 'INT64' },
  boolean: { type: 'BOOLEAN' },
  date: { type: 'INT64', converted_type: 'TIMESTAMP_MILLIS' },
  list: { converted_type: 'LIST', num_children: 1 },
  text: { type: 'BYTE_ARRAY', converted_type: 'UTF8' },
};
const LIST_OF_NUMBERS: SchemaElement[] = [
  { name: 'list', repetition_type: 'REPEATED', num_children: 1 },
  { name: 'element', type: 'DOUBLE', repetition_type: 'OPTIONAL' },
];

function kindOf(value: unknown): string {
  if (value instanceof Date) return 'date';
  const list = listOf(value);
  return list && typeof list[0] !== 'bigint' ? 'list' : typeof value;
}

/** A column of one of `TYPES` keeps it, and any other becomes text. */
function inferred(table: Table): Contents {
  const elements: SchemaElement[] = [];
  const fields = (table.fields ?? []).map(({ name, data: given }) => {
    const data = Array.from(given, (value) => value ?? null);
    const [first, other] = new Set(data.filter((value) => value !== null).map(kindOf));
    const kind = other === undefined && first in TYPES ? first : 'text';
    elements.push(
      { name, repetition_type: 'OPTIONAL', ...TYPES[kind] },
      ...(kind === 'list' ? LIST_OF_NUMBERS : []),
    );
    const convert = { text: spell, list: (value: unknown) => Array.from(value as number[]) }[kind];
    return { name, data: convert ? data.map((value) => (value === null ? null : convert(value))) : data };
  });
  return { fields, elements };
}

async function stored(bytes: Uint8Array): Promise<Contents> {
  const { fields, metadata } = await readFields(bytes, AS_STORED);
  // The stored Arrow schema would lack the new column.
  const kvMetadata = metadata.key_value_metadata?.filter(({ key }) => key !== 'ARROW:schema');
  return { fields, elements: metadata.schema.slice(1) as SchemaElement[], kvMetadata };
}

/** The table with more columns. A Parquet file keeps its schema. */
export async function writeParquet(table: Table, added: Added[]): Promise<Uint8Array> {
  const { fields, elements, kvMetadata } = table.parquet ? await stored(table.parquet) : inferred(table);
  const schema: SchemaElement[] = [
    { name: 'schema', num_children: fields.length + added.length },
    ...elements,
    ...added.map(
      ({ name, whole }): SchemaElement => ({
        name,
        type: whole ? 'INT32' : 'DOUBLE',
        repetition_type: 'OPTIONAL',
      }),
    ),
  ];
  return new Uint8Array(
    parquetWriteBuffer({ columnData: [...fields, ...added] as ColumnSource[], schema, kvMetadata }),
  );
}
