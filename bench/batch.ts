/** What one browser saves: the built command on one small file, and on ten. */
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createRandom } from '../src/base/random.ts';
import type { Adapter } from '../src/index.ts';
import { median } from './median.ts';
import { adapterName, measuredOn, seconds, table, times } from './words.ts';

const FILES = 10;
const ROWS = 500;
const REPEATS = 5;
const JOBS = ['kmeans -k 3', 'tree-cut -k 3', 'hdbscan', 'linkage -k 3'];

/** Three cubes of points in four columns. */
function smallFile(seed: number): string {
  const random = createRandom(seed);
  const row = (at: number): string => [0, 1, 2, 3].map(() => (2 * (at % 3) + random()).toFixed(4)).join();
  return `a,b,c,d\n${Array.from({ length: ROWS }, (_, at) => row(at)).join('\n')}\n`;
}

/** A Markdown table of whole calls, from the start of Node to the last file written. */
export function batchTable(command: string): string {
  const folder = mkdtempSync(join(tmpdir(), 'forel-batch-'));
  const files = Array.from({ length: FILES }, (_, at) => `${at}.csv`);
  const forel = (...args: string[]): string =>
    execFileSync(process.execPath, [command, ...args, '--backend', 'webgpu', '--quiet'], {
      cwd: folder,
      encoding: 'utf8',
    });
  function time(job: string, count: number): number {
    const start = performance.now();
    forel(...job.split(' '), ...files.slice(0, count), '--out-dir', 'out');
    return performance.now() - start;
  }

  try {
    for (const [seed, file] of files.entries()) writeFileSync(join(folder, file), smallFile(seed));
    const adapter: Adapter = JSON.parse(forel('spanning-tree', files[0])).run.adapter;
    const rows = JOBS.map((job) => {
      // In turns, so that a busy spell slows both.
      const pairs = Array.from({ length: REPEATS }, () => [time(job, 1), time(job, FILES)]);
      const [one, all] = [0, 1].map((side) => median(pairs.map((pair) => pair[side])));
      return [`\`${job}\``, seconds(one), seconds(all), times(all / one)];
    });
    return [
      table(['Command', 'One file, seconds', `${FILES} files, seconds`, 'Time grows'], rows),
      `Files of ${ROWS} rows and 4 columns; the median of ${REPEATS} calls. ` +
        measuredOn(`WebGPU in Chrome: ${adapterName(adapter)}`),
    ].join('\n\n');
  } finally {
    rmSync(folder, { recursive: true });
  }
}
