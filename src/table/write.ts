import { writeNpy } from './binary/npy.ts';
import { csvOf, markForExcel } from './csv.ts';
import type { DecimalMark } from './numbers.ts';
import type { Added, Cell, Table } from './table.ts';
import { type Insertion, insertText } from './text.ts';

/** `'own'` is the format that a text file or an array came in. */
export type RowFormat = 'own' | 'CSV' | 'TSV' | 'Parquet';

/** `stem`, or the first of "stem_2", "stem_3" and so on that the table does not have. */
export function freeName(table: Table, stem: string): string {
  const names = [...(table.fields ?? table.columns).map(({ name }) => name), ...(table.source?.keys ?? [])];
  const taken = new Set(names.map((name) => name.toLowerCase()));
  let name = stem;
  for (let n = 2; taken.has(name); n++) name = `${stem}_${n}`;
  return name;
}

/** The values of the `rows` that were used, row-major, spread over all rows of the table; null for the others. */
export function byRow(table: Table, rows: Int32Array, values: ArrayLike<number>): (number | null)[] {
  const width = values.length / rows.length;
  const all = new Array<number | null>(table.rowCount * width).fill(null);
  for (let i = 0; i < rows.length; i++)
    for (let c = 0; c < width; c++) all[rows[i] * width + c] = values[i * width + c];
  return all;
}

/** A column for each of these names, from row-major values of the `rows` that were used. */
export function addedColumns(
  table: Table,
  rows: Int32Array,
  values: Int32Array | Float64Array,
  names = ['cluster'],
): Added[] {
  const all = byRow(table, rows, values);
  return names.map((name, c) => ({
    name: freeName(table, name),
    data: names.length === 1 ? all : all.filter((_, at) => at % names.length === c),
    whole: values instanceof Int32Array,
  }));
}

/** The file as it was read, with more values in each row. */
function inOwnFormat(table: Table, added: Added[], decimal?: DecimalMark): Uint8Array<ArrayBuffer> {
  const { source } = table;
  if (!source) return writeNpy(table, added);
  const { header, ends, joints, delimiter } = source;
  const written = (value: number | null): Cell[1] => {
    if (decimal !== ',' || delimiter === undefined || value === null || Number.isInteger(value)) return value;
    const text = String(value).replace('.', ',');
    return delimiter === ',' ? `"${text}"` : text;
  };
  const insertions = joints.map(
    ({ text, replaces }, row): Insertion => ({
      at: ends[row],
      text: text(added.map(({ name, data }) => [name, written(data[row])])),
      replaces,
    }),
  );
  if (header)
    insertions.unshift({ at: header.end, text: header.joint.text(added.map(({ name }) => [name, name])) });
  // A JSON object may list its names after its rows.
  if (header && header.end > ends[0]) insertions.sort((a, b) => a.at - b.at);
  return insertText(source, insertions);
}

/** Whether the table can be written back in the format that it was read from, as text and NumPy arrays can. */
export function hasOwnFormat({ source, format }: Table): boolean {
  return source !== undefined || format === 'npy';
}

type Chunks = Iterable<Uint8Array | string>;

/**
 * Returns a function that writes the table with added columns, using its `decimal` mark. Throws at once if the format
 * cannot hold the table. JSON can be written only in its own format.
 */
export async function tableWriter(
  table: Table,
  format: RowFormat = hasOwnFormat(table) ? 'own' : 'CSV',
  decimal?: DecimalMark,
): Promise<(added: Added[]) => Chunks> {
  if (format === 'own') return (added) => [inOwnFormat(table, added, decimal)];
  if (format === 'Parquet') return (await import('./binary/write-parquet.ts')).parquetWriter(table);
  return (added) => {
    const fields = [...(table.fields ?? []), ...added];
    return csvOf(
      fields,
      format === 'TSV' ? '\t' : ',',
      table.format === 'workbook' ? markForExcel(fields) : '',
    );
  };
}

export async function writeTable(table: Table, added: Added[], format?: RowFormat): Promise<Chunks> {
  return (await tableWriter(table, format))(added);
}
