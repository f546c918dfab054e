/** Groups columns of one kind by their names. A group is scaled by one factor, which keeps its proportions. */
import { words } from '../columns.ts';
import type { Column } from '../table.ts';

export interface Group {
  /** Columns without names may be of one kind or of many. */
  kind: 'vector' | 'coordinates' | 'series' | 'nameless' | 'single';
  columns: Column[];
}

const LATITUDE = /(^| )(lat|latitude)( |$)/;
const LONGITUDE = /(^| )(lon|lng|long|longitude)( |$)/;
const AXIS = /(?<=^| )([xyz]|easting|northing)(?=\d*( |$))/;
/** Matches the placeholder names that forel, R, pandas and spreadsheets give to unnamed columns. */
const NAMELESS = /^(V|([Cc]ol(umn)?|Unnamed:|Var|Field)[ _]?)?\d{1,3}$|^column \d+$/;
/** The fewest separate columns that count as an embedding. With fewer, rows may have about unit length by chance. */
const LEAST_EMBEDDING = 8;
const SAMPLE_ROWS = 200;

export const isLatitude = (name: string): boolean => LATITUDE.test(words(name));
export const isLongitude = (name: string): boolean => LONGITUDE.test(words(name));
export const axisOf = (name: string): string | undefined => AXIS.exec(words(name))?.[0];

function keyOf({ name, vector, geometry }: Column): string {
  if (vector !== undefined) return `vector ${vector}`;
  if (geometry || isLatitude(name) || isLongitude(name)) return 'degrees';
  if (NAMELESS.test(name)) return 'nameless';
  const stem = words(name).replace(/\d+/g, '#');
  if (axisOf(name)) return `axes ${words(name).replace(AXIS, '').replace(/\d+/g, '#')}`;
  return stem === words(name) ? 'single' : `series ${stem}`;
}

function kindOf(key: string, columns: Column[]): Group['kind'] {
  const names = columns.map(({ name }) => name);
  const [kind] = key.split(' ');
  if (kind === 'degrees') return names.some(isLatitude) && names.some(isLongitude) ? 'coordinates' : 'single';
  if (kind !== 'vector' && columns.length === 1) return 'single';
  if (kind === 'axes') return new Set(names.map(axisOf)).size > 1 ? 'coordinates' : 'series';
  return kind as Group['kind'];
}

export function groupsOf(columns: readonly Column[]): Group[] {
  const byKey = new Map<string, Column[]>();
  for (const column of columns) {
    const key = keyOf(column);
    if (!byKey.get(key)?.push(column)) byKey.set(key, [column]);
  }
  return [...byKey].flatMap(([key, members]): Group | Group[] => {
    const kind = kindOf(key, members);
    return kind === 'single'
      ? members.map((column) => ({ kind, columns: [column] }))
      : { kind, columns: members };
  });
}

/** Whether the group is a vector whose rows have about unit length, as an embedding's do. Zero rows do not count. */
export function isEmbedding({ kind, columns }: Group, rowCount: number): boolean {
  if (kind !== 'vector' && columns.length < LEAST_EMBEDDING) return false;
  const count = Math.min(rowCount, SAMPLE_ROWS);
  const rows = Array.from({ length: count }, (_, at) =>
    columns.map((column) => {
      const row = Math.floor((at * rowCount) / count);
      return column.values ? column.values[row] : Number(column.cells[row].replace(',', '.'));
    }),
  );
  const lengths = rows
    .map((row) => Math.sqrt(row.reduce((sum, x) => sum + x * x, 0)))
    .filter((length) => length > 0);
  // One-hot rows have unit length too.
  const dense = rows.some((row) => row.some((x) => x % 1));
  return dense && lengths.filter((length) => Math.abs(length - 1) <= 0.2).length > 0.95 * lengths.length;
}
