/** How the built command's reading and writing grow with the rows. One cluster leaves it next to nothing else to do. */
import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { tableFromArrays, tableToIPC } from '@uwdata/flechette';
import { parquetWriteBuffer } from 'hyparquet-writer';
import { dump } from 'npyjs';
import { measuredOn, seconds, table, times } from './words.ts';
import { workbook } from './workbook.ts';

interface Cost {
  ms: number;
  bytes: number;
}

const SIZES = [50_000, 500_000];
const RUNS = 2;
const GREATEST_GROWTH = 12;
const REPORT_PEAK = `data:text/javascript,process.on('exit', () => console.log(process.resourceUsage().maxRSS))`;

const measures = (i: number): number[] =>
  [1, 2, 3, 4].map((c) => Math.round(1e6 * Math.sin(i * c + c)) / 1e4);
const csv = (rows: number[]): string =>
  `id,name,a,b,c,d\n${rows.map((i) => `${i},"Shop ${i}, north",${measures(i)}\n`).join('')}`;
function record(i: number): string {
  const [a, b, c, d] = measures(i);
  return JSON.stringify({ id: i, name: `Shop ${i}, north`, a, b, c, d });
}
function feature(i: number): string {
  const geometry = { type: 'Point', coordinates: measures(i).slice(0, 2) };
  return JSON.stringify({ type: 'Feature', geometry, properties: { name: `Shop ${i}, north` } });
}

function columns(rows: number[]): Record<string, (number | string)[]> {
  const measured = Object.fromEntries([...'abcd'].map((name, c) => [name, rows.map((i) => measures(i)[c])]));
  return { id: rows, name: rows.map((i) => `Shop ${i}, north`), ...measured };
}

const FORMS: [title: string, output: string, make: (rows: number[]) => string | Uint8Array][] = [
  ['CSV', 'csv', csv],
  ['CSV in UTF-16', 'csv', (rows) => Buffer.from(`\uFEFF${csv(rows)}`, 'utf16le')],
  ['JSON', 'json', (rows) => `[${rows.map(record)}]`],
  ['JSON Lines', 'jsonl', (rows) => rows.map(record).join('\n')],
  ['GeoJSON', 'geojson', (rows) => `{"type":"FeatureCollection","features":[${rows.map(feature)}]}`],
  [
    'NumPy',
    'npy',
    (rows) => new Uint8Array(dump(Float64Array.from(rows.flatMap(measures)), [rows.length, 4])),
  ],
  ['CSV, gzipped', 'csv', (rows) => gzipSync(csv(rows))],
  ['Vectors in CSV', 'csv', (rows) => `id,v\n${rows.map((i) => `${i},"[${measures(i)}]"\n`).join('')}`],
  [
    'Workbook, with 2/5 of the rows',
    'csv',
    (rows) =>
      workbook({
        Shops: [
          ['id', 'name', ...'abcd'],
          ...rows.slice(0, Math.ceil(0.4 * rows.length)).map((i) => [i, `Shop ${i}, north`, ...measures(i)]),
        ],
      }),
  ],
  [
    'Parquet',
    'parquet',
    (rows) =>
      new Uint8Array(
        parquetWriteBuffer({
          columnData: Object.entries(columns(rows)).map(([name, data]) => ({ name, data })),
        }),
      ),
  ],
  ['Arrow', 'csv', (rows) => tableToIPC(tableFromArrays(columns(rows)), { format: 'file' }) as Uint8Array],
];

/** The least of a few runs, each a fresh process. */
function measure(command: string, input: string, output: string): Cost {
  const args = [
    'kmeans',
    input,
    '-k',
    '1',
    '--restarts',
    '1',
    '--backend',
    'cpu',
    '--force',
    '--out',
    output,
  ];
  const costs = Array.from({ length: RUNS }, (): Cost => {
    const start = performance.now();
    const run = spawnSync(process.execPath, ['--import', REPORT_PEAK, command, ...args], {
      encoding: 'utf8',
    });
    if (run.status !== 0) throw new Error(`${command} failed on ${input}: ${run.stderr}`);
    return { ms: performance.now() - start, bytes: 1024 * Number(run.stdout) };
  });
  return { ms: Math.min(...costs.map(({ ms }) => ms)), bytes: Math.min(...costs.map(({ bytes }) => bytes)) };
}

/** A Markdown table of the time and peak memory of whole runs of `command`, which must be built already. */
export function filesTable(command: string): string {
  const folder = mkdtempSync(join(tmpdir(), 'forel-bench-'));
  try {
    const rows = FORMS.map(([title, extension, make]) => {
      const [input, output] = ['in', 'out'].map((name) => join(folder, `${name}.${extension}`));
      const [idle, small, large] = [2, ...SIZES].map((size) => {
        writeFileSync(input, make([...Array(size).keys()]));
        return measure(command, input, output);
      });
      const growth = [large.ms / small.ms, large.bytes / small.bytes];
      if (Math.max(...growth) > GREATEST_GROWTH)
        throw new Error(`${title} grows ${growth.map(times).join(' and ')}`);
      const costs = [idle, small, large];
      return [
        title,
        costs.map(({ ms }) => seconds(ms)).join(' / '),
        times(growth[0]),
        costs.map(({ bytes }) => (bytes / 1e6).toFixed(0)).join(' / '),
        times(growth[1]),
      ];
    });
    const sizes = [2, ...SIZES].map((size) => size.toLocaleString('en')).join(' / ');
    const head = ['Format', `Seconds at ${sizes} rows`, 'Last step', 'Peak MB', 'Last step'];
    return `${table(head, rows)}\n\n${measuredOn()}`;
  } finally {
    rmSync(folder, { recursive: true });
  }
}
