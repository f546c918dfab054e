/** Excel's .xlsx. */
import readSheets from 'read-excel-file/universal';
import { invalid, show } from '../../base/errors.ts';
import { readDelimited } from '../delimited/read.ts';
import { tableOf } from '../fields.ts';
import { looksNumeric } from '../numbers.ts';
import { type ReadOptions, spell, type Table } from '../table.ts';
import { foreignFormat } from './foreign.ts';
import { checkSize, correctTimes, sheetParts, unzip } from './workbook-xml.ts';

interface Sheet {
  sheet: string;
  data: unknown[][];
}

/** A sheet is ignored as notes if its count of numbers is below this share of the fullest sheet's. */
const MIN_SHEET_SHARE = 0.1;

function chooseSheet(sheets: Sheet[], name?: string): Sheet {
  const list = (some: Sheet[]): string => some.map(({ sheet }) => show(sheet)).join(', ');
  if (name !== undefined) {
    const named = sheets.find(({ sheet }) => sheet.toLowerCase() === name.toLowerCase());
    if (!named) throw invalid(`there is no sheet ${show(name)}; the workbook has ${list(sheets)}`);
    return named;
  }
  if (sheets.length === 1) return sheets[0];
  const counts = sheets.map(({ data }) => data.flat().filter((value) => looksNumeric(spell(value))).length);
  const tables = sheets.filter((_, at) => counts[at] >= MIN_SHEET_SHARE * Math.max(...counts));
  if (tables.length > 1)
    throw invalid(`several sheets may hold the rows: ${list(tables)}; keep one (or give --sheet)`);
  return tables[0];
}

export async function readWorkbook(bytes: Uint8Array, options: ReadOptions): Promise<Table> {
  const parts = unzip(bytes);
  const xmls = sheetParts(parts);
  if (!xmls.some(Boolean)) throw await foreignFormat(bytes);
  checkSize(xmls);
  const sheets: Sheet[] = await readSheets(bytes, { trim: false });
  const chosen = chooseSheet(sheets, options.sheet);
  const { sheet, data } = chosen;
  correctTimes(data, xmls[sheets.indexOf(chosen)], parts['xl/styles.xml']);
  // The sheet is turned into TSV, so that the CSV reader finds its titles, header and footnotes.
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
