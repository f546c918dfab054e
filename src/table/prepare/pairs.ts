/** A list of pairs: two columns that name the same things, and one number for each pair. */
import { words } from '../columns.ts';
import { looksNumeric } from '../numbers.ts';
import { type Column, type Table, unnamed } from '../table.ts';
import { reasonToLeaveOut } from './reasons.ts';

const MOST_COLUMNS = 6;
const LEAST_NAMES = 4;
const ENDS = /^(source target|from to)$/;

/** The row of each pair, and the count of names; or nothing if a pair repeats, or the columns name different things. */
function indexPairs(a: string[], b: string[], most: number): [Map<string, number>, number] | undefined {
  const [firsts, seconds] = [new Set<string>(), new Set<string>()];
  const rows = new Map<string, number>();
  for (let row = 0; row < a.length; row++) {
    firsts.add(a[row]);
    seconds.add(b[row]);
    if (rows.set(`${a[row]}\n${b[row]}`, row).size <= row || firsts.size > most) return undefined;
  }
  const shared = [...firsts].filter((name) => seconds.has(name)).length;
  const names = firsts.size + seconds.size - shared;
  return names >= LEAST_NAMES && names <= most && 2 * shared >= names ? [rows, names] : undefined;
}

/** The two columns of names, if the table is a list of pairs. */
export function pairColumns(table: Table): Column[] | undefined {
  const { columns, rowCount } = table;
  const indexed = columns.length > 3 && columns[0].name === unnamed(0) && columns[1].name !== unnamed(1);
  const [a, b, ...rest] = columns.slice(indexed ? 1 : 0);
  if (rest.length === 0 || columns.length > MOST_COLUMNS || a.vector !== undefined) return undefined;
  const first = [a, b].map((column) => String(column.values?.[0] ?? column.cells[0]));
  const named = !first.some(looksNumeric) || ENDS.test(words(`${a.name} ${b.name}`));
  if (!named && !first.every((cell) => /^\d+$/.test(cell))) return undefined;
  const index = indexPairs(a.cells, b.cells, named ? rowCount : Math.sqrt(2 * rowCount) + 1);
  const measured = index ? rest.filter((column) => !reasonToLeaveOut(table, column, true)) : [];
  if (!index || measured.length !== 1) return undefined;
  if (named) return [a, b];

  // Numbers may be the coordinates of a grid, so they must list every pair, with one value both ways.
  const [rows, names] = index;
  const [{ cells }] = measured;
  const own = new Set<string>();
  let pairs = 0;
  for (let row = 0; row < rowCount; row++) {
    const mirror = rows.get(`${b.cells[row]}\n${a.cells[row]}`);
    if (mirror === row) own.add(cells[row]);
    else if (mirror === undefined) pairs++;
    else if (cells[mirror] === cells[row]) pairs += 0.5;
  }
  return own.size <= 1 && pairs === (names * (names - 1)) / 2 ? [a, b] : undefined;
}
