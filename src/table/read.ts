import { invalid } from '../errors.ts';
import { readDelimited } from './delimited/read.ts';
import { readJson } from './json/read.ts';
import { looksLikeJson } from './json/rows.ts';
import { checkLimit } from './limits.ts';
import { isNpy, readNpy } from './npy.ts';
import type { Column, ReadOptions, Table } from './table.ts';
import { decodeText } from './text.ts';

export type { Column, ReadOptions, Table };

function readText(bytes: Uint8Array, options: ReadOptions): Table {
  const encoded = decodeText(bytes, options.encoding);
  const json = options.delimiter === undefined && looksLikeJson(encoded.text);
  const table = (json ? readJson : readDelimited)(encoded, options);
  // Only names show a wrong guess.
  const guessed = options.encoding === undefined && !/^utf/i.test(encoded.encoding);
  if (guessed && table.columns.some(({ name }) => /[^ -~]/.test(name))) {
    table.notes.unshift(`Read the names as ${encoded.encoding}; --encoding names another encoding.`);
  }
  return table;
}

/** Reads a file in any of the formats, which its content tells apart. `selectFeatures` turns its cells into numbers. */
export function readTable(bytes: Uint8Array, options: ReadOptions = {}): Table {
  checkLimit('bytes', bytes.length);
  const table = isNpy(bytes) ? readNpy(bytes) : readText(bytes, options);
  if (table.rowCount === 0) throw invalid('the file has no rows of data');
  return table;
}
