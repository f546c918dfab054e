/** How Parquet stores each of Arrow's types. */
import { type Field as ArrowField, type DataType, Precision, Type, utf8 } from '@uwdata/flechette';
import type { SchemaElement } from 'hyparquet-writer';
import { spell } from '../table.ts';
import { converterOf, extensionOf } from './arrow.ts';
import { checkDistinct } from './parquet.ts';
import { type Convert, converted, eachField, eachItem } from './spelling.ts';

export interface Storage {
  /** The field as it will be read back. */
  field: ArrowField;
  /** The Parquet schema elements, depth first. */
  elements: SchemaElement[];
  /** From flechette's values to hyparquet-writer's. */
  convert: Convert;
}

type Leaf = [Omit<SchemaElement, 'name'>, Convert?];

const TEXT: Leaf[0] = { type: 'BYTE_ARRAY', converted_type: 'UTF8', logical_type: { type: 'STRING' } };
/** Parquet's time unit for each of Arrow's. Parquet has no seconds, so those become milliseconds. */
const UNITS = ['MILLIS', 'MILLIS', 'MICROS', 'NANOS'] as const;
const DAY = 86_400_000;

function daysOf(milliseconds: number): number {
  if (milliseconds % DAY) throw new Error('one of its dates has a time of day');
  return milliseconds / DAY;
}

/** The Parquet type and converter for a scalar Arrow type. Undefined for a nested type, or one that Parquet lacks. */
function leafOf(type: DataType): Leaf | undefined {
  switch (type.typeId) {
    case Type.Null:
      return [{ type: 'INT32', logical_type: { type: 'NULL' } }];
    case Type.Bool:
      return [{ type: 'BOOLEAN' }];
    case Type.Int: {
      // Only the legacy annotation: the writer gives the logical one a width of the wrong Thrift type.
      const plain = type.signed && type.bitWidth >= 32;
      const legacy = plain ? undefined : (`${type.signed ? '' : 'U'}INT_${type.bitWidth}` as const);
      return [{ type: type.bitWidth === 64 ? 'INT64' : 'INT32', converted_type: legacy }];
    }
    case Type.Float:
      if (type.precision !== Precision.HALF)
        return [{ type: type.precision === Precision.SINGLE ? 'FLOAT' : 'DOUBLE' }];
      return [{ type: 'FIXED_LEN_BYTE_ARRAY', type_length: 2, logical_type: { type: 'FLOAT16' } }];
    case Type.Decimal: {
      const { precision, scale, bitWidth } = type;
      if (scale < 0 || scale > precision) return undefined;
      const size = { type: 'FIXED_LEN_BYTE_ARRAY', type_length: bitWidth / 8 } as const;
      return [{ ...size, converted_type: 'DECIMAL', precision, scale }, BigInt];
    }
    case Type.Date:
      return [{ type: 'INT32', converted_type: 'DATE' }, daysOf];
    case Type.Time:
      return [
        {
          type: `INT${type.bitWidth}`,
          logical_type: { type: 'TIME', isAdjustedToUTC: false, unit: UNITS[type.unit] },
        },
        type.unit ? undefined : (seconds) => 1000 * seconds,
      ];
    case Type.Timestamp: {
      const isAdjustedToUTC = Boolean(type.timezone);
      return [
        { type: 'INT64', logical_type: { type: 'TIMESTAMP', isAdjustedToUTC, unit: UNITS[type.unit] } },
        type.unit ? undefined : (seconds) => 1000n * seconds,
      ];
    }
    case Type.Duration:
      return [{ type: 'INT64' }];
    case Type.Utf8:
    case Type.LargeUtf8:
    case Type.Utf8View:
      return [TEXT];
    case Type.Binary:
    case Type.LargeBinary:
    case Type.BinaryView:
      return [{ type: 'BYTE_ARRAY' }];
    case Type.FixedSizeBinary:
      return type.stride > 0 ? [{ type: 'FIXED_LEN_BYTE_ARRAY', type_length: type.stride }] : undefined;
  }
  return undefined;
}

/** How Parquet stores an Arrow field. A type that Parquet lacks, such as an interval or a union, is stored as text. */
export function storageOf(field: ArrowField, name = field.name, required = !field.nullable): Storage {
  const { type } = field;
  const head = { name, repetition_type: required ? 'REQUIRED' : 'OPTIONAL' } as const;
  const withChildren = (children: ArrowField[], outer = field): ArrowField => ({
    ...outer,
    type: { ...outer.type, children } as DataType,
  });
  const leaf = leafOf(type);
  if (leaf) {
    const element: SchemaElement = { ...head, ...leaf[0] };
    if (type.typeId === Type.Null) element.repetition_type = 'OPTIONAL';
    if (extensionOf(field) === 'arrow.uuid') element.logical_type = { type: 'UUID' };
    return { field, elements: [element], convert: leaf[1] };
  }
  switch (type.typeId) {
    case Type.Dictionary: {
      const plain = storageOf({ ...field, type: type.dictionary }, name, required);
      return leafOf(type.dictionary) ? { ...plain, field } : plain;
    }
    case Type.RunEndEncoded:
      return storageOf({ ...type.children[1], name: field.name, nullable: true }, name);
    case Type.Struct: {
      if (type.children.length === 0) break;
      checkDistinct(type.children.map((child) => child.name));
      const parts = type.children.map((child) => storageOf(child));
      return {
        field: withChildren(parts.map((part) => part.field)),
        elements: [{ ...head, num_children: parts.length }, ...parts.flatMap((part) => part.elements)],
        convert: eachField(parts.map((part) => [part.field.name, part.convert])),
      };
    }
    case Type.Map: {
      const [entries] = type.children;
      const [keys, values] = (entries.type as { children: ArrowField[] }).children;
      const [key, value] = [storageOf(keys, 'key', true), storageOf(values, 'value')];
      return {
        field: withChildren([withChildren([key.field, value.field], entries)]),
        elements: [
          { ...head, converted_type: 'MAP', logical_type: { type: 'MAP' }, num_children: 1 },
          { name: 'key_value', repetition_type: 'REPEATED', num_children: 2 },
          ...key.elements,
          ...value.elements,
        ],
        convert: eachItem(([k, v]) => ({
          key: converted(key.convert, k),
          value: converted(value.convert, v),
        })),
      };
    }
    case Type.List:
    case Type.LargeList:
    case Type.FixedSizeList:
    case Type.ListView:
    case Type.LargeListView: {
      const item = storageOf(type.children[0], 'element');
      return {
        field: withChildren([item.field]),
        elements: [
          { ...head, converted_type: 'LIST', logical_type: { type: 'LIST' }, num_children: 1 },
          { name: 'list', repetition_type: 'REPEATED', num_children: 1 },
          ...item.elements,
        ],
        convert: eachItem(item.convert),
      };
    }
  }
  const convert = converterOf(field);
  return {
    field: { name: field.name, type: utf8(), nullable: true, metadata: null } as unknown as ArrowField,
    elements: [{ ...head, ...TEXT, repetition_type: 'OPTIONAL' }],
    convert: (value) => spell(converted(convert, value)),
  };
}
