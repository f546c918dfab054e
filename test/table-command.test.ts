/** What only the built command does with files: standard input, the reading options and an array's two outputs. */
import { type SpawnSyncReturns, spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, truncateSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { dump, parse } from 'npyjs';
import { afterAll, expect, it } from 'vitest';
import { LIMITS } from '../src/table/limits.ts';

const folder = mkdtempSync(join(tmpdir(), 'forel-'));

afterAll(() => rmSync(folder, { recursive: true }));

function forel(args: string[], input?: Uint8Array): SpawnSyncReturns<string> {
  const command = [resolve('dist/cli.js'), 'tree-cut', '-k', '2', '--backend', 'cpu', ...args];
  return spawnSync(process.execPath, command, { cwd: folder, input, encoding: 'latin1' });
}

it('reads standard input, as the options say', () => {
  const input = Buffer.from('7\nid\tGröße\na\t1\nb\t9\n', 'latin1');
  const options = ['--encoding', 'windows-1252', '--skip', '1', '--delimiter', 'tab', '--columns', 'größe'];
  expect(forel(['-', ...options], input)).toMatchObject({
    status: 0,
    stdout: '7\nid\tGröße\tcluster\na\t1\t0\nb\t9\t1\n',
  });
});

it('returns an array as one where the output is named so, and else as CSV', () => {
  writeFileSync(join(folder, 'a.npy'), new Uint8Array(dump(Float64Array.of(1.5, 9), [2])));
  expect(forel(['a.npy']).stdout).toBe('column 1,cluster\n1.5,0\n9,1\n');
  expect(forel(['a.npy', '--out-dir', 'done']).status).toBe(0);
  const written = new Uint8Array(readFileSync(join(folder, 'done/a.npy')));
  expect(parse(written.buffer).data).toEqual(Float64Array.of(1.5, 0, 9, 1));
});

it('refuses a file that is too large by name', () => {
  writeFileSync(join(folder, 'huge.csv'), '');
  truncateSync(join(folder, 'huge.csv'), LIMITS.bytes + 1);
  expect(forel(['huge.csv'])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('huge.csv: the file passes the limit of 500,000,000 bytes'),
  });
});
