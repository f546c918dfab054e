/** Parquet's `ARROW:schema` metadata, which holds what Parquet's own types cannot: zones, durations and categories. */
import { type Schema, Table, tableFromIPC, tableToIPC } from '@uwdata/flechette';

export const ARROW_SCHEMA = 'ARROW:schema';

/** Decodes the schema. An unreadable one gives undefined and no error, as the file can be read without it. */
export function decodeSchema(base64 = ''): Schema | undefined {
  try {
    const { schema } = tableFromIPC(Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0)));
    return schema.fields.length > 0 ? schema : undefined;
  } catch {
    return undefined;
  }
}

export function encodeSchema(schema: Schema): string {
  const bytes = tableToIPC(new Table(schema, []), { format: 'stream' }) as Uint8Array;
  return btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(''));
}
