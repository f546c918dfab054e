/** What only the built command does with files: standard input, the reading options and an array's two outputs. */
import { readFileSync, truncateSync } from 'node:fs';
import { dump, parse } from 'npyjs';
import { expect, it } from 'vitest';
import { LIMITS } from '../../src/table/limits.ts';
import { workspace } from '../support/command.ts';

const { at, write, runProcess } = workspace();
const forel = (args: string[], input?: Uint8Array) =>
  runProcess(['tree-cut', '-k', '2', '--backend', 'cpu', ...args], { input, encoding: 'latin1' });

it('reads standard input, as the options say', async () => {
  const input = Buffer.from('7\nid\tGröße\na\t1\nb\t9\n', 'latin1');
  const options = ['--encoding', 'windows-1252', '--skip', '1', '--delimiter', 'tab', '--columns', 'größe'];
  expect(await forel(['-', ...options], input)).toMatchObject({
    status: 0,
    out: '7\nid\tGröße\tcluster\na\t1\t0\nb\t9\t1\n',
  });
});

it('refuses to read standard input twice', async () => {
  expect(await runProcess('distances - --to - --backend cpu', { input: 'x\n1\n5\n' })).toMatchObject({
    status: 2,
    err: expect.stringContaining('only once'),
  });
});

it('returns an array as one where the output is named so, and else as CSV', async () => {
  write('a.npy', new Uint8Array(dump(Float64Array.of(1.5, 9), [2])));
  expect((await forel(['a.npy'])).out).toBe('column 1,cluster\n1.5,0\n9,1\n');
  expect((await forel(['a.npy', '--out-dir', 'done'])).status).toBe(0);
  const written = new Uint8Array(readFileSync(at('done/a.npy')));
  expect(parse(written.buffer).data).toEqual(Float64Array.of(1.5, 0, 9, 1));
});

it('refuses a file that is too large by name', async () => {
  truncateSync(write('huge.csv', ''), LIMITS.bytes + 1);
  expect(await forel(['huge.csv'])).toMatchObject({
    status: 2,
    err: expect.stringContaining('huge.csv: the file passes the limit of 500,000,000 bytes'),
  });
});
