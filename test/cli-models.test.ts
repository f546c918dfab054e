/** Models and `-k auto` in the built command, which `npm test` builds first. */
import { execFile } from 'node:child_process';
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { createRandom, gaussian, table } from './support/data.ts';

const COMMAND = resolve('dist/cli.js');
const folder = mkdtempSync(join(tmpdir(), 'forel-models-'));
afterAll(() => rmSync(folder, { recursive: true }));

const read = (name: string): string => readFileSync(join(folder, name), 'utf8');

function write(name: string, rows: unknown[][]): void {
  writeFileSync(join(folder, name), `${rows.join('\n')}\n`);
}

function forel(line: string): Promise<{ status: unknown; out: string; err: string }> {
  const args = [COMMAND, ...line.split(' '), ...(line.includes('--backend') ? [] : ['--backend', 'cpu'])];
  return new Promise((done) => {
    execFile(process.execPath, args, { cwd: folder }, (error, out, err) =>
      done({ status: error?.code ?? 0, out, err }),
    );
  });
}

async function output(line: string): Promise<string> {
  const { status, out, err } = await forel(line);
  expect(status, err).toBe(0);
  return out;
}

const json = async (line: string) => JSON.parse(await output(`${line} --json`));

const random = createRandom(1);
const BLOBS = table(80, 2, (i, c) => 20 * (((i % 4) >> c) & 1) + gaussian(random));
const TRUTH = BLOBS.map((_, i) => i % 4);
/** Its columns are so unequal that the command standardises them. */
const UNEQUAL = BLOBS.map(([x, y]) => [x, 1000 * y]);
write('data.csv', [['x', 'y'], ...UNEQUAL, ['NA', 1]]);
write('reversed.csv', [['Y', 'other', 'x'], ...UNEQUAL.map(([x, y], i) => [y, Math.sin(i), x]).reverse()]);
write('lacking.csv', [['x', 'z'], ...UNEQUAL]);
const saving = output('kmeans data.csv -k 4 --model four.json');

test.each([
  ['kmeans', '-k 7'],
  ['forel', '--metric cosine --radius 0.0001'],
  ['dbscan', '--scale standard --radius 0.08'],
  ['linkage', '-k auto --method average'],
])('predict repeats a run of %s', async (method, options) => {
  const rows = await output(`${method} data.csv ${options} --model ${method}.json`);
  expect(await output(`predict ${method}.json data.csv`)).toBe(rows);
});

test('predict finds the columns by name and scales them as the model does, on WebGPU too', async () => {
  await saving;
  expect(JSON.parse(read('four.json'))).toMatchObject({ rule: 'nearest-center', columns: ['x', 'y'] });
  expect(await json('predict four.json reversed.csv --backend webgpu')).toMatchObject({
    labels: TRUTH.toReversed(),
    backend: 'webgpu',
    run: { model: 'four.json', columns: ['x', 'Y'], scaling: JSON.parse(read('four.json')).scaling },
  });
});

test('--init keeps the cluster numbers, and may replace its own model', async () => {
  await saving;
  writeFileSync(join(folder, 'nightly.json'), read('four.json'));
  const again = await json('kmeans reversed.csv --init nightly.json --model nightly.json --columns x,y');
  expect(again.labels).toEqual(TRUTH.toReversed());
  expect(JSON.parse(read('nightly.json'))).toMatchObject({ columns: ['x', 'Y'], scaling: again.run.scaling });
  expect(again.run.scaling).toEqual(JSON.parse(read('four.json')).scaling);
  expect((await json('min-sum reversed.csv --init nightly.json')).labels).toEqual(TRUTH.toReversed());
});

test('a model keeps the rows where the nearest centre would give other labels', async () => {
  const bands = table(60, 2, (i, c) => Math.floor(i / 2) + (c ? 3 * (i % 2) + 0.1 * gaussian(random) : 0));
  write('bands.csv', [['x', 'y'], ...bands]);
  const run = await json('transfer bands.csv -k 2 --criterion determinant --model bands.json');
  expect(run.labels).toEqual(bands.map((_, i) => i % 2));
  expect(JSON.parse(read('bands.json')).rule).toBe('nearest-row');
  expect((await json('predict bands.json bands.csv')).labels).toEqual(run.labels);
});

test.each(['macqueen', 'isodata', 'thorndike', 'transfer'])('%s starts from a model', async (method) => {
  await saving;
  expect((await json(`${method} reversed.csv --init four.json`)).labels).toEqual(TRUTH.toReversed());
});

test('reference sets are rows of the file', async () => {
  write('gap.csv', [['x'], ['NA'], [0], [1], [2], [10], [11], [12]]);
  expect((await json('reference-sets gap.csv -k 2 --set-size 1')).sets).toEqual([[2], [5]]);
});

test.each([1e-6, 1e5])('-k auto finds four blobs at a unit of %d, and says so', async (unit) => {
  write('unit.csv', [['x', 'y'], ...BLOBS.map((row) => row.map((value) => value * unit))]);
  const { out, err } = await forel(`${unit < 1 ? 'kmeans' : 'tree-cut'} unit.csv -k auto --max-k 6 --json`);
  expect(JSON.parse(out)).toMatchObject({ labels: TRUTH, run: { choice: { k: 4, tried: [2, 3, 4, 5, 6] } } });
  expect(err).toContain('Chose k = 4');
});

test.each([
  ['kmeans data.csv -k 2 --model data.csv', /--model would overwrite the input/],
  ['kmeans data.csv -k 2 --model new.json --out ./new.json', /both name/],
  ['kmeans data.csv --init four.json --out four.json', /--out would overwrite/],
  ['predict four.json data.csv --out four.json', /--out would overwrite/],
  ['linkage data.csv --model new.json', /--model needs clusters/],
  ['predict four.json lacking.csv', /lacking.csv: there is no column "y"/],
  ['predict data.csv four.json', /data.csv: the model is not valid JSON/],
  ['kmeans data.csv --init four.json -k 3', /k is 3, but init has 4/],
  ['kmeans data.csv --init four.json -k auto', /cannot go with -k auto/],
  ['kmeans data.csv --init four.json --columns x', /the model uses "x", "y"/],
  ['kmeans data.csv --init four.json --metric cosine', /has the metric "euclidean"/],
  ['kmeans data.csv --init four.json --scale none', /has scaled columns/],
  ['kmeans data.csv -k 3 --max-k 5', /go with -k auto/],
  ['kmeans data.csv', /required option '-k/],
])('%s exits 2 and writes nothing', async (line, message) => {
  await saving;
  const before = [read('data.csv'), read('four.json')];
  expect(await forel(line)).toEqual({ status: 2, out: '', err: expect.stringMatching(message) });
  expect([read('data.csv'), read('four.json')]).toEqual(before);
  expect(existsSync(join(folder, 'new.json'))).toBe(false);
});
