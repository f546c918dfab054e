/**
 * Thrift's compact protocol, in which a Parquet footer is written. Each value keeps its type, so a footer can be edited
 * with no loss of what is not understood. hyparquet's reader drops the types, and its writer guesses them.
 */
import { readVarInt, readZigZag, readZigZagBigInt } from 'hyparquet/src/thrift.js';
import type { ByteWriter } from 'hyparquet-writer';

export const [TRUE, FALSE, BYTE, I16, I32, I64, DOUBLE, BINARY, LIST, STRUCT] = [
  1, 2, 3, 4, 5, 6, 7, 8, 9, 12,
];

/** Each field's type and value, by its number. */
export type Struct = Map<number, [type: number, value: Value]>;
export interface List {
  type: number;
  items: Value[];
}
type Value = bigint | Uint8Array | List | Struct;

interface Reader {
  view: DataView;
  offset: number;
}

/** A boolean field's value is encoded in its type code, while a boolean in a list takes a byte. */
const isBoolean = (type: number): boolean => type === TRUE || type === FALSE;

function take(reader: Reader, length: number): Uint8Array {
  const { buffer, byteOffset } = reader.view;
  reader.offset += length;
  return new Uint8Array(buffer, byteOffset + reader.offset - length, length);
}

function readValue(reader: Reader, type: number): Value {
  if (type === I16 || type === I32 || type === I64) return readZigZagBigInt(reader);
  if (type === STRUCT) return readStruct(reader);
  if (type !== LIST) return take(reader, type === BINARY ? readVarInt(reader) : type === DOUBLE ? 8 : 1);
  const head = reader.view.getUint8(reader.offset++);
  const length = head >> 4 === 15 ? readVarInt(reader) : head >> 4;
  return { type: head & 15, items: Array.from({ length }, () => readValue(reader, head & 15)) };
}

export function readStruct(reader: Reader): Struct {
  const struct: Struct = new Map();
  for (let id = 0; ; ) {
    const head = reader.view.getUint8(reader.offset++);
    const type = head & 15;
    if (type === 0) return struct;
    id = head >> 4 ? id + (head >> 4) : readZigZag(reader);
    struct.set(id, [type, isBoolean(type) ? 0n : readValue(reader, type)]);
  }
}

function writeValue(writer: ByteWriter, type: number, value: Value): void {
  if (typeof value === 'bigint') writer.appendZigZag(value);
  else if (value instanceof Map) writeStruct(writer, value);
  else if (value instanceof Uint8Array) {
    if (type === BINARY) writer.appendVarInt(value.length);
    writer.appendBytes(value);
  } else {
    const { length } = value.items;
    writer.appendUint8((Math.min(length, 15) << 4) | value.type);
    if (length >= 15) writer.appendVarInt(length);
    for (const item of value.items) writeValue(writer, value.type, item);
  }
}

export function writeStruct(writer: ByteWriter, struct: Struct): void {
  let last = 0;
  for (const [id, [type, value]] of [...struct].sort(([a], [b]) => a - b)) {
    const near = id > last && id - last <= 15;
    writer.appendUint8(near ? ((id - last) << 4) | type : type);
    if (!near) writer.appendZigZag(id);
    if (!isBoolean(type)) writeValue(writer, type, value);
    last = id;
  }
  writer.appendUint8(0);
}

/** The structs in a field that is a list. Changes to the array change the field. */
export function structsAt(struct: Struct, id: number): Struct[] {
  return ((struct.get(id)?.[1] as List | undefined)?.items ?? []) as Struct[];
}

export function integerAt(struct: Struct, id: number): bigint {
  return (struct.get(id)?.[1] as bigint | undefined) ?? 0n;
}

export function textAt(struct: Struct, id: number): string {
  return new TextDecoder().decode(struct.get(id)?.[1] as Uint8Array | undefined);
}
