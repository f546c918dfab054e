/** Arrow's file and stream formats, which include Feather. */
/// <reference path="./flechette.d.ts" />
import {
  type Field as ArrowField,
  type Table as ArrowTable,
  CompressionType,
  Endianness,
  IntervalUnit,
  Type,
} from '@uwdata/flechette';
import { setCompressionCodec } from '@uwdata/flechette/src/compression.js';
import { decodeIPC } from '@uwdata/flechette/src/decode/decode-ipc.js';
import { createTable } from '@uwdata/flechette/src/decode/table-from-ipc.js';
import { decompress as unzstd } from 'fzstd';
import { decompress as unlz4 } from 'lz4js';
import { invalid, show } from '../../base/errors.ts';
import { tableOf } from '../fields.ts';
import { checkLimit, checkShape } from '../limits.ts';
import { spell, type Table } from '../table.ts';
import { startsWith } from './foreign.ts';
import { geometriesIn } from './geometries.ts';
import {
  type Convert,
  converted,
  decimalOf,
  eachField,
  eachItem,
  geometryOf,
  intervalText,
  jsonOf,
  timeOf,
  timestampText,
  uuidText,
} from './spelling.ts';

const EXTENSIONS = new Map<string | undefined, Convert>([
  ['geoarrow.wkb', geometryOf],
  ['arrow.uuid', uuidText],
  ['arrow.json', jsonOf],
]);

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

/** The table with its values as stored: ticks, unscaled decimals and well-known binary. Dates are in milliseconds. */
export function decodeArrow(bytes: Uint8Array, useGeoJSON = false): ArrowTable {
  setCodecs();
  const options = { useBigInt: true, useBigIntTimestamp: true, useDecimalInt: true, useGeoJSON };
  // Copied, because the decoder needs 8-byte alignment.
  const messages = decodeIPC(new Uint8Array(bytes));
  if (messages.schema?.endianness === Endianness.Big)
    throw invalid('the Arrow file is big-endian; read it with pyarrow, and save it again');
  // Unlike a stream, a file may have its dictionaries after its rows, where polars puts them.
  if (startsWith(bytes, 'ARROW1')) messages.dictsBeforeRecord = undefined;
  return createTable(messages, options);
}

export const extensionOf = ({ metadata }: ArrowField): string | undefined =>
  metadata?.get('ARROW:extension:name');

/** The converter from a field's stored values to the values of a `Table`. */
export function converterOf(field: ArrowField): Convert {
  const { type } = field;
  const known = EXTENSIONS.get(extensionOf(field));
  if (known) return known;
  switch (type.typeId) {
    case Type.Decimal:
      return (units) => decimalOf(BigInt(units), type.scale);
    case Type.Date:
      return (milliseconds) => timestampText(BigInt(milliseconds), 3);
    case Type.Time:
      return (ticks) => timeOf(ticks, 3 * type.unit);
    case Type.Duration:
      return (ticks) => timeOf(ticks, 3 * type.unit, 'duration');
    case Type.Timestamp:
      return (ticks) => timestampText(ticks, 3 * type.unit, Boolean(type.timezone));
    case Type.Interval:
      if (type.unit === IntervalUnit.YEAR_MONTH) return (months) => intervalText(months, 0, 0, 0);
      if (type.unit === IntervalUnit.DAY_TIME) return ([days, ticks]) => intervalText(0, days, ticks, 3);
      return ([months, days, ticks]) => intervalText(months, days, ticks, 9);
    case Type.Dictionary:
      return converterOf({ ...field, type: type.dictionary });
    case Type.RunEndEncoded:
      return converterOf(type.children[1]);
    case Type.Struct:
      return eachField(type.children.map((child) => [child.name, converterOf(child)]));
    case Type.Map: {
      const [key, value] = (type.children[0].type as { children: ArrowField[] }).children.map(converterOf);
      return (pairs: unknown[][]) =>
        Object.fromEntries(pairs.map(([k, v]) => [spell(converted(key, k)), converted(value, v)]));
    }
    case Type.Union:
      // A decoded value does not say which member of the union it belongs to, so it cannot be converted.
      if (type.children.some((child) => !('children' in child.type) && converterOf(child)))
        throw invalid(
          `${show(field.name)} is a union with times or decimals, which is not read; give it one type`,
        );
      return undefined;
  }
  if (!('children' in type)) return undefined;
  const item = converterOf(type.children[0]);
  // A list of uint8 becomes a plain array, because the rest of the code treats a Uint8Array as raw bytes.
  return item ? eachItem(item) : (list) => (list instanceof Uint8Array ? [...list] : list);
}

export function readArrow(bytes: Uint8Array): Table {
  const arrow = decodeArrow(bytes);
  checkShape(arrow.numRows, arrow.numCols, 'numbers');
  const geometry = geometriesIn(arrow.schema.metadata);
  const fields = arrow.schema.fields.map((field, c) => {
    const { binary, projected } = geometry(field.name, field.metadata);
    // flechette has the only reader of well-known text.
    const column = (extensionOf(field) === 'geoarrow.wkt' ? decodeArrow(bytes, true) : arrow).getChildAt(c);
    const data = eachItem(binary ? geometryOf : converterOf(field))(column) as unknown[];
    return { name: field.name, data, projected };
  });
  return tableOf('arrow', fields, { bytes });
}
