/** Tables of typed values: those of binary files, and a program's own records. */
import { invalid, show } from '../base/errors.ts';
import { checkShape } from './limits.ts';
import { type Column, type Field, numberColumn, Spelt, spell, type Table, unnamed } from './table.ts';
import { type List, sparseLists, vectorColumns } from './vectors.ts';

type Fields = Record<string, unknown>;

const isAbsent = (value: unknown): boolean => value === null || value === undefined;
const isNumber = (value: unknown): boolean => typeof value === 'number' || typeof value === 'bigint';
const isDecimal = (value: unknown): boolean => value instanceof Spelt && !value.kind && isNumber(value.value);
const isTime = (value: unknown): boolean => value instanceof Spelt && value.kind !== undefined;
const isFraction = (value: unknown): boolean => typeof value === 'number' && !Number.isInteger(value);
const isRecord = (value: unknown): value is Fields =>
  typeof value === 'object' &&
  value !== null &&
  !(Symbol.iterator in value || value instanceof Date || value instanceof Spelt);

/** The value as a list of numbers, or undefined if it is not one. A Uint8Array is raw bytes, and not a list. */
function listOf(value: unknown): List {
  if (isAbsent(value)) return [];
  if (Array.isArray(value))
    return value.every((item) => isNumber(item) || isAbsent(item) || isDecimal(item)) ? value : undefined;
  return ArrayBuffer.isView(value) && !(value instanceof Uint8Array) ? (value as Float64Array) : undefined;
}

function fieldsOf(records: readonly unknown[], nameOf: (key: string) => string): Field[] {
  const keys = new Set<string>();
  for (const record of records) for (const key of Object.keys(record ?? {})) keys.add(key);
  checkShape(records.length, keys.size, 'numbers');
  return Array.from(keys, (key) => ({
    name: nameOf(key),
    data: records.map((record) => (record as Fields | undefined)?.[key]),
  }));
}

function pointColumns(points: readonly unknown[], projected?: boolean): Column[] {
  return ['longitude', 'latitude'].map((name, axis) => {
    const at = (point: unknown): number =>
      (point as { coordinates: number[] } | null)?.coordinates[axis] ?? NaN;
    return numberColumn(name, Float64Array.from(points, at), { geometry: true, projected });
  });
}

/** The value to cluster: a `Spelt` is unwrapped, unless it is a time or a duration. */
function clustered(value: unknown): unknown {
  return value instanceof Spelt && !value.kind ? value.value : value;
}

/** Nested fields get dotted names, and each element of a vector gets a column, as in JSON. */
function columnsOf(table: Table, { name, data, projected }: Field): Column[] {
  if (data instanceof Float64Array) return [numberColumn(name, data)];
  const all = Array.from(data, clustered);
  const present = all.filter((value) => !isAbsent(value));
  const numbers = (): Float64Array => Float64Array.from(all, (value) => Number(value ?? NaN));
  if (present.every(isNumber)) return [numberColumn(name, numbers())];
  if (present.every(isTime)) return [{ name, cells: all.map(spell), values: numbers(), temporal: true }];
  if (present.every(isRecord)) {
    if (present.every(({ type, coordinates }) => type === 'Point' && coordinates))
      return pointColumns(all, projected);
    const lists = sparseLists(all as (Fields | null)[]);
    const vector = lists && vectorColumns(table, `${name}.values`, lists);
    return vector ?? fieldsOf(all, (key) => `${name}.${key}`).flatMap((field) => columnsOf(table, field));
  }
  const vector = present.some(listOf) && vectorColumns(table, name, all.map(listOf));
  return (
    vector || [{ name, cells: all.map((value) => spell(value).trim()), literal: present.some(isFraction) }]
  );
}

export function tableOf(format: Table['format'], fields: Field[], facts?: Partial<Table>): Table {
  const rowCount = fields[0]?.data.length ?? 0;
  const lines = Array.from({ length: rowCount }, (_, row) => row + 1);
  const table: Table = { format, columns: [], fields, rowCount, lines, notes: [], ...facts };
  table.columns = fields.flatMap((field) => columnsOf(table, field));
  checkShape(rowCount, table.columns.length, 'numbers');
  return table;
}

/** Reads records that are all objects, or all arrays of values. */
export function readRecords(records: readonly unknown[]): Table {
  const named = isRecord(records[0]);
  const odd = records.findIndex(
    (record) => typeof record !== 'object' || !record || isRecord(record) !== named,
  );
  if (odd >= 0) throw invalid(`record ${odd} is ${show(records[odd])}; all must be objects, or all arrays`);
  return tableOf(
    'records',
    fieldsOf(records, (key) => (named ? key : unnamed(Number(key)))),
  );
}
