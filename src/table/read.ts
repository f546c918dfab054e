import { ForelError, invalid } from '../base/errors.ts';
import { foreignFormat, startsWith } from './binary/foreign.ts';
import { gunzip } from './binary/gzip.ts';
import { readNpy } from './binary/npy.ts';
import { readDelimited } from './delimited/read.ts';
import { readJson } from './json/read.ts';
import { looksLikeJson } from './json/rows.ts';
import { checkLimit } from './limits.ts';
import { checkRowCount } from './row-count.ts';
import type { Column, ReadOptions, Table } from './table.ts';
import { decodeText } from './text.ts';
import { partVectors } from './vectors.ts';

export type { Column, ReadOptions, Table };

type Reader = (bytes: Uint8Array, options: ReadOptions) => Promise<Table>;

/** The binary readers, by the file's first bytes. The large libraries are loaded only when needed. */
const BINARY: [starts: string[], title: string, read: Reader][] = [
  [['\x93NUMPY'], 'array', async (bytes) => readNpy(bytes)],
  [['PK\x03\x04'], 'workbook', async (...all) => (await import('./binary/workbook.ts')).readWorkbook(...all)],
  [['PAR1\x15'], 'Parquet file', async (bytes) => (await import('./binary/parquet.ts')).readParquet(bytes)],
  [
    ['ARROW1\0', '\xff\xff\xff\xff'],
    'Arrow file',
    async (bytes) => (await import('./binary/arrow.ts')).readArrow(bytes),
  ],
];

/** Turns a library's own error, as for a truncated file, into an input error that names the kind of file. */
async function blamingFile<T>(title: string, reading: Promise<T>): Promise<T> {
  try {
    return await reading;
  } catch (cause) {
    if (cause instanceof ForelError) throw cause;
    throw invalid(`the ${title} is damaged, or of a kind that cannot be read (${(cause as Error).message})`);
  }
}

async function readText(bytes: Uint8Array, options: ReadOptions): Promise<Table> {
  checkRowCount(bytes, options);
  const encoded = await decodeText(bytes, options.encoding);
  if (encoded.text.includes('\0') || encoded.text.startsWith('%PDF-')) throw await foreignFormat(bytes);
  if (encoded.text.startsWith('```'))
    throw invalid('line 1 is a Markdown fence (```); remove it, and the one that closes it');
  const json = options.delimiter === undefined && looksLikeJson(encoded.text);
  const table = (json ? readJson : readDelimited)(encoded, options);
  // Mention a guessed encoding only if a column name is not ASCII, since that is where a wrong guess shows.
  const guessed = options.encoding === undefined && !/^utf/i.test(encoded.encoding);
  if (guessed && table.columns.some(({ name }) => /[^ -~]/.test(name))) {
    table.notes.unshift(`Read the names as ${encoded.encoding}; --encoding names another encoding.`);
  }
  return table;
}

/** The last step for a table from any source: refuses an empty one, and splits vectors written as text into columns. */
export function completed(table: Table): Table {
  if (table.rowCount === 0) throw invalid('the file has no rows of data');
  return { ...table, columns: partVectors(table) };
}

/** Reads a file in any of the formats, which its content tells apart. `selectFeatures` turns its cells into numbers. */
export async function readTable(file: Uint8Array, options: ReadOptions = {}): Promise<Table> {
  checkLimit('bytes', file.length);
  const bytes = startsWith(file, '\x1f\x8b') ? await blamingFile('gzip file', gunzip(file)) : file;
  const binary = BINARY.find(([starts]) => starts.some((start) => startsWith(bytes, start)));
  return completed(
    await (binary ? blamingFile(binary[1], binary[2](bytes, options)) : readText(bytes, options)),
  );
}
