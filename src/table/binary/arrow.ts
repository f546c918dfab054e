/** Arrow's file and stream formats, which include Feather. */
import { CompressionType, type DataType, setCompressionCodec, Type, tableFromIPC } from '@uwdata/flechette';
import { decompress as unzstd } from 'fzstd';
import { decompress as unlz4 } from 'lz4js';
import { tableOf } from '../fields.ts';
import { checkLimit, checkShape } from '../limits.ts';
import { spellInstant, type Table } from '../table.ts';

function setCodecs(): void {
  let unpacked = 0;
  const codec = (
    unpack: (bytes: Uint8Array, size: number) => Uint8Array,
  ): Parameters<typeof setCompressionCodec>[1] => ({
    encode: (bytes) => bytes,
    decode(bytes, size): Uint8Array {
      unpacked += size;
      checkLimit('bytes when unpacked', unpacked);
      return unpack(bytes, size);
    },
  });
  setCompressionCodec(CompressionType.LZ4_FRAME, codec(unlz4));
  setCompressionCodec(
    CompressionType.ZSTD,
    codec((bytes, size) => unzstd(bytes, new Uint8Array(size))),
  );
}

function plainValue(value: unknown, type: DataType): unknown {
  if (type.typeId === Type.Timestamp && typeof value === 'bigint') return spellInstant(value, 3 * type.unit);
  // Elsewhere these are raw bytes.
  return value instanceof Uint8Array && 'children' in type ? [...value] : value;
}

export function readArrow(bytes: Uint8Array): Table {
  setCodecs();
  const options = { useBigInt: true, useDate: true, useBigIntTimestamp: true, useGeoJSON: true };
  // A copy starts on a boundary of eight bytes.
  const arrow = tableFromIPC(new Uint8Array(bytes), options);
  checkShape(arrow.numRows, arrow.numCols, 'numbers');
  const fields = arrow.schema.fields.map(({ name, type }, c) => ({
    name,
    data: Array.from(arrow.getChildAt(c), (value) => plainValue(value, type)),
  }));
  return tableOf('arrow', fields);
}
