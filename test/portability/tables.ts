/** One small table, in each format whose reader needs a bundled package. */
import { gzipSync } from 'node:zlib';
import { tableFromArrays, tableToIPC } from '@uwdata/flechette';
import { parquetWriteBuffer } from 'hyparquet-writer';
import { workbook } from '../../bench/workbook.ts';

const COLUMNS = { größe: [0.5, 1.5, 8.5, 9.5], höhe: [2.5, 1.5, 7.5, 8.5] };
const ROWS = COLUMNS.größe.map((value, row) => [value, COLUMNS.höhe[row]]);
const NAMES = Object.keys(COLUMNS);
const CSV = [NAMES, ...ROWS].join('\n');

/** What `app/read.js` gives for each of them. */
export const POINTS = `${NAMES} ${ROWS}`;

export const TEXT_FILES = {
  'table.csv.gz': gzipSync(CSV),
  'utf-16.csv': Buffer.from(`\ufeff${CSV}`, 'utf16le'),
  'table.json': Buffer.from(JSON.stringify([NAMES, ...ROWS])),
};

export const BINARY_FILES = {
  'table.arrow': tableToIPC(tableFromArrays(COLUMNS), { format: 'file' }) as Uint8Array,
  'table.parquet': new Uint8Array(
    parquetWriteBuffer({ columnData: Object.entries(COLUMNS).map(([name, data]) => ({ name, data })) }),
  ),
  'table.xlsx': workbook({ Data: [NAMES, ...ROWS] }),
};
