import {
  type FileMetaData,
  type ParquetParsers,
  parquetMetadata,
  parquetReadObjects,
  parquetSchema,
} from 'hyparquet';
import { compressors } from 'hyparquet-compressors';
import { tableOf } from '../fields.ts';
import { checkLimit } from '../limits.ts';
import { type Field, spellInstant, type Table } from '../table.ts';

/** A `Date` would drop the digits after the millisecond. */
const AS_TEXT: Partial<ParquetParsers> = {
  timestampFromMicroseconds: (ticks) => spellInstant(ticks, 6),
  timestampFromNanoseconds: (ticks) => spellInstant(ticks, 9),
};

function checkSize({ num_rows, row_groups }: FileMetaData): void {
  const chunks = row_groups.flatMap(({ columns }) => columns.flatMap(({ meta_data }) => meta_data ?? []));
  const total = (key: 'total_uncompressed_size' | 'num_values'): number =>
    chunks.reduce((sum, chunk) => sum + Number(chunk[key]), 0);
  checkLimit('rows', Number(num_rows));
  checkLimit('bytes when unpacked', total('total_uncompressed_size'));
  checkLimit('numbers', total('num_values'));
}

export async function readFields(
  bytes: Uint8Array,
  parsers: Partial<ParquetParsers>,
): Promise<{ fields: Field[]; metadata: FileMetaData }> {
  const file = new Uint8Array(bytes).buffer;
  const metadata = parquetMetadata(file);
  checkSize(metadata);
  const fields: Field[] = [];
  for (const { element } of parquetSchema(metadata).children) {
    const { name } = element;
    const rows = await parquetReadObjects({
      file,
      metadata,
      compressors,
      parsers,
      utf8: false,
      columns: [name],
    });
    fields.push({ name, data: rows.map((row) => row[name]) });
  }
  return { fields, metadata };
}

export async function readParquet(bytes: Uint8Array): Promise<Table> {
  return tableOf('parquet', (await readFields(bytes, AS_TEXT)).fields, { parquet: bytes });
}
