/** Excel's .xlsx. */
import { strFromU8, unzipSync } from 'fflate';
import readSheets from 'read-excel-file/universal';
import { invalid, show } from '../../base/errors.ts';
import { readDelimited } from '../delimited/read.ts';
import { tableOf } from '../fields.ts';
import { checkLimit, checkShape } from '../limits.ts';
import { looksNumeric } from '../numbers.ts';
import { type ReadOptions, spell, type Table } from '../table.ts';
import { foreignFormat } from './foreign.ts';

interface Sheet {
  sheet: string;
  data: unknown[][];
}

/** A sheet with under this share of the fullest one's numbers is taken for notes. */
const NOTES = 0.1;

/** The reader unpacks all, and fills each sheet's whole rectangle, so the limits are checked first. */
async function checkSize(bytes: Uint8Array): Promise<void> {
  let size = 0;
  const sheets = unzipSync(bytes, {
    filter({ name, originalSize }): boolean {
      size += originalSize;
      checkLimit('bytes when unpacked', size);
      return /^xl\/worksheets\/[^/]*\.xml$/.test(name);
    },
  });
  if (Object.keys(sheets).length === 0) throw await foreignFormat(bytes);
  for (const xml of Object.values(sheets)) {
    let [rows, columns] = [0, 0];
    for (const [, letters, row] of strFromU8(xml).matchAll(/\br="([A-Z]+)(\d+)"[^>/]*>/g)) {
      rows = Math.max(rows, Number(row));
      columns = Math.max(
        columns,
        [...letters].reduce((sum, letter) => 26 * sum + letter.charCodeAt(0) - 64, 0),
      );
    }
    checkShape(rows, columns, 'cells of text');
    checkLimit('rows in a sheet', rows);
  }
}

function chooseSheet(sheets: Sheet[], name?: string): Sheet {
  const list = (some: Sheet[]): string => some.map(({ sheet }) => show(sheet)).join(', ');
  if (name !== undefined) {
    const named = sheets.find(({ sheet }) => sheet.toLowerCase() === name.toLowerCase());
    if (!named) throw invalid(`there is no sheet ${show(name)}; the workbook has ${list(sheets)}`);
    return named;
  }
  if (sheets.length === 1) return sheets[0];
  const counts = sheets.map(({ data }) => data.flat().filter((value) => looksNumeric(spell(value))).length);
  const tables = sheets.filter((_, at) => counts[at] >= NOTES * Math.max(...counts));
  if (tables.length > 1)
    throw invalid(`several sheets may hold the rows: ${list(tables)}; keep one (or give --sheet)`);
  return tables[0];
}

export async function readWorkbook(bytes: Uint8Array, options: ReadOptions): Promise<Table> {
  await checkSize(bytes);
  const sheets: Sheet[] = await readSheets(bytes, { trim: false });
  const { sheet, data } = chooseSheet(sheets, options.sheet);
  // Titles, the header and footnotes are found as in text, with a line for each row.
  const oneLine = (value: unknown): string =>
    typeof value === 'number'
      ? String(value)
      : `"${spell(value).replace(/\s+/g, ' ').replaceAll('"', '""')}"`;
  const text = data.map((row) => row.map(oneLine).join('\t')).join('\n');
  const { columns, lines, notes } = readDelimited(
    { bytes, encoding: 'utf-8', text },
    { ...options, delimiter: '\t' },
  );
  const fields = columns.map(({ name }, c) => ({ name, data: lines.map((line) => data[line - 1][c]) }));
  if (sheets.length > 1) notes.unshift(`Read the sheet ${show(sheet)}; --sheet names another.`);
  return tableOf('workbook', fields, { lines, notes });
}
