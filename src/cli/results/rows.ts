/** The main output as rows: the file's own, with their clusters. */
import { extname } from 'node:path';
import { invalid } from '../../base/errors.ts';
import { readTable } from '../../table/read.ts';
import { type Column, type ReadOptions, type Table, unnamed } from '../../table/table.ts';
import {
  clusterColumnName,
  hasOwnFormat,
  labelsByRow,
  type RowFormat,
  writeTable,
} from '../../table/write.ts';
import { formatNamed, wrongFormat } from '../files/formats.ts';
import type { OutputSettings } from '../files/plan.ts';
import { checkReplaceable } from '../files/replacing.ts';
import type { Chunks } from '../files/write.ts';
import type { Input } from '../input/load.ts';
import { say } from '../process/messages.ts';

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

function chooseFormat({ file, table }: Input, flag: string, path = ''): RowFormat {
  const named = formatNamed(path);
  // An array is binary, which suits neither a terminal nor a file named as text.
  const own = flag === '--out-dir' ? hasOwnFormat(table) : table.source !== undefined;
  const alike = extname(path) === extname(file.replace(/\.gz$/i, ''));
  if (named === undefined || (own && alike)) return own ? 'own' : 'CSV';
  const formats = formatsOf(table);
  if (formats[named]) return formats[named];
  if (named !== 'JSON') throw wrongFormat(flag, path, Object.keys(formats));
  throw invalid(`${wrongFormat(flag, path, Object.keys(formats)).message}, or add --json`);
}

function sameCells(a: Column, b: Column): boolean {
  const [ours, theirs] = a.values && b.values ? [a.values, b.values] : [a.cells, b.cells];
  return (
    ours.length === theirs.length &&
    Array.prototype.every.call(ours, (cell, row) => Object.is(cell, theirs[row]))
  );
}

/** It ends with the column that this run would add; or, having no names, it is the input with one more column. */
function isEarlierRows({ columns, format }: Table, input: Table): boolean {
  const name = clusterColumnName(input);
  if (columns.slice(format === 'json' ? 0 : -1).some((column) => column.name === name)) return true;
  const width = input.columns.length;
  if (columns.length !== width + 1 || !columns[width].name.startsWith(unnamed(0).slice(0, -1))) return false;
  return input.columns.every((column, c) => sameCells(column, columns[c]));
}

/** Refuses, before any clustering, a `path` that the rows cannot go to. Gives the function that makes them. */
export async function planRows(
  input: Input,
  path: string | undefined,
  settings: OutputSettings & ReadOptions,
): Promise<(labels: Int32Array) => Promise<Chunks>> {
  const { file, table, rows } = input;
  const flag = settings.outDir === undefined ? '--out' : '--out-dir';
  const format = chooseFormat(input, flag, path);
  if (path !== undefined && !settings.force) {
    const reading = format === 'own' ? settings : { header: true };
    await checkReplaceable(flag, path, async (bytes) =>
      isEarlierRows(await readTable(bytes, reading), table),
    );
  }
  return (labels) => {
    const name = clusterColumnName(table);
    if (name !== 'cluster') say(`${file} already has a "cluster" column, so the new one is "${name}".`);
    return writeTable(table, labelsByRow(table, rows, labels), format);
  };
}
