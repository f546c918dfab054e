/** The main output as rows: the file's own, with their clusters or new coordinates. */
import { extname } from 'node:path';
import { invalid } from '../../base/errors.ts';
import { readTable } from '../../table/read.ts';
import type { Added, ReadOptions, Table } from '../../table/table.ts';
import { addedColumns, hasOwnFormat, type RowFormat, tableWriter } from '../../table/write.ts';
import { formatNamed, wrongFormat } from '../files/formats.ts';
import type { OutputSettings } from '../files/plan.ts';
import { checkReplaceable } from '../files/replacing.ts';
import type { Chunks } from '../files/write.ts';
import { type Input, inFile } from '../input/load.ts';
import { sayOf } from '../process/messages.ts';
import { isEarlierRows } from './earlier.ts';
import { placesOf, pointsText } from './geojson.ts';

/** The formats that the table can come back in, by name. */
function formatsOf({ source, format, columns }: Table): Record<string, RowFormat> {
  if (format === 'json') {
    const geo = columns.some(({ geometry }) => geometry);
    return { [source?.lined ? 'JSON Lines' : 'JSON']: 'own', ...(geo && { GeoJSON: 'own' }) };
  }
  if (!source)
    return { CSV: 'CSV', TSV: 'TSV', Parquet: 'Parquet', ...(format === 'npy' && { NumPy: 'own' }) };
  const { delimiter } = source;
  return {
    CSV: delimiter === ',' || delimiter === ';' ? 'own' : 'CSV',
    TSV: delimiter === '\t' ? 'own' : 'TSV',
  };
}

function chooseFormat({ file, table }: Input, flag: string, path = ''): RowFormat | 'GeoJSON' {
  const named = formatNamed(path);
  // NumPy output is binary, which suits neither a terminal nor a file named as text, so it is the default only with
  // --out-dir.
  const own = flag === '--out-dir' ? hasOwnFormat(table) : table.source !== undefined;
  const alike = extname(path) === extname(file.replace(/\.gz$/i, ''));
  if (named === undefined || (own && alike)) return own ? 'own' : 'CSV';
  const formats = formatsOf(table);
  if (formats[named]) return formats[named];
  if (/\.geojson$/i.test(path)) return 'GeoJSON';
  if (named !== 'JSON') throw wrongFormat(flag, path, Object.keys(formats));
  throw invalid(`${wrongFormat(flag, path, Object.keys(formats)).message}, or add --json`);
}

/**
 * Checks, before any clustering, that the rows can be written to `path`. Returns the function that encodes them, given
 * row-major values for the new columns.
 */
export async function planRows(
  input: Input,
  path: string | undefined,
  settings: OutputSettings & ReadOptions,
  names = ['cluster'],
): Promise<(values: Int32Array | Float64Array) => Promise<Chunks>> {
  const { file, table, rows, variables } = input;
  const flag = settings.outDir === undefined ? '--out' : '--out-dir';
  const format = chooseFormat(input, flag, path);
  const placeOf = format === 'GeoJSON' ? placesOf(input, flag) : undefined;
  const decimal = settings.decimal ?? variables.find((variable) => variable.decimal)?.decimal;
  const writer = placeOf
    ? (added: Added[]): Chunks => pointsText(input, placeOf, added)
    : await inFile(file, () => tableWriter(table, format as RowFormat, decimal));
  const write = async (added: Added[]): Promise<Chunks> => writer(added);
  if (path !== undefined && !settings.force) {
    const reading = format === 'own' ? settings : { header: true };
    const byModel = settings.init !== undefined;
    await checkReplaceable(flag, path, async (bytes) =>
      isEarlierRows(bytes, await readTable(bytes, reading), table, { names, byModel, write }),
    );
  }
  return (values) => {
    const added = addedColumns(table, rows, values, names);
    for (const [c, { name }] of added.entries())
      if (name !== names[c])
        sayOf(file, `There is already a "${names[c]}" column, so the new one is "${name}".`);
    return write(added);
  };
}
