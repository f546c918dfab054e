/** Models and `-k auto` in the built command. */
import { existsSync } from 'node:fs';
import { dump } from 'npyjs';
import { beforeAll, expect, test } from 'vitest';
import { succeeded, workspace } from '../support/command.ts';
import { createRandom, gaussian, table } from '../support/data.ts';

const { at, read, write, run } = workspace();
const writeRows = (name: string, rows: unknown[][]) => write(name, `${rows.join('\n')}\n`);
const forel = (line: string) => run(line.includes('--backend') ? line : `${line} --backend cpu`);
const output = async (line: string) => succeeded(await forel(line));
const json = async (line: string) => JSON.parse(await output(`${line} --json`));

const random = createRandom(1);
const BLOBS = table(80, 2, (i, c) => 20 * (((i % 4) >> c) & 1) + gaussian(random));
const TRUTH = BLOBS.map((_, i) => i % 4);
/** Its columns are so unequal that the command standardises them. */
const UNEQUAL = BLOBS.map(([x, y]) => [x, 1000 * y]);
writeRows('data.csv', [['a', 'b'], ...UNEQUAL, ['NA', 1]]);
writeRows('reversed.csv', [
  ['B', 'other', 'a'],
  ...UNEQUAL.map(([x, y], i) => [y, Math.sin(i), x]).reverse(),
]);
writeRows('lacking.csv', [['a', 'z'], ...UNEQUAL]);
beforeAll(async () => {
  await output('kmeans data.csv -k 4 --model four.json');
});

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
  expect(JSON.parse(read('four.json'))).toMatchObject({ rule: 'nearest-center', columns: ['a', 'b'] });
  expect(await json('predict four.json reversed.csv --backend webgpu')).toMatchObject({
    labels: TRUTH.toReversed(),
    backend: 'webgpu',
    run: { model: 'four.json', columns: ['a', 'B'], scaling: JSON.parse(read('four.json')).scaling },
  });
});

test('predict refuses an array that is wider than its model, and says so if the model cannot know', async () => {
  const writeArray = (name: string, rows: number[][]) =>
    write(name, new Uint8Array(dump(Float64Array.from(rows.flat()), [rows.length, rows[0].length])));
  writeArray('two.npy', BLOBS);
  writeArray(
    'three.npy',
    BLOBS.map((row, i) => [...row, Math.sin(i)]),
  );
  const rows = await output('kmeans two.npy -k 4 --model array.json');
  expect(await forel('predict array.json two.npy')).toEqual({
    status: 0,
    out: rows,
    err: expect.not.stringContaining('Took only'),
  });
  expect(await forel('predict array.json three.npy')).toMatchObject({
    status: 2,
    err: expect.stringContaining('has 3 columns, but the model was made from 2'),
  });
  write('old.json', JSON.stringify({ ...JSON.parse(read('array.json')), version: 1, readings: undefined }));
  expect(await forel('predict old.json three.npy')).toMatchObject({
    status: 0,
    err: expect.stringContaining('Took only 2 of the 3 columns'),
  });
  write(
    'nameless.json',
    JSON.stringify({ ...JSON.parse(read('array.json')), columns: null, readings: null }),
  );
  expect(await forel('predict nameless.json three.npy')).toMatchObject({
    status: 2,
    err: expect.stringContaining('the model needs 2 columns, not 3'),
  });
});

test('--init keeps the cluster numbers, and may replace its own model', async () => {
  write('nightly.json', read('four.json'));
  const again = await json('kmeans reversed.csv --init nightly.json --model nightly.json --columns a,b');
  expect(again.labels).toEqual(TRUTH.toReversed());
  expect(JSON.parse(read('nightly.json'))).toMatchObject({ columns: ['a', 'b'], scaling: again.run.scaling });
  expect(again.run.scaling).toEqual(JSON.parse(read('four.json')).scaling);
  expect((await json('min-sum reversed.csv --init nightly.json')).labels).toEqual(TRUTH.toReversed());
});

test('a model keeps the rows where the nearest centre would give other labels', async () => {
  const bands = table(60, 2, (i, c) => Math.floor(i / 2) + (c ? 3 * (i % 2) + 0.1 * gaussian(random) : 0));
  writeRows('bands.csv', [['x', 'y'], ...bands]);
  const { labels } = await json('transfer bands.csv -k 2 --criterion determinant --model bands.json');
  expect(labels).toEqual(bands.map((_, i) => i % 2));
  expect(JSON.parse(read('bands.json')).rule).toBe('nearest-row');
  expect((await json('predict bands.json bands.csv')).labels).toEqual(labels);
});

test.each(['macqueen', 'isodata', 'thorndike', 'transfer'])('%s starts from a model', async (method) => {
  expect((await json(`${method} reversed.csv --init four.json`)).labels).toEqual(TRUTH.toReversed());
});

test("a model takes a vector's name again, and names the record that it cannot start from", async () => {
  write('near.json', '[{"v":[0,1]},{"v":[1,0]}]');
  write('far.json', '[{"v":[0,1]},{"v":[9,9]}]');
  await output('dbscan near.json --columns v --radius 2 --min-points 1 --model vectors.json');
  expect(await forel('min-sum far.json --columns v --init vectors.json')).toMatchObject({
    status: 2,
    err: expect.stringContaining('far.json: line 1, record 2 is noise'),
  });
});

test('reference sets are rows of the file', async () => {
  writeRows('gap.csv', [['x'], ['NA'], [0], [1], [2], [10], [11], [12]]);
  expect((await json('reference-sets gap.csv -k 2 --set-size 1')).sets).toEqual([[2], [5]]);
});

test('core rows are rows of the file', async () => {
  writeRows('cores.csv', [['x'], ['NA'], [0], [1], [2], [10], [11], [12]]);
  expect((await json('dbscan cores.csv --radius 1 --min-points 3')).core).toEqual([2, 5]);
});

test.each([1e-6, 1e5])('-k auto finds four blobs at a unit of %d, and says so', async (unit) => {
  writeRows('unit.csv', [['x', 'y'], ...BLOBS.map((row) => row.map((value) => value * unit))]);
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
  ['predict four.json lacking.csv', /lacking.csv: there is no column "b"/],
  ['predict data.csv four.json', /data.csv: the model is not valid JSON/],
  ['kmeans data.csv --init four.json -k 3', /k is 3, but init has 4/],
  ['kmeans data.csv --init four.json -k auto', /cannot go with -k auto/],
  ['kmeans data.csv --init four.json --columns a', /the model uses "a", "b"/],
  ['kmeans data.csv --init four.json --metric cosine', /has the metric "euclidean"/],
  ['kmeans data.csv --init four.json --scale none', /has scaled columns/],
  ['kmeans data.csv -k 3 --max-k 5', /go with -k auto/],
  ['kmeans data.csv', /required option '-k/],
])('%s exits 2 and writes nothing', async (line, message) => {
  const before = [read('data.csv'), read('four.json')];
  expect(await forel(line)).toEqual({ status: 2, out: '', err: expect.stringMatching(message) });
  expect([read('data.csv'), read('four.json')]).toEqual(before);
  expect(existsSync(at('new.json'))).toBe(false);
});
