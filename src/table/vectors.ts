/** Columns that hold a list of numbers in each row. */
import { show } from '../base/errors.ts';
import { checkShape, LIMITS } from './limits.ts';
import { isMissing, parseNumber } from './numbers.ts';
import { type Column, NEARLY_ALL, numberColumn, placeOf, type Table, tally } from './table.ts';

/** A row's list: empty if the value is missing, and undefined if it is not a list. */
export type List = ArrayLike<unknown> | undefined;

const NUMBER = String.raw`[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?`;
/**
 * Matches the start of a vector as JSON, Python, NumPy or PostgreSQL print it, or, without brackets, five numbers of
 * which the first has decimals.
 */
const OPENING = new RegExp(
  String.raw`^(\w*\(?[[({]\s*${NUMBER}[\s,;]+[-+.\dn]|(?=[-+]?\d*\.\d)(${NUMBER}([,;|] ?| +)){4}${NUMBER})`,
  'i',
);

/** A sparse vector as Spark prints one, with its size, indices and values. */
const SPARK = /^\((\d+), ?\[([\d, ]*)\], ?\[(.*)\]\)$/;

/** Expands a sparse vector. Undefined if it is malformed, or if `rowCount` such vectors would exceed the limits. */
function dense(size: number, indices: List, values: List, rowCount: number): List {
  const fits = size >= 1 && size <= LIMITS.columns && size * rowCount <= LIMITS.numbers;
  if (!fits || !indices || indices.length !== values?.length) return undefined;
  const list = new Float64Array(size);
  for (let at = 0; at < indices.length; at++) {
    const index = Number(indices[at]);
    if (!(index in list)) return undefined;
    list[index] = Number(values[at] ?? NaN);
  }
  return list;
}

/** The vectors that Spark saves as records, in which type 0 is sparse and 1 is dense. Absent unless some are sparse. */
export function sparseLists(records: readonly (Record<string, unknown> | null)[]): List[] | undefined {
  const isSpark = (record: object): boolean =>
    Object.keys(record).sort().join() === 'indices,size,type,values';
  if (!records.every((record) => !record || isSpark(record)) || !records.some((record) => record?.indices))
    return undefined;
  const lists = records.map((record) =>
    record?.indices
      ? dense(Number(record.size), record.indices as List, record.values as List, records.length)
      : ((record?.values ?? []) as List),
  );
  return lists.includes(undefined) ? undefined : lists;
}

export function looksLikeVector(cell: string): boolean {
  return OPENING.test(cell) || SPARK.test(cell);
}

function parseList(cell: string, rowCount: number): List {
  if (isMissing(cell)) return [];
  const sparse = SPARK.exec(cell);
  if (sparse) return dense(Number(sparse[1]), parseList(sparse[2], 1), parseList(sparse[3], 1), rowCount);
  const inside = /[[({]+([^\])}]*)/.exec(cell)?.[1] ?? cell;
  const items = inside.match(/[^\s,;|]+/g) ?? [];
  const values = Float64Array.from(items, (item) => parseNumber(item, '.'));
  return values.every((value, at) => !Number.isNaN(value) || isMissing(items[at])) ? values : undefined;
}

/** A column for each element, unless the lists' lengths vary, as those of tags do. */
export function vectorColumns(table: Table, name: string, lists: readonly List[]): Column[] | undefined {
  const lengths = lists.flatMap((list) => (list?.length === 0 ? [] : (list?.length ?? -1)));
  const [[length, count] = [0, 0]] = tally(lengths);
  if (length < 2 || (count < NEARLY_ALL * lengths.length && length < 16)) return undefined;
  checkShape(table.rowCount, length, 'numbers');
  const odd = lists.findIndex((list) => list?.length !== length && list?.length !== 0);
  const fault =
    odd < 0 ? undefined : `${placeOf(table, odd)} has no list of ${length} numbers in ${show(name)}`;
  return Array.from({ length }, (_, at) => {
    const values = new Float64Array(lists.length);
    for (let row = 0; row < lists.length; row++) values[row] = Number(lists[row]?.[at] ?? NaN);
    return numberColumn(`${name}[${at}]`, values, { vector: name, fault });
  });
}

function sparseFault(name: string): string {
  return `${show(name)} holds sparse vectors that are too wide, or not laid out as Spark's Parquet or CSV has them; they must be dense`;
}

/** The table's columns, with each that holds vectors as text parted into its elements. */
export function partVectors(table: Table): Column[] {
  const names = new Set(table.columns.map(({ name, vector }) => vector ?? name));
  return table.columns.flatMap((column) => {
    const { name } = column;
    // Mark the parts of a sparse vector that could not be expanded, or they would be taken for measurements.
    const stem = /^(.*)\.(indices|values|size|type)$/.exec(column.vector ?? name)?.[1];
    if (stem !== undefined && names.has(`${stem}.indices`) && names.has(`${stem}.values`))
      return Object.assign(column, { vector: stem, fault: sparseFault(stem) });
    const first = column.values ? undefined : column.cells.find((cell) => !isMissing(cell) && cell !== '[]');
    if (first === undefined || !looksLikeVector(first)) return column;
    const { cells } = column;
    const cut = cells.findIndex((cell) => /[\s,]\.\.\.[\s,]/.test(cell));
    if (cut >= 0) {
      const fault = `${placeOf(table, cut)} has a vector in ${show(name)} that was cut short with "..." when it was saved`;
      return { name, cells, vector: name, fault };
    }
    const parted = vectorColumns(
      table,
      name,
      cells.map((cell) => parseList(cell, cells.length)),
    );
    return parted ?? (SPARK.test(first) ? { name, cells, vector: name, fault: sparseFault(name) } : column);
  });
}
