/** Columns that hold a list of numbers in each row. */
import { show } from '../base/errors.ts';
import { checkShape } from './limits.ts';
import { isMissing, parseNumber } from './numbers.ts';
import { type Column, NEARLY_ALL, numberColumn, placeOf, type Table, tally } from './table.ts';

/** A row's list: empty where it is missing, and absent where something else stands. */
export type List = ArrayLike<unknown> | undefined;

const NUMBER = String.raw`[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?`;
/** As JSON, Python, NumPy and PostgreSQL print one; or, with no brackets, five numbers that start with a fraction. */
const OPENING = new RegExp(
  String.raw`^(\w*\(?[[({]\s*${NUMBER}[\s,;]+[-+.\dn]|(?=[-+]?\d*\.\d)(${NUMBER}([,;|] ?| +)){4}${NUMBER})`,
  'i',
);

export function looksLikeVector(cell: string): boolean {
  return OPENING.test(cell);
}

function parseList(cell: string): List {
  if (isMissing(cell)) return [];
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

/** The table's columns, with each that holds vectors as text parted into its elements. */
export function partVectors(table: Table): Column[] {
  return table.columns.flatMap((column) => {
    const first = column.values ? undefined : column.cells.find((cell) => !isMissing(cell) && cell !== '[]');
    if (first === undefined || !looksLikeVector(first)) return column;
    const { name, cells } = column;
    const cut = cells.findIndex((cell) => /[\s,]\.\.\.[\s,]/.test(cell));
    if (cut < 0) return vectorColumns(table, name, cells.map(parseList)) ?? column;
    const fault = `${placeOf(table, cut)} has a vector in ${show(name)} that was cut short with "..." when it was saved`;
    return { name, cells, vector: name, fault };
  });
}
